"""Amounts with as many decimals as their currency has."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from docmind_assets.archive.entries import Entry
from docmind_assets.text.currencies import UNUSUAL_DECIMALS

NO_CURRENCY = "XXX"  # ISO 4217's code for none


def rounded(amount: Decimal, currency: str) -> Decimal:
    return amount.quantize(Decimal(10) ** -UNUSUAL_DECIMALS.get(currency, 2), ROUND_HALF_UP) + 0


def in_currency(amount: Decimal, currency: str) -> Decimal:
    """Drops the database's padding, and never a digit that counts."""
    usual = rounded(amount, currency)
    return usual if usual == amount else amount.normalize()


def with_usual_decimals(entry: Entry) -> Entry:
    amount, net, tax = (
        None if value is None else in_currency(value, entry.currency) for value in (entry.amount, entry.net, entry.tax)
    )
    return replace(entry, amount=amount, net=net, tax=tax)


def money_text(amount: Decimal, currency: str | None) -> str:
    currency = currency or NO_CURRENCY
    return f"{in_currency(amount, currency):f} {'(?)' if currency == NO_CURRENCY else currency}"


def totals_text(totals: Mapping[str, Decimal], joiner: str = ", ") -> str:
    return joiner.join(money_text(amount, currency) for currency, amount in sorted(totals.items()))
