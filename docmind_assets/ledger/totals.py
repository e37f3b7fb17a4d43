"""Spending and income: each purchase once, credit notes subtracted, and currencies apart."""

from dataclasses import replace

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.sums import Grouping, Total, sum_bookings
from docmind_assets.ledger.money import in_currency


def totals(archive: Archive, selection: DocumentFilter, by: Grouping | None = None) -> list[Total]:
    """One for each side, group and currency: spending first, then in the order of the groups' keys."""
    found = sum_bookings(archive, selection, by)
    return [replace(total, amount=in_currency(total.amount, total.currency)) for total in found]
