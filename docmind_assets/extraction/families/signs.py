"""Whether a document's amount is a credit, and making it negative."""

from decimal import Decimal

from docmind_assets.extraction.candidates.arithmetic import AmountMention
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.model.results import Extraction
from docmind_assets.model.values import FieldValue
from docmind_assets.text.amounts import format_amount


def ranked_amount(reading: Reading, extraction: Extraction) -> AmountMention | None:
    """Where the amount is printed, unless it came from embedded data, a model or a person."""
    amount = extraction.fields.get("amount")
    return reading.ranking("amount").winner if amount and amount.provenance == "rules" else None


def is_printed_as_credit(mention: AmountMention) -> bool:
    # After a price, a lone H is a tax class.
    is_marked = mention.found.side == "credit" and mention.cell.text[mention.end - 1] != "H"
    return mention.found.value < 0 or is_marked or mention.role == "credit" or _is_in_credit(mention)


def _is_in_credit(mention: AmountMention) -> bool:
    is_balance = mention.role in ("balance", "closing_balance")
    is_trailed = any(label.role == "credit" and label.place == "after" for label in mention.labels)
    return "in_credit" in mention.traits or (is_balance and is_trailed)


def make_negative(extraction: Extraction, *fields: str) -> None:
    for field in fields:
        found = extraction.fields.get(field)
        if found and found.provenance != "embedded_xml":
            extraction.fields[field] = _negative(found)


def _negative(found: FieldValue) -> FieldValue:
    negative = found.model_copy(deep=True)
    for candidate in (negative, *negative.alternatives):
        candidate.value = format_amount(-abs(Decimal(candidate.value)))
    return negative
