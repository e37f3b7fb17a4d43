"""The dates that start a statement's rows, which often lack their year."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from docmind_assets.model.values import DayOrder
from docmind_assets.text.dates import MONTHS, find_dates

_LONGEST_DATE = 22
_GRACE = timedelta(days=45)  # by which a row may be later than the statement's own date
_NUMERIC = re.compile(r"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?:\.|(?<!\.\d\d))(?=\s|$)")
_DAY_THEN_NAME = re.compile(r"(?P<day>\d\d?)[. -]{0,2}(?P<month>[^\W\d_]{3,9})\b\.?")
_NAME_THEN_DAY = re.compile(r"(?P<month>[^\W\d_]{3,9})\.? ?(?P<day>\d\d?)(?=\s|$)")


class PrintedDate(NamedTuple):
    end: int
    readings: dict[DayOrder, tuple[int, int]]  # month and day
    year: int | None


def leading_date(text: str) -> PrintedDate | None:
    for found in find_dates(text[:_LONGEST_DATE].partition("  ")[0])[:1]:
        # In "3 May 24 Hour Fitness" there is no year, and in "02.05. 02.05." there are two days.
        is_doubtful = " " in text[: found.end] and str(found.value.year) not in text[: found.end]
        if found.start == 0 and (not is_doubtful or text[found.end : found.end + 2] in ("", "  ")):
            orders: tuple[DayOrder, ...] = (found.proves,) if found.proves else ("dmy", "mdy")
            readings = {order: (found.read(order).month, found.read(order).day) for order in orders}
            return PrintedDate(found.end, readings, found.value.year)
    if match := _NUMERIC.match(text):
        first, second = int(match["day"]), int(match["month"])
        both: dict[DayOrder, tuple[int, int]] = {"dmy": (second, first), "mdy": (first, second)}
        possible = {order: one for order, one in both.items() if 0 < one[0] <= 12 and 0 < one[1] <= 31}
        if match["mark"] == ".":
            possible.pop("mdy", None)
        return PrintedDate(match.end(), possible, None) if possible else None
    match = _DAY_THEN_NAME.match(text) or _NAME_THEN_DAY.match(text)
    if match and (month := MONTHS.get(match["month"].lower())):
        return PrintedDate(match.end(), dict.fromkeys(("dmy", "mdy"), (month, int(match["day"]))), None)
    return None


def resolve_dates(printed: Sequence[PrintedDate], anchor: date | None, order: DayOrder | None) -> list[date | None]:
    """In the one day order that reads the most rows; when both do, the document's, or that of the shorter period."""

    def rank(candidate: DayOrder) -> tuple[int, bool, int]:
        days = [day for day in readings[candidate] if day]
        return len(days), candidate == order, (min(days) - max(days)).days if days else 0

    orders: tuple[DayOrder, ...] = ("dmy", "mdy")
    readings = {candidate: [_as_date(one, candidate, anchor) for one in printed] for candidate in orders}
    return readings[max(orders, key=rank)]


def _as_date(printed: PrintedDate, order: DayOrder, anchor: date | None) -> date | None:
    if order not in printed.readings:
        return None
    years = [printed.year] if printed.year else [anchor.year + 1, anchor.year, anchor.year - 1] if anchor else []
    for year in years:
        with suppress(ValueError):
            day = date(year, *printed.readings[order])
            if printed.year or (anchor and day - anchor <= _GRACE):
                return day
    return None
