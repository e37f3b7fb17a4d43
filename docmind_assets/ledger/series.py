"""Finds the bill that is missing from a monthly, quarterly or yearly series."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.deadlines import dated_series
from docmind_assets.text.periods import month_start

_RHYTHMS = (1, 2, 3, 6, 12)  # in months
_DAYS_OF_A_MONTH = 365.25 / 12
_LEAST_LENGTH = 4
_MOST_PER_YEAR = 18
_LEEWAY_DAYS = 8
_RHYTHM_OF_INTERVAL = {
    days: months for months in _RHYTHMS for days in range(400) if abs(days - months * _DAYS_OF_A_MONTH) <= _LEEWAY_DAYS
}
_LEAST_SHARE_IN_STEP = 0.6
_LONGEST_GAP = 3  # after more steps than this, the series ended and another began


@dataclass(frozen=True)
class Gap:
    correspondent_name: str
    document_type: str
    month: str  # such as 2026-05


def find_gaps(archive: Archive) -> list[Gap]:
    """Only between two documents: a series that stops may simply have been cancelled."""
    return [
        Gap(series.correspondent_name, series.document_type, month)
        for series in dated_series(archive, _LEAST_LENGTH, _MOST_PER_YEAR)
        for month in missing_months(series.dates)
    ]


def missing_months(dates: Sequence[date]) -> Iterator[str]:
    intervals = [(later - earlier).days for earlier, later in pairwise(dates)]
    in_step = Counter(map(_RHYTHM_OF_INTERVAL.get, intervals))
    months = max(_RHYTHMS, key=in_step.__getitem__)
    if in_step[months] < _LEAST_SHARE_IN_STEP * len(intervals):
        return
    for earlier, days in zip(dates, intervals, strict=False):
        steps = _steps(days, months)
        for step in range(1, steps if steps <= _LONGEST_GAP + 1 else 0):
            yield f"{month_start(earlier, step * months):%Y-%m}"


def _steps(days: int, months: int) -> int:
    """How many beats of the rhythm make so many days; 0 when they are off the beat."""
    beat = months * _DAYS_OF_A_MONTH
    steps = round(days / beat)
    return steps if abs(days - steps * beat) <= _LEEWAY_DAYS else 0
