"""Weighs all the evidence into one figure for each sentence: the chance that it answers the question."""

from functools import cache

import numpy as np

from docmind_assets.answering.ranking.features import Columns
from docmind_assets.answering.ranking.weights import Arrays, Vector, numbered, read_weights, sigmoid


class Ranker:
    """Gradient-boosted trees, all in one table of nodes. A leaf leads back to itself."""

    def __init__(self, weights: Arrays) -> None:
        self._names = list(numbered(weights["features"]))
        self._nodes = weights

    def chances(self, features: Columns) -> Vector:
        nodes = self._nodes
        table = np.stack([features[name] for name in self._names], axis=1).astype(np.float32)
        at = np.tile(nodes["roots"], (len(table), 1))
        for _ in range(int(nodes["depth"])):
            goes_left = np.take_along_axis(table, nodes["feature"][at], axis=1) <= nodes["threshold"][at]
            at = np.where(goes_left, nodes["left"][at], nodes["right"][at])
        return sigmoid(nodes["value"][at].sum(axis=1) + nodes["baseline"])


@cache
def load_ranker() -> Ranker:
    return Ranker(read_weights("ranker"))
