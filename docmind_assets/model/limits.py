"""The amounts and dates that can be real. Within these limits, no sum and no date arithmetic overflows."""

from datetime import date
from decimal import Decimal

# Enough for hundreds of billions of rupiah, and too few for a barcode.
MOST_WHOLE_DIGITS = 12
EARLIEST_YEAR, LATEST_YEAR = 1800, 2199
LONGEST_PERIOD = 999  # of any unit; the longest leases run for so many years
HIGHEST_TAX_RATE = 999


def is_possible_number(value: Decimal | None) -> bool:
    """True when there is none, too."""
    return value is None or (value.is_finite() and value.copy_abs() < 10**MOST_WHOLE_DIGITS)


def is_possible_rate(percent: Decimal | None) -> bool:
    return percent is None or (percent.is_finite() and percent.copy_abs() <= HIGHEST_TAX_RATE)


def is_possible_date(day: date) -> bool:
    return EARLIEST_YEAR <= day.year <= LATEST_YEAR
