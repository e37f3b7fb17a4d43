"""Fits the weights and the calibration that choose a document's dates, amount and reference.

Run `python -m training.train_fields CORPUS CACHE`. Documents only weight features: their words are not kept.
"""

import json
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from docmind_assets.extraction.candidates.ranker import WEIGHTS_FILE
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.routing.route import route
from docmind_assets.text.amounts import format_amount
from training.command import training_command
from training.corpus_split import issuer_group
from training.field_ranker import Example, Tables, fit_calibration, fit_weights, outcome
from training.labelled_documents import Labelled, generated_documents, tuning_documents

PRIORS: dict[str, Tables] = tomllib.loads(Path(__file__).with_name("field_priors.toml").read_text(encoding="utf-8"))
GENERATED_COUNT = 1200
GENERATED_WEIGHT = 0.25  # generated documents are tidier than real ones, and more alike
FOLDS = 5


def examples_of(documents: Iterable[Labelled], weight: float) -> Iterator[tuple[str, Example]]:
    for parsed, label in documents:
        routing = route(parsed)
        if routing.document_type != label["document_type"] or "xml" in parsed.media_type:
            continue
        reading = Reading(parsed, routing)
        for field in reading.hints.keys() & label["fields"].keys():
            right = _right_values(reading, field, label["fields"][field])
            # A due date worked out from terms is no candidate, and passing over the candidates is then right.
            right = right or ({None} if field == "due_date" else set())
            mentions = reading.mentions_for(field)
            yield field, Example(issuer_group(label), reading.scopes, mentions, reading.hints[field], right, weight)


def _right_values(reading: Reading, field: str, wanted: Any) -> set[str | None]:
    if wanted is None:
        return {None}
    options = wanted if isinstance(wanted, list) else [wanted]
    keys = {_key(format_amount(abs(Decimal(option))) if field == "amount" else option) for option in options}
    mentions = reading.mentions_for(field)
    right = [mention for mention in mentions if _key(mention.value) in keys]
    if any("before_rounding" in mention.traits for mention in right):  # labellers take either total of a receipt
        right += [mention for mention in mentions if "after_rounding" in mention.traits]
    return {mention.value for mention in right}


def _key(value: str) -> str:
    return "".join(filter(str.isalnum, value.casefold()))


def unseen_outcomes(field: str, real: list[Example], generated: list[Example]) -> list[tuple[dict[str, float], bool]]:
    """Each real document as ranked by weights that were fitted without its issuer."""
    outcomes = []
    for fold in range(FOLDS):
        is_left_out = [zlib.crc32(example.issuer.encode()) % FOLDS == fold for example in real]
        kept = [example for example, is_out in zip(real, is_left_out, strict=True) if not is_out]
        tables = fit_weights(kept + generated, PRIORS[field])
        outcomes += [outcome(field, one, tables) for one, is_out in zip(real, is_left_out, strict=True) if is_out]
    return [found for found in outcomes if found]


def by_field(examples: Iterable[tuple[str, Example]]) -> dict[str, list[Example]]:
    grouped = defaultdict(list)
    for field, example in examples:
        grouped[field].append(example)
    return grouped


@training_command
def main(corpus: Path, cache: Path) -> None:
    real = by_field(examples_of(tuning_documents(corpus, cache), 1))
    generated = by_field(examples_of(generated_documents(GENERATED_COUNT), GENERATED_WEIGHT))
    model: dict[str, dict[str, Any]] = {"weights": {}, "calibration": {}}
    for field, priors in PRIORS.items():
        outcomes = unseen_outcomes(field, real[field], generated[field])
        model["weights"][field] = fit_weights(real[field] + generated[field], priors)
        model["calibration"][field] = fit_calibration(outcomes)
        right = sum(is_right for _, is_right in outcomes)
        print(f"{field}: {right} of {len(outcomes)} chosen values right across folds; {model['calibration'][field]}")
    WEIGHTS_FILE.write_text(json.dumps(model, indent=0, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
