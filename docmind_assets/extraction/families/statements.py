"""Bank and card statements: the amount is the closing balance."""

from docmind_assets.extraction.candidates.arithmetic import AmountMention
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.relabelling import label_concepts
from docmind_assets.extraction.families.signs import is_printed_as_credit, make_negative, ranked_amount
from docmind_assets.model.results import Extraction


def refine(reading: Reading, extraction: Extraction) -> None:
    _drop_reference_of_a_booking(reading, extraction)
    balance = ranked_amount(reading, extraction)
    if balance is None:
        return
    # A card statement has a due date and is a bill: what is owed is positive.
    is_card = "due_date" in extraction.fields
    if is_printed_as_credit(balance) if is_card else _is_overdrawn(balance):
        make_negative(extraction, "amount")


def _drop_reference_of_a_booking(reading: Reading, extraction: Extraction) -> None:
    """The invoice that a dated row pays is not the statement's own number."""
    found, printed = extraction.fields.get("reference_number"), reading.ranking("reference_number").winner
    if found and printed and found.provenance == "rules" and printed.role not in reading.hints["reference_number"]:
        left, right = printed.sheet.beside(printed.cell)
        if any(cell.dates for cell in left) and any(cell.amounts for cell in right):
            del extraction.fields["reference_number"]


def _is_overdrawn(balance: AmountMention) -> bool:
    mark_in_own_column = [cell.text for cell in balance.sheet.beside(balance.cell)[1][:1]]
    is_marked = balance.found.side == "debit" or mark_in_own_column in (["S"], ["D"], ["DR"], ["OD"], ["-"])
    return balance.found.value < 0 or is_marked or "overdrawn" in label_concepts(balance)
