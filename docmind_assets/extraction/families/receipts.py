"""Till receipts, card slips and confirmations of payment."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.relabelling import label_concepts
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.extraction.families.breakdown import add_net_and_tax
from docmind_assets.extraction.families.payment import cited_invoices
from docmind_assets.extraction.families.signs import make_negative, ranked_amount
from docmind_assets.model.results import Extraction

_HEAD = 10  # lines


def refine(reading: Reading, extraction: Extraction) -> None:
    extraction.is_marked_paid = True
    add_net_and_tax(reading, extraction.fields)
    if _is_refund(reading, extraction):
        make_negative(extraction, "amount", "net_amount", "tax_amount")
    if reading.routing.subtype == "payment_receipt":
        extraction.cited_references = cited_invoices(reading)


def _is_refund(reading: Reading, extraction: Extraction) -> bool:
    """Tills print the payment with a minus too, so only the title and the total's own label and sign count."""
    printed = ranked_amount(reading, extraction)
    if printed is None:
        return "amount" in extraction.fields and extraction.fields["amount"].value.startswith("-")
    if any(_is_refund_title(reading.sheets[0], cell) for cell in reading.sheets[0].cells[:_HEAD]):
        return True
    if "in_credit" in printed.traits or {"refund", "total"} <= label_concepts(printed):
        return True
    return printed.found.value < 0 and printed.role not in ("paid", "total_paid", "card", "cash", "payment")


def _is_refund_title(sheet: Sheet, cell: Cell) -> bool:
    """A lone "Refund" counts, but not as the label of a figure."""
    if cell.text.count(" ") < 3 and "refund_slip" in cell.concepts():
        return True
    is_lone_word = cell.text.strip("*-= ").isalpha() and "refund" in cell.concepts()
    return is_lone_word and not any(other.has_digit for other in sheet.beside(cell)[1])
