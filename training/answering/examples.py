"""Questions whose answers are known, with the evidence that the ranker would see for each sentence."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docmind_assets.answering.ranking.clauses import ClauseClassifier
from docmind_assets.answering.ranking.features import Columns, Embed, find_candidates
from docmind_assets.answering.ranking.question import Question, language_of
from docmind_assets.answering.ranking.reading import Reading
from docmind_assets.answering.ranking.router import Router
from docmind_assets.answering.ranking.topics import NO_TOPIC, topics
from resources.search_index import IndexedSection
from training.answering.contracts import Contract, labelled_topics, read_sections
from training.answering.plain import PlainClause, compose_agreement
from training.answering.router import FittedRouter, topic_numbers

_FOLDER = Path(__file__).parent
_UNANSWERABLE_ODDS = 0.6  # for each topic, to the questions that have an answer
_UNKNOWN_TOPIC_SHARE = 0.08
_EXCERPTS = 3
_EXCERPT_WEIGHT = 2.0
_OFF_TOPIC_QUESTIONS = 8  # for a document
_CLASSIFIER_SHARES = (0.76, 0.18, 0.06)
_PLAIN_AGREEMENTS = 12  # for a fold
_PLAIN_QUESTIONS = 45  # for an agreement
_PLAIN_UNANSWERABLE_SHARE = 0.6  # of such questions, those that are kept
_ASKINGS_BY_PLACE = 3  # so few topics are known by their place that the trees would overlook it
_PLAIN_WEIGHT = 1.5
_WRITTEN_WEIGHT = 6.0  # the written questions are few, and the only ones on details and on everyday paperwork


class Example(NamedTuple):
    features: Columns
    is_answer: np.ndarray
    weight: float


class Classifiers(NamedTuple):
    """Labelled topics stand in for the others, by being asked about as if less had been learnt of them."""

    by_labels: ClauseClassifier
    by_cues: ClauseClassifier
    untrained: ClauseClassifier


@dataclass
class ExampleMaker:
    contracts: Sequence[Contract]
    router: FittedRouter
    embed: Embed

    def __post_init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._router = Router(self.router.weights)
        self._is_english = np.array([language_of(text) == "en" for text in self.router.texts])
        self._presence = {
            topic: np.mean([topic in contract.answers for contract in self.contracts])
            for topic in sorted(set(labelled_topics().values()))
        }

    def on_topics(self, contract: Contract, classifiers: Classifiers) -> Iterator[Example]:
        """The contract is one that `classifiers.by_labels` has not seen."""
        readings = [Reading(contract.sections, "en", classifier) for classifier in classifiers]
        for topic, presence in self._presence.items():
            answers = contract.answers.get(topic)
            if answers or (answers is None and self._random.random() < _UNANSWERABLE_ODDS * presence / (1 - presence)):
                reading = readings[self._random.choice(len(readings), p=_CLASSIFIER_SHARES)]
                yield self._example(self._question_on(topic), reading, answers or set(), 1.0)

    def on_plain_clauses(self, clauses: Sequence[PlainClause], classifier: ClauseClassifier) -> Iterator[Example]:
        """The clauses are ones that the classifier has not seen."""
        asked = sorted({topic for clause in clauses for topic in clause.topics} - {topic_numbers()[NO_TOPIC]})
        always = [topic for topic in asked if topics()[topic].comes_first] * _ASKINGS_BY_PLACE
        for _ in range(_PLAIN_AGREEMENTS):
            agreement = compose_agreement(clauses, self._random)
            reading = Reading(agreement.sections, "en", classifier)
            for topic in [*always, *self._random.choice(asked, _PLAIN_QUESTIONS, replace=False)]:
                answers = agreement.answers.get(topic, set())
                if answers or self._random.random() < _PLAIN_UNANSWERABLE_SHARE:
                    yield self._example(self._question_on(topic), reading, answers, _PLAIN_WEIGHT)

    def on_details(self, classifier: ClauseClassifier) -> Iterator[Example]:
        for number, digest, text in (line.split(" ", 2) for line in _lines("details.txt")):
            reading = Reading(self.contracts[int(number)].sections, "en", classifier)
            digests = [hashlib.sha256(sentence.text.encode()).hexdigest() for sentence in reading.sentences]
            if answers := {at for at, found in enumerate(digests) if found.startswith(digest)}:
                yield self._example(self._asked(text), reading, answers, _WRITTEN_WEIGHT)

    def on_sample(self, path: Path, classifier: ClauseClassifier) -> Iterator[Example]:
        """A sample is a document, then lines of "question => words of an answering sentence | of another"."""
        document, questions = path.read_text(encoding="utf-8").split("=== questions\n")
        sections = read_sections(document.encode())
        pairs = [line.split(" =>") for line in questions.splitlines()]
        # An excerpt stands for a short document, which leaves most questions open and has no rivals for a near miss.
        excerpts = [(sections[start::_EXCERPTS], _EXCERPT_WEIGHT) for start in range(min(_EXCERPTS, len(sections)))]
        for part, weight in [(sections, _WRITTEN_WEIGHT), *excerpts]:
            reading = Reading(part, language_of(document), classifier)
            for text, listed in pairs:
                marks = [mark.strip() for mark in listed.split("|") if mark]
                answers = {at for at, one in enumerate(reading.sentences) if any(mark in one.text for mark in marks)}
                yield self._example(self._asked(text), reading, answers, weight)
            yield from self.off_topic(part, classifier)

    def off_topic(self, sections: Sequence[IndexedSection], classifier: ClauseClassifier) -> Iterator[Example]:
        reading = Reading(sections, language_of(" ".join(section.text for section in sections)), classifier)
        for text in self._random.choice(_lines("off_topic.txt"), _OFF_TOPIC_QUESTIONS, replace=False):
            yield self._example(self._asked(str(text)), reading, set(), _WRITTEN_WEIGHT)

    def _question_on(self, topic: int) -> Question:
        wording = self._random.choice(np.flatnonzero((self.router.topics == topic) & self._is_english))
        if self._random.random() < _UNKNOWN_TOPIC_SHARE:
            route = self.router.route_without_topic(wording)
        else:
            route = self.router.route_as_new(wording, novelty=min(1.0, self._random.uniform(0.2, 1.3)))
        return Question(self.router.texts[wording], self.router.meanings[wording], route)

    def _asked(self, text: str) -> Question:
        meaning = self.embed([text])[0]
        return Question(text, meaning, self._router.route(text, meaning))

    def _example(self, question: Question, reading: Reading, answers: set[int], weight: float) -> Example:
        found = find_candidates(question, reading, self.embed)
        return Example(found.features, np.isin(found.positions, list(answers)), weight)


def sample_paths() -> list[Path]:
    return sorted((_FOLDER / "samples").glob("*.txt"))


def _lines(name: str) -> list[str]:
    return [line for line in (_FOLDER / name).read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
