"""Fits the ranker to questions put to contracts that the clause classifier has not seen, and to sample paperwork."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from docmind_assets.answering.ranking.clauses import ClauseClassifier
from docmind_assets.answering.ranking.features import Columns, Embed, find_candidates
from docmind_assets.answering.ranking.question import Question, language_of, understand
from docmind_assets.answering.ranking.reading import Reading
from docmind_assets.answering.ranking.weights import Arrays
from resources.hub_models import SentenceEmbedder
from training.answering.contracts import Contract, labelled_topics, read_sections
from training.answering.router import FittedRouter, packed

_ABSENT_TOPICS = 6  # asked of each contract, besides those that it has
_SAMPLE_WEIGHT = 4.0
_DEPTH = 6
# More of these never makes a sentence less likely to answer; the others may work either way.
_RISING = """topic topic_margin topic_ratio labelled_chance cued_chance cue topic_heading first_topic words words_margin
bm25 bm25_ratio words_in_heading words_in_section rarest_found meaning meaning_margin topic_meaning
topic_meaning_margin"""


class Example(NamedTuple):
    features: Columns
    is_answer: np.ndarray
    weight: float


class Classifiers(NamedTuple):
    """Labelled topics stand in for the others, by being asked about as if less had been learnt of them."""

    by_labels: ClauseClassifier
    by_cues: ClauseClassifier
    untrained: ClauseClassifier


def contract_examples(
    contract: Contract, classifiers: Classifiers, router: FittedRouter, embed: Embed, random: np.random.Generator
) -> Iterator[Example]:
    readings = [Reading(contract.sections, "en", classifier) for classifier in classifiers]
    absent = sorted(set(labelled_topics().values()) - set(contract.answers))
    present = [topic for topic, positions in contract.answers.items() if positions]
    for topic in [*present, *present, *random.permutation(absent)[:_ABSENT_TOPICS]]:
        wordings = [at for at in np.flatnonzero(router.topics == topic) if language_of(router.texts[at]) == "en"]
        wording = random.choice(wordings)
        if random.random() < 0.1:
            route = router.route_without_topic(wording)
        else:
            route = router.route_as_new(wording, novelty=min(1.0, random.uniform(0.2, 1.3)))
        reading = readings[random.choice(len(readings), p=[0.72, 0.2, 0.08])]
        found = find_candidates(Question(router.texts[wording], router.meanings[wording], route), reading, embed)
        yield Example(found.features, np.isin(found.positions, list(contract.answers.get(topic, []))), 1.0)


def sample_paths() -> list[Path]:
    return sorted((Path(__file__).parent / "samples").glob("*.txt"))


def sample_examples(
    path: Path, classifier: ClauseClassifier, embedder: SentenceEmbedder, embed: Embed
) -> Iterator[Example]:
    """A sample is a document, then lines of "question => words of an answering sentence | of another"."""
    text, questions = path.read_text(encoding="utf-8").split("=== questions\n")
    reading = Reading(read_sections(text.encode()), language_of(text), classifier)
    for line in questions.splitlines():
        question, answers = line.split(" =>")
        marks = [mark.strip() for mark in answers.split("|") if mark]
        found = find_candidates(understand(question, embedder), reading, embed)
        is_answer = [any(mark in reading.sentences[at].text for mark in marks) for at in found.positions]
        yield Example(found.features, np.array(is_answer), _SAMPLE_WEIGHT)


def fit_ranker(examples: Sequence[Example]) -> Arrays:
    names = list(examples[0].features)
    table = np.vstack([np.stack([one.features[name] for name in names], axis=1) for one in examples])
    model = HistGradientBoostingClassifier(
        max_iter=260,
        learning_rate=0.06,
        max_depth=_DEPTH,
        max_leaf_nodes=24,
        min_samples_leaf=60,
        l2_regularization=10,
        max_features=0.3,
        monotonic_cst=[int(name in _RISING.split()) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(
        table.astype(np.float32),
        np.concatenate([one.is_answer for one in examples]),
        sample_weight=np.concatenate([np.full(len(one.is_answer), one.weight) for one in examples]),
    )
    # scikit-learn offers no public view of these trees.
    nodes = _node_table(tree.nodes for (tree,) in model._predictors)
    return nodes | {"features": packed(names), "depth": np.array(_DEPTH), "baseline": model._baseline_prediction[0, 0]}


def _node_table(trees: Iterable[np.ndarray]) -> Arrays:
    trees = list(trees)
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes, root_of = np.concatenate(trees), np.repeat(roots, sizes)
    itself = np.arange(len(nodes))
    return {
        "roots": roots,
        "feature": nodes["feature_idx"],
        "threshold": nodes["num_threshold"],
        "value": nodes["value"].astype(np.float32),
        "left": np.where(nodes["is_leaf"], itself, root_of + nodes["left"]),
        "right": np.where(nodes["is_leaf"], itself, root_of + nodes["right"]),
    }
