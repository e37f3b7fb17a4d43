"""Fits one field's ranking weights, and the calibration that turns its probabilities into confidences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from docmind_assets.extraction.candidates.mentions import Mention
from docmind_assets.extraction.candidates.ranker import NONE, confidence_features, features, rank, summed_weights

Tables = dict[str, dict[str, float]]  # weights by scope ("all", a type or a subtype) and feature
Vector = NDArray[np.float64]

PULL_TO_PRIOR = 1.0
PULL_ON_CORRECTIONS = 2.0  # a type has few documents, so its own weights move less
LABEL_NOISE = 0.01  # a label that no sane weights can meet is let go
CALIBRATION_PRIOR = {"bias": 0.0, "log_odds": 1.0, "scanned_once": -0.5, "doubted_digit": -2.0}


@dataclass
class Example:
    """One field of one labelled document."""

    issuer: str
    scopes: tuple[str, ...]
    mentions: Sequence[Mention[Any]]
    hints: Sequence[str]
    right_values: set[str | None]  # None when the field is absent; empty when the value is no candidate
    weight: float


def fit_weights(examples: list[Example], priors: Tables, pull: float = PULL_TO_PRIOR) -> Tables:
    """Maximises the probability of the right candidates, with a pull back to the priors."""
    columns = {key: place for place, key in enumerate((scope, name) for scope in priors for name in priors[scope])}
    start = [priors[scope][name] for scope, name in columns]
    choices = _Choices([example for example in examples if example.right_values], columns)
    prior = np.pad(start, (0, len(columns) - len(start))).astype(float)
    pulls = pull * np.array([1 if scope == "all" else PULL_ON_CORRECTIONS for scope, _ in columns])

    def cost(weights: Vector) -> tuple[float, Vector]:
        loss, gradient = choices.loss(weights)
        return loss + pulls @ (weights - prior) ** 2 / 2, gradient + pulls * (weights - prior)

    fitted: Tables = {}
    for (scope, name), weight in zip(columns, minimize(cost, prior, jac=True, method="L-BFGS-B").x, strict=True):
        if abs(weight) >= 0.02 or name == NONE:
            fitted.setdefault(scope, {})[name] = round(float(weight), 2)
    return fitted


class _Choices:
    """All examples as one matrix: a row for each mention, grouped by candidate and then by example."""

    def __init__(self, examples: list[Example], columns: dict[tuple[str, str], int]) -> None:
        rows: list[list[int]] = []
        candidate_of_row, example_of_candidate, is_right = [], [], []
        for number, example in enumerate(examples):
            for value, described in _candidates(example).items():
                for names in described:
                    keys = [(scope, name) for scope in example.scopes for name in names]
                    rows.append([columns.setdefault(key, len(columns)) for key in keys])
                    candidate_of_row.append(len(is_right))
                example_of_candidate.append(number)
                is_right.append(value in example.right_values)
        cells = np.concatenate(rows)
        self.matrix = sparse.csr_array(
            (np.ones(len(cells)), cells, np.cumsum([0, *map(len, rows)])), shape=(len(rows), len(columns))
        )
        self.candidates, self.examples = np.array(candidate_of_row), np.array(example_of_candidate)
        self.is_right, self.weights = np.array(is_right), np.array([example.weight for example in examples])

    def loss(self, weights: Vector) -> tuple[float, Vector]:
        scores = self.matrix @ weights
        best_rows = best_of_each_group(self.candidates, scores)
        odds = np.exp(scores[best_rows])
        total, right = np.bincount(self.examples, odds), np.bincount(self.examples, odds * self.is_right)
        surprise = odds / total[self.examples] - odds * self.is_right / right[self.examples]
        chances = right / total
        trust = self.weights * chances / (chances + LABEL_NOISE)
        gradient = (surprise * trust[self.examples]) @ self.matrix[best_rows]
        return float(-self.weights @ np.log(chances + LABEL_NOISE)), gradient


def best_of_each_group(groups: NDArray[np.intp], scores: Vector) -> NDArray[np.intp]:
    """The places of the highest scores, in the order of the groups' numbers."""
    order = np.lexsort((-scores, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def _candidates(example: Example) -> dict[str | None, list[list[str]]]:
    candidates: dict[str | None, list[list[str]]] = {None: [[NONE]]}
    for mention in example.mentions:
        candidates.setdefault(mention.value, []).append(list(features(mention, example.hints)))
    return candidates


def outcome(field: str, example: Example, tables: Tables) -> tuple[dict[str, float], bool] | None:
    """What the confidence is made from, and whether the chosen value is right. None when nothing is chosen."""
    ranking = rank(field, example.mentions, example.hints, summed_weights(tables, example.scopes))
    if ranking.winner is None:
        return None
    return confidence_features(ranking.candidates[0][0], ranking.winner), ranking.winner.value in example.right_values


def fit_calibration(outcomes: list[tuple[dict[str, float], bool]]) -> dict[str, float]:
    """Logistic regression that leaves the ranker's probability alone unless the outcomes argue otherwise."""
    if not outcomes:
        return CALIBRATION_PRIOR
    inputs = np.array([[signs[name] for name in CALIBRATION_PRIOR] for signs, _ in outcomes])
    is_right = np.array([is_right for _, is_right in outcomes])
    prior = np.array(list(CALIBRATION_PRIOR.values()))
    pulls = np.array([10 if name == "log_odds" else 2 for name in CALIBRATION_PRIOR])

    def cost(weights: Vector) -> tuple[float, Vector]:
        scores = inputs @ weights
        loss = np.logaddexp(0, np.where(is_right, -scores, scores)).sum() + pulls @ (weights - prior) ** 2 / 2
        return loss, (expit(scores) - is_right) @ inputs + pulls * (weights - prior)

    # The labels and priors were written with these documents in view, so they may only argue for less confidence.
    bounds = [(None, 1 if name == "log_odds" else 0) for name in CALIBRATION_PRIOR]
    return dict(zip(CALIBRATION_PRIOR, minimize(cost, prior, jac=True, bounds=bounds).x.round(2).tolist(), strict=True))
