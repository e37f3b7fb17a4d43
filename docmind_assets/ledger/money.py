"""Amounts with as many decimals as their currency has."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal

from docmind_assets.text.currencies import WITHOUT_DECIMALS

NO_CURRENCY = "XXX"  # ISO 4217's code for none
_WITH_THREE_DECIMALS = frozenset({"BHD", "JOD", "KWD", "OMR", "TND"})


def rounded(amount: Decimal, currency: str) -> Decimal:
    decimals = 0 if currency in WITHOUT_DECIMALS else 3 if currency in _WITH_THREE_DECIMALS else 2
    return amount.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) + 0


def in_currency(amount: Decimal, currency: str) -> Decimal:
    """Drops the database's padding, and never a digit that counts."""
    usual = rounded(amount, currency)
    return usual if usual == amount else amount.normalize()


def money_text(amount: Decimal, currency: str | None) -> str:
    currency = currency or NO_CURRENCY
    return f"{in_currency(amount, currency):f} {'(?)' if currency == NO_CURRENCY else currency}"


def totals_text(totals: Mapping[str, Decimal], joiner: str = ", ") -> str:
    return joiner.join(money_text(amount, currency) for currency, amount in sorted(totals.items()))
