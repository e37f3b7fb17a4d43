"""Chooses the issuer and the addressee together, since nobody is both."""

import json
from functools import cache
from itertools import repeat
from math import exp
from pathlib import Path
from typing import NamedTuple

from docmind_assets.extraction.names.features import Described
from docmind_assets.model.registry import DocumentType

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ROLES = ("issuer", "holder")


class Ranked(NamedTuple):
    probability: float
    best: Described | None  # the most telling place of this name; None stands for "no name is printed"


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def nobody_features(document_type: DocumentType) -> list[str]:
    return ["nobody", f"{document_type}:nobody"]


def rank_names(described: list[Described], document_type: DocumentType) -> tuple[list[Ranked], list[Ranked]]:
    """The issuers and the addressees, likeliest first."""
    issuers, holders = (_odds(described, document_type, _weights()[role]) for role in ROLES)
    return _given_other_role(issuers, holders), _given_other_role(holders, issuers)


def _odds(described: list[Described], document_type: DocumentType, weights: dict[str, float]) -> dict[str, Ranked]:
    def odds_of(features: list[str]) -> float:
        return exp(sum(map(weights.get, features, repeat(0))))

    places = sorted((Ranked(odds_of(one.features), one) for one in described), key=lambda place: -place.probability)
    by_key = {"": Ranked(odds_of(nobody_features(document_type)), None)}
    for place in places:
        by_key.setdefault(place.best.key if place.best else "", place)
    return by_key


def _given_other_role(odds: dict[str, Ranked], other_role: dict[str, Ranked]) -> list[Ranked]:
    other_total = sum(ranked.probability for ranked in other_role.values())
    joint = [
        Ranked(ranked.probability * (other_total - (other_role[key].probability if key else 0)), ranked.best)
        for key, ranked in odds.items()
    ]
    total = sum(ranked.probability for ranked in joint)
    return sorted((Ranked(one.probability / total, one.best) for one in joint), key=lambda one: -one.probability)
