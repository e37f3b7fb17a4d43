"""Fits the weights that choose a document's issuer and addressee.

Run `python -m training.train_names CORPUS CACHE`. Generated documents and the tuning half of the corpus only
weight features; no word of theirs enters the weights.
"""

import json
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docmind_assets.extraction.names.candidates import is_related
from docmind_assets.extraction.names.features import describe_names
from docmind_assets.extraction.names.ranking import ROLES, WEIGHTS_FILE, nobody_features
from docmind_assets.extraction.names.sheet import telling_sheets
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.text.names import name_key
from training.command import training_command
from training.corpus_split import issuer_group
from training.field_ranker import best_of_each_group
from training.labelled_documents import Labelled, generated_documents, tuning_documents

PRIORS = tomllib.loads(Path(__file__).with_name("name_priors.toml").read_text(encoding="utf-8"))
LABELS = ("correspondent_name", "holder_name")
GENERATED_COUNT = 600
HIDE_EVERY = 12
GENERATED_WEIGHT = 0.2  # generated documents are tidier than real ones, and more alike
PULL_TO_PRIOR = 3.0
STEPS = 80

Label = dict[str, Any]


@dataclass
class Example:
    features: list[list[str]]  # of each candidate; the last stands for "nobody"
    groups: NDArray[np.intp]  # candidates with one name key share a number
    is_right: NDArray[np.bool_]  # role by group; all true where a role is not labelled
    weight: float


def example_of(parsed: ParsedDocument, label: Label, weight: float, hides_issuer: bool = False) -> Example | None:
    """With `hides_issuer`, as if the issuer's name were only in a picture."""
    document_type = label["document_type"]
    described = describe_names(telling_sheets(parsed.pages), parsed.mail, document_type, [])
    if hides_issuer:
        issuer = name_key(label["fields"]["correspondent_name"])
        described = [one for one in described if not is_related(one.key, issuer)]
    keys = list(dict.fromkeys([*(one.key for one in described), ""]))
    is_right = np.array([_right_keys(keys, label["fields"], field) for field in LABELS])
    if is_right.all():
        return None
    groups = np.array([keys.index(one.key) for one in described] + [len(keys) - 1])
    return Example([*(one.features for one in described), nobody_features(document_type)], groups, is_right, weight)


def _right_keys(keys: list[str], fields: Label, field: str) -> list[bool]:
    """A name that is not labelled, or that was cut in the wrong place, teaches nothing."""
    wanted = fields.get(field, [])
    wanted_keys = [name_key(name or "") for name in (wanted if isinstance(wanted, list) else [wanted])]
    right = [any(SequenceMatcher(None, key, other).ratio() > 0.9 for other in wanted_keys) for key in keys]
    if any(right):
        return right
    is_cut = any(key and (key in other or other in key) for key in keys for other in wanted_keys)
    return [is_cut or not wanted_keys or not key for key in keys]


def fit(examples: list[Example]) -> dict[str, dict[str, float]]:
    """Maximises the likelihood of the right pairs of issuer and addressee, by AdaGrad from the priors."""
    names = sorted({*PRIORS, *(name for example in examples for found in example.features for name in found)})
    tables = [
        np.array([[name in found for name in names] for found in map(set, one.features)], float) for one in examples
    ]
    prior = np.array([PRIORS.get(name, [0, 0]) for name in names], float).T
    weights, squares = prior.copy(), np.full_like(prior, 1e-3)
    for _ in range(STEPS):
        gradient = PULL_TO_PRIOR * (prior - weights)
        for example, table in zip(examples, tables, strict=True):
            gradient += example.weight * _gradient(example, table, weights)
        squares += gradient**2
        weights += 0.3 * gradient / np.sqrt(squares)
    return {
        role: dict(zip(names, row.round(2).tolist(), strict=True)) for role, row in zip(ROLES, weights, strict=True)
    }


def _gradient(example: Example, table: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    scores = weights @ table.T
    best_places = np.array([best_of_each_group(example.groups, row) for row in scores])
    odds = np.exp(np.take_along_axis(scores, best_places, axis=1))
    pairs = np.outer(*odds)
    np.fill_diagonal(pairs[:-1, :-1], 1e-12)
    right = pairs * np.outer(*example.is_right)
    surprise = right / right.sum() - pairs / pairs.sum()
    return np.array([surprise.sum(axis=1) @ table[best_places[0]], surprise.sum(axis=0) @ table[best_places[1]]])


def examples_of(documents: Iterable[Labelled], is_generated: bool) -> list[Example]:
    """An issuer with many documents counts little more than one with a single document."""
    laid_out = [(parsed, label) for parsed, label in documents if label.get("document_type", "contract") != "contract"]
    copies = Counter(issuer_group(label) for _, label in laid_out)
    examples = (
        example_of(parsed, label, GENERATED_WEIGHT, hides_issuer=place % HIDE_EVERY == 0)
        if is_generated
        else example_of(parsed, label, copies[issuer_group(label)] ** -0.5)
        for place, (parsed, label) in enumerate(laid_out)
    )
    return [example for example in examples if example]


@training_command
def main(corpus: Path, cache: Path) -> None:
    generated = examples_of(generated_documents(GENERATED_COUNT), is_generated=True)
    weights = fit(generated + examples_of(tuning_documents(corpus, cache), is_generated=False))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
