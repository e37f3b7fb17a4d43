"""Tells for each sentence of a document how likely it is to be a topic's clause."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docmind_assets.answering.ranking.weights import Arrays, Vector, numbered, read_weights, sigmoid

_OPENING_STEPS = 7  # the place of a sentence matters only near the start, where parties and dates are
_HEADING_WEIGHT = 0.3


class Schooling(IntEnum):
    """How a topic's clauses were learnt, and so how far the classifier can be trusted on it."""

    NONE = 0  # contracts have too few such clauses: only the topic's cues tell
    CUES = 1  # from sentences that meet the topic's cues
    LABELS = 2  # from clauses that lawyers marked


class Encoded(NamedTuple):
    """The known terms of a document's sentences, as a sparse matrix with rows of length 1."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: NDArray[np.float64]
    size: int


def clause_terms(words: Sequence[str], heading_words: Iterable[str], position: int) -> set[str]:
    place = f"@{min(position.bit_length(), _OPENING_STEPS)}"
    return {place, *words, *map(" ".join, pairwise(words)), *(f"#{word}" for word in heading_words)}


def in_context(meanings: Vector, headings: Vector) -> Vector:
    """What sentences mean under their headings."""
    return meanings + _HEADING_WEIGHT * headings


class ClauseClassifier:
    """One logistic regression for each topic, over words, word pairs and the words of the heading."""

    def __init__(self, weights: Arrays) -> None:
        self._terms = numbered(weights["terms"])
        self._rarity = weights["rarity"].astype(np.float64)
        self._weights, self._scales, self._biases = weights["weights"], weights["scales"], weights["biases"]
        self.schooling = weights["schooling"]
        self.centres: Vector = weights["centres"].astype(np.float32)  # what sets each topic's clauses apart in meaning
        self.subjects: Vector = weights["subjects"].astype(np.float32)  # from a meaning to a score for each topic

    def encode(self, sentences: Iterable[set[str]]) -> Encoded:
        known = [[number for number in map(self._terms.get, terms) if number is not None] for terms in sentences]
        rows = np.repeat(np.arange(len(known)), [len(numbers) for numbers in known])
        columns = np.array([number for numbers in known for number in numbers], dtype=np.intp)
        values = self._rarity[columns]
        return Encoded(rows, columns, values / np.sqrt(np.bincount(rows, values**2))[rows], len(known))

    def chances(self, encoded: Encoded, topic: int) -> Vector:
        sums = np.bincount(encoded.rows, self._weights[topic][encoded.columns] * encoded.values, encoded.size)
        return sigmoid(sums * self._scales[topic] + self._biases[topic])

    def rarity(self, word: str) -> float:
        """From near 0 for a stem in most sentences of contracts, to 1 for one that they hardly use."""
        return float(self._rarity[self._terms[word]]) if word in self._terms else 1.0


@cache
def load_classifier() -> ClauseClassifier:
    return ClauseClassifier(read_weights("clauses"))
