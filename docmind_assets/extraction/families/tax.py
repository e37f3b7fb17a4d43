"""Tax assessments and returns: the amount is what remains to pay, and a refund is negative."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.families.due_dates import add_stated_term
from docmind_assets.extraction.families.signs import is_printed_as_credit, make_negative, ranked_amount
from docmind_assets.model.results import Extraction


def refine(reading: Reading, extraction: Extraction) -> None:
    printed = ranked_amount(reading, extraction)
    if printed and any(is_printed_as_credit(one) for one in reading.amounts if one.value == printed.value):
        make_negative(extraction, "amount")
    add_stated_term(reading, extraction)
