"""Payslips: the amount is what is paid out, and the date is the pay date."""

from decimal import Decimal
from itertools import islice

from docmind_assets.extraction.candidates.arithmetic import magnitude
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.families.signs import ranked_amount
from docmind_assets.model.results import Extraction

_CONFIRMED = 0.97
_MOST_GROSS_FIGURES = 6


def refine(reading: Reading, extraction: Extraction) -> None:
    """Gross pay less deductions confirms the digits of a net pay that was scanned."""
    printed = ranked_amount(reading, extraction)
    if printed is None or printed.role != "net_pay" or extraction.fields["amount"].alternatives:
        return
    values = {magnitude(mention) for mention in reading.amounts} - {Decimal(0)}
    gross_figures = islice((magnitude(one) for one in reading.amounts if one.role == "gross"), _MOST_GROSS_FIGURES)
    if any(gross - magnitude(printed) in values for gross in gross_figures):
        amount = extraction.fields["amount"]
        amount.confidence = max(amount.confidence, _CONFIRMED)
