"""Scores the candidates for a field and turns the scores into calibrated confidences.

A candidate's score is the summed weight of its best mention's features. The candidates and "none of them" then
share a probability of one. `training/train_fields.py` fits the weights and the calibration.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic

from docmind_assets.extraction.candidates.mentions import Found, Mention
from docmind_assets.model.values import Candidate, FieldValue

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NONE = "none"  # the one feature of "none of them"
_LEAST_ALTERNATIVE = 0.02
_MOST_ALTERNATIVES = 3
_CERTAINTY = 0.995  # no reading of a page is as sure as embedded data

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Ranking(Generic[Found]):
    field: str
    candidates: list[tuple[float, Mention[Found]]]  # each with its probability, best first
    absence: float  # the probability that the document has no such value

    @property
    def winner(self) -> Mention[Found] | None:
        return self.candidates[0][1] if self.candidates and self.candidates[0][0] > self.absence else None

    def field_value(self) -> FieldValue | None:
        winner = self.winner
        if winner is None:
            return None
        alternatives = [
            Candidate(value=mention.value, confidence=round(probability, 3), evidence=mention.evidence)
            for probability, mention in self.candidates[1 : 1 + _MOST_ALTERNATIVES]
            if probability >= _LEAST_ALTERNATIVE
        ]
        calibration = _model()["calibration"][self.field]
        signs = confidence_features(self.candidates[0][0], winner)
        confidence = 1 / (1 + math.exp(-sum(calibration[name] * size for name, size in signs.items())))
        return FieldValue(
            value=winner.value,
            confidence=round(min(confidence, _CERTAINTY), 3),
            evidence=winner.evidence,
            alternatives=alternatives,
        )


def rank(field: str, mentions: Sequence[Mention[Found]], hints: Sequence[str], weights: Weights) -> Ranking[Found]:
    best: dict[str, tuple[float, Mention[Found]]] = {}
    for mention in mentions:
        score = sum([weights.get(feature, 0.0) for feature in features(mention, hints)])
        if mention.value not in best or score > best[mention.value][0]:
            best[mention.value] = (score, mention)
    scored = sorted(best.values(), key=lambda pair: -pair[0])
    absence = math.exp(weights[NONE])
    total = absence + sum(math.exp(score) for score, _ in scored)
    return Ranking(field, [(math.exp(score) / total, mention) for score, mention in scored], absence / total)


def features(mention: Mention[Found], hints: Sequence[str]) -> Iterator[str]:
    yield from mention.traits
    if not mention.labels:
        yield "unlabelled"
        return
    role, place, _ = mention.labels[0]
    if role in hints:
        yield f"label.{role}"
        yield f"hinted.{place}"
    else:
        yield f"foreign.{place}"
    for role, place, _ in mention.labels[1:]:
        yield f"heading.{role}" if place in ("above", "column") else "also_hinted" if role in hints else "also_foreign"


def confidence_features(probability: float, winner: Mention[Found]) -> dict[str, float]:
    """Ranking cannot see a misread digit, so the quality of the scan counts here as well."""
    bounded = min(max(probability, 1e-3), 1 - 1e-3)
    is_read_once = winner.cell.line.confidence < 1 and "repeated" not in winner.traits
    return {
        "bias": 1.0,
        "log_odds": math.log(bounded / (1 - bounded)),
        "scanned_once": float(is_read_once),
        # From 0 when OCR was sure of every digit to 3 when one was a guess.
        "doubted_digit": math.log10(1 + 1000 * (1 - winner.cell.line.digit_confidence)) if is_read_once else 0.0,
    }


def scopes_of(document_type: str, subtype: str | None) -> tuple[str, ...]:
    """A field's weights are those for all documents, plus corrections for the type and the subtype."""
    return ("all", document_type, subtype) if subtype else ("all", document_type)


@cache
def weights_for(field: str, scopes: tuple[str, ...]) -> Weights:
    return summed_weights(_model()["weights"][field], scopes)


def summed_weights(tables: Mapping[str, Weights], scopes: tuple[str, ...]) -> Weights:
    summed: dict[str, float] = {}
    for scope in scopes:
        for feature, weight in tables.get(scope, {}).items():
            summed[feature] = summed.get(feature, 0.0) + weight
    return summed


@cache
def _model() -> dict[str, Any]:
    model: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return model
