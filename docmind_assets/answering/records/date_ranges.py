"""Calendar arithmetic on ranges of dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from docmind_assets.archive.selection import DateRange
from docmind_assets.text.periods import month_start

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS_IN = {"day": 1, "week": 7}
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """Some months or one day, of a year that the question may name elsewhere."""

    month: int
    months: int = 1
    day: int | None = None

    def in_year(self, year: int) -> DateRange:
        if self.day:
            return DateRange(date(year, self.month, self.day), date(year, self.month, self.day))
        return _months_from(date(year, self.month, 1), self.months)


def _months_from(first: date, months: int) -> DateRange:
    return DateRange(first, month_start(first, months) - DAY)


def calendar_unit(today: date, unit: str, steps: int) -> DateRange:
    if unit in DAYS_IN:
        first = today + timedelta(days=steps * DAYS_IN[unit] - (today.weekday() if unit == "week" else 0))
        return DateRange(first, first + timedelta(days=DAYS_IN[unit] - 1))
    months = MONTHS_IN[unit]
    return _months_from(month_start(today, steps * months - (today.month - 1) % months), months)


def rolling(today: date, unit: str, count: int) -> DateRange:
    """From today, `count` units ahead, or back when it is negative."""
    if unit in DAYS_IN:
        other = today + timedelta(days=count * DAYS_IN[unit])
    else:
        month = _months_from(month_start(today, count * MONTHS_IN[unit]), 1)
        other = min(month.first + timedelta(days=today.day - 1), month.last)
    return DateRange(min(today, other), max(today, other))


def open_range(opener: str, named: DateRange, edge: str | None) -> DateRange:
    if edge:
        named = DateRange(*[named.first if edge == "start" else named.last] * 2)
    if opener in ("since", "after"):
        return DateRange(first=named.first if opener == "since" else named.last + DAY)
    return DateRange(last=named.first - DAY if opener == "before" and edge != "end" else named.last)


def merged(ranges: Sequence[DateRange]) -> tuple[DateRange, ...]:
    merged: list[DateRange] = []
    for one in sorted(ranges):
        if merged and (one.first - merged[-1].last).days <= 1:
            merged[-1] = DateRange(merged[-1].first, max(one.last, merged[-1].last))
        else:
            merged.append(one)
    return tuple(merged)
