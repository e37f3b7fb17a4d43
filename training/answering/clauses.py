"""Fits the clause classifier: to the contracts' labels where a topic has them, and else to its cues."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from docmind_assets.answering.ranking.clauses import ClauseClassifier, Schooling
from docmind_assets.answering.ranking.features import Embed
from docmind_assets.answering.ranking.reading import Reading
from docmind_assets.answering.ranking.topics import topics
from docmind_assets.answering.ranking.weights import Arrays
from resources.hub_models import EMBEDDING_SIZE
from training.answering.contracts import Contract, labelled_topics
from training.answering.router import packed

_LEAST_CONTRACTS = {"word": 4, "pair": 14}  # a rarer term is a name, or one drafter's habit
_LEAST_CUED_SENTENCES = 40
_NEGATIVES = 25_000
_CENTRE_SENTENCES = 40
_STRENGTH = {Schooling.LABELS: 12.0, Schooling.CUES: 6.0}
_SMALLEST_WEIGHT = 0.12


def blank_weights(terms: Sequence[str], rarity: np.ndarray) -> Arrays:
    count = len(topics())
    return {
        "terms": packed(terms),
        "rarity": rarity.astype(np.float16),
        "weights": np.zeros((count, len(terms)), dtype=np.int8),
        "scales": np.zeros(count, dtype=np.float32),
        "biases": np.zeros(count, dtype=np.float32),
        "centres": np.zeros((count, EMBEDDING_SIZE), dtype=np.float16),
        "subjects": np.zeros((EMBEDDING_SIZE, count), dtype=np.float16),
        "schooling": np.zeros(count, dtype=np.int8),
    }


class ClauseTrainer:
    def __init__(self, contracts: Sequence[Contract], embed: Embed) -> None:
        self._embed = embed
        self._texts: list[str] = []
        self.untrained = _vocabulary(contracts)
        classifier = ClauseClassifier(self.untrained)
        shape = self.untrained["weights"].shape
        matrices, cued, marked = [], [], []
        for contract in contracts:
            reading = Reading(contract.sections, "en", classifier)
            self._texts += [sentence.text for sentence in reading.sentences]
            rows, columns, values, size = reading.encoded
            matrices.append(csr_matrix((values, (rows, columns)), shape=(size, shape[1])))
            cued.append(np.array([reading.signs(topic).cues > 0 for topic in range(shape[0])]))
            marked.append(np.zeros((shape[0], size), dtype=bool))
            for topic, positions in contract.answers.items():
                marked[-1][topic, list(positions)] = True
        self._sentences = vstack(matrices, format="csr")
        self._labels = {Schooling.CUES: np.hstack(cued), Schooling.LABELS: np.hstack(marked)}
        self._contract_of = np.repeat(np.arange(len(contracts)), [matrix.shape[0] for matrix in matrices])

    def fit_to_cues(self) -> Arrays:
        # Business contracts mean something else by a household word: their "PET" is a plastic.
        is_business = [topic.group != "household" for topic in topics()]
        common = np.flatnonzero(is_business & (self._labels[Schooling.CUES].sum(axis=1) >= _LEAST_CUED_SENTENCES))
        return self._fit(self.untrained, common, Schooling.CUES, np.ones(len(self._contract_of), dtype=bool))

    def fit_to_labels(self, start: Arrays, contracts: Sequence[int]) -> Arrays:
        labelled = sorted(set(labelled_topics().values()))
        return self._fit(start, labelled, Schooling.LABELS, np.isin(self._contract_of, contracts))

    def _fit(self, start: Arrays, chosen: Sequence[int], schooling: Schooling, is_usable: np.ndarray) -> Arrays:
        weights = {name: array.copy() for name, array in start.items()}
        is_drawn = np.random.default_rng(0).random(len(is_usable)) < _NEGATIVES / len(is_usable)
        for topic in chosen:
            labels = self._labels[schooling][topic]
            # Sentences that only look like the clause are the ones to learn from, so all of them are kept.
            is_close = labels | self._labels[Schooling.CUES][topic]
            rows = is_usable & (is_drawn | is_close)
            model = LogisticRegression(
                C=_STRENGTH[schooling], solver="liblinear", dual=True, tol=0.05, intercept_scaling=2, random_state=0
            ).fit(self._sentences[rows], labels[rows], sample_weight=np.where(is_close[rows] & ~labels[rows], 0.5, 1))
            found = np.where(np.abs(model.coef_[0]) < _SMALLEST_WEIGHT, 0, model.coef_[0])
            weights["scales"][topic] = np.abs(found).max() / 127
            weights["weights"][topic] = np.round(found / weights["scales"][topic])
            weights["biases"][topic], weights["schooling"][topic] = model.intercept_[0], schooling
            weights["centres"][topic] = self._centre(np.flatnonzero(labels & is_usable))
        return weights

    def _centre(self, clauses: np.ndarray) -> np.ndarray:
        """The clauses' mean meaning, less most of what any sentence of a contract means."""
        typical, anything = (
            self._embed([self._texts[at] for at in rows[:: max(1, len(rows) // _CENTRE_SENTENCES)]]).mean(axis=0)
            for rows in (clauses, np.arange(len(self._texts)))
        )
        centre = typical - 0.7 * anything
        return centre / np.linalg.norm(centre)


def _vocabulary(contracts: Sequence[Contract]) -> Arrays:
    blank = ClauseClassifier(blank_weights([""], np.ones(1)))
    in_sentences, in_contracts, sentence_count = Counter(), Counter(), 0
    for contract in contracts:
        sentences = Reading(contract.sections, "en", blank).clause_terms()
        counts = Counter(term for terms in sentences for term in terms)
        in_sentences.update(counts)
        in_contracts.update(counts.keys())
        sentence_count += len(sentences)
    terms = sorted(
        term for term, count in in_contracts.items() if count >= _LEAST_CONTRACTS["pair" if " " in term else "word"]
    )
    rarity = 1 + np.log(sentence_count / np.array([in_sentences[term] for term in terms]))
    return blank_weights(terms, rarity / rarity.max())
