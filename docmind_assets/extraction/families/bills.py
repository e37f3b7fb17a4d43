"""Invoices, credit notes, reminders and utility bills."""

from docmind_assets.extraction.candidates.arithmetic import AmountMention
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.families.breakdown import add_net_and_tax
from docmind_assets.extraction.families.due_dates import implied_due_date, replace_passed_deadline
from docmind_assets.extraction.families.payment import cited_invoices, is_marked_paid
from docmind_assets.extraction.families.signs import is_printed_as_credit, make_negative, ranked_amount
from docmind_assets.model.results import Extraction

_EITHER_SIGN = 0.5


def refine(reading: Reading, extraction: Extraction) -> None:
    fields, subtype = extraction.fields, reading.routing.subtype
    add_net_and_tax(reading, fields)
    replace_passed_deadline(reading, extraction)
    printed = ranked_amount(reading, extraction)
    is_negative = "amount" in fields and fields["amount"].value.startswith("-")
    if subtype == "credit_note" or is_negative or (printed and is_printed_as_credit(printed)):
        make_negative(extraction, "amount", "net_amount", "tax_amount")
    elif "due_date" not in fields and (due := implied_due_date(reading, extraction)):
        fields["due_date"] = due
    if printed and not fields["amount"].value.startswith("-") and _is_said_to_be_credited(reading, printed):
        fields["amount"].confidence = min(fields["amount"].confidence, _EITHER_SIGN)
    if subtype in ("credit_note", "reminder"):
        own = fields.get("reference_number") if subtype == "credit_note" else None
        extraction.cited_references = [cited for cited in cited_invoices(reading) if not own or cited != own.value]
    else:
        extraction.is_marked_paid = is_marked_paid(reading)


def _is_said_to_be_credited(reading: Reading, total: AmountMention) -> bool:
    """In a sentence, which may tell of a refund or of a payment that arrived."""
    same = (one for one in reading.amounts if one.value == total.value)
    return any(one.role == "credit" and one.cell.text.count(" ") > 4 for one in same)
