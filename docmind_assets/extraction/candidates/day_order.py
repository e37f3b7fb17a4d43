"""Decides from the document alone whether 4/9/2025 is in April or September."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from docmind_assets.extraction.candidates.dates import DateMention
from docmind_assets.extraction.candidates.sheets import Sheet
from docmind_assets.model.values import DayOrder
from docmind_assets.text.countries import Country, day_order_of_currency
from docmind_assets.text.currencies import currencies_of

_ORDERS: tuple[DayOrder, ...] = ("dmy", "mdy")
_ISSUE_ROLES = ("invoice_date", "document_date", "date")
_USUAL_TERMS = frozenset({7, 10, 14, 15, 20, 21, 28, 30, 31, 45, 60, 90})
_LONGEST_TERM = 120
_NEARBY_DAYS = timedelta(days=45)
_TAX_UNKNOWN_IN_THE_US = re.compile(r"\b(?:VAT|GST|SST)\b")

# What each clue adds to the log odds of its order.
_PROOF, _SAME_DATE, _NEARBY = 8, 6, 2
_IMPOSSIBLE_TERM, _USUAL_TERM = 3, 2
_LANGUAGE, _CURRENCY, _TAX_NAME, _DOLLAR = 4, 2.5, 2, 1
_COUNTRY_CLUE, _MOST_FROM_COUNTRIES = 2, 5
_ENOUGH = 2
_CONFIDENCE_BY_LEAD = ((4, 1.0), (3, 0.98), (_ENOUGH, 0.95))


class SettledOrder(NamedTuple):
    order: DayOrder  # the likelier one
    confidence: float | None  # None when the document does not decide
    proven: DayOrder | None  # by its own numeric dates


def settle_day_order(mentions: list[DateMention], place_clues: Callable[[], dict[DayOrder, float]]) -> SettledOrder:
    proofs = {mention.found.proves for mention in mentions if mention.found.proves}
    proven = next(iter(proofs)) if len(proofs) == 1 else None
    if not any(mention.found.month_first for mention in mentions):
        return SettledOrder(proven or "dmy", 1.0 if proven else None, proven)
    by_place = place_clues()
    support = {order: _date_clues(mentions, order) + by_place[order] for order in _ORDERS}
    lead = abs(support["dmy"] - support["mdy"])
    confidence = next((confidence for least, confidence in _CONFIDENCE_BY_LEAD if lead >= least), None)
    return SettledOrder(max(_ORDERS, key=support.__getitem__), confidence, proven)


def clues_of_place(sheets: list[Sheet], countries: Counter[Country], language: str | None) -> dict[DayOrder, float]:
    cells = [cell for sheet in sheets for cell in sheet.cells]
    support: dict[DayOrder, float] = {}
    for order in _ORDERS:
        weight = sum(weight for country, weight in countries.items() if country.day_order == order)
        support[order] = min(_COUNTRY_CLUE * weight, _MOST_FROM_COUNTRIES)
    if language not in (None, "en"):
        support["dmy"] += _LANGUAGE
    if not countries and any(_TAX_UNKNOWN_IN_THE_US.search(cell.text) for cell in cells):
        support["dmy"] += _TAX_NAME
    currencies = {currencies_of(found.mark)[0] for cell in cells for found in cell.amounts if found.mark}
    if "USD" in currencies and not countries:  # the whole world bills in dollars
        support["mdy"] += _DOLLAR
    elif len(currencies) == 1 and "USD" not in currencies and (usual := day_order_of_currency(*currencies)):
        support[usual] += _CURRENCY
    return support


def _date_clues(mentions: list[DateMention], order: DayOrder) -> float:
    doubtful = {mention.found.read(order) for mention in mentions if mention.found.month_first}
    certain = {mention.found.value for mention in mentions if not mention.found.month_first}
    spelled_out = {mention.found.value for mention in mentions if any(map(str.isalpha, _printed(mention)))}
    proofs = sum(mention.found.proves == order for mention in mentions)
    support = (_PROOF + min(proofs, 3) if proofs else 0) + (_SAME_DATE if doubtful & spelled_out else 0)
    if certain and min(certain) - _NEARBY_DAYS <= min(doubtful) and max(doubtful) <= max(certain) + _NEARBY_DAYS:
        support += _NEARBY
    issued = next((mention for mention in mentions if mention.role in _ISSUE_ROLES), None)
    due = next((mention for mention in mentions if mention.role == "due_date"), None)
    if issued and due:
        days = (due.found.read(order) - issued.found.read(order)).days
        support += _USUAL_TERM if days in _USUAL_TERMS else 0 if 0 <= days <= _LONGEST_TERM else -_IMPOSSIBLE_TERM
    return support


def _printed(mention: DateMention) -> str:
    return mention.cell.text[mention.start : mention.end]
