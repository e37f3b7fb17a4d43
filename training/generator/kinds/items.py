"""Priced line items and their sums, which invoices, quotes and receipts share."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any, NamedTuple

from training.generator.content import Pair, Table, Truth
from training.generator.writer import Writer, alternatives, cents


class Item(NamedTuple):
    name: str
    quantity: int
    price: Decimal
    tax_rate: Decimal

    @property
    def total(self) -> Decimal:
        return self.price * self.quantity


@dataclass
class Sums:
    net: Decimal
    taxes: dict[Decimal, Decimal]  # by rate

    @property
    def tax(self) -> Decimal:
        return sum(self.taxes.values(), Decimal("0.00"))

    @property
    def total(self) -> Decimal:
        return self.net + self.tax

    def truth(self, w: Writer, sign: int = 1) -> Truth:
        split: Truth = {"net_amount": sign * self.net, "tax_amount": sign * self.tax} if self.taxes else {}
        return {"amount": sign * self.total, "currency": w.currency, **split}


def pick_items(w: Writer, trade: dict[str, Any], count: int, *, is_taxed: bool = True) -> list[Item]:
    rates = w.tax_rates()[: 2 if w.chance(0.2) and w.locale["has_vat"] else 1] if is_taxed else [Decimal(0)]
    names = alternatives(trade["items"])
    w.rng.shuffle(names)
    quantities = trade.get("quantities", [1, 1, 1, 2, 3, 4, 5, 10, 12])
    return [
        Item(w.fill(names[n % len(names)]), w.rng.choice(quantities), w.amount(*trade["prices"]), w.rng.choice(rates))
        for n in range(count)
    ]


def totals_by_rate(items: list[Item]) -> dict[Decimal, Decimal]:
    rates = sorted({item.tax_rate for item in items if item.tax_rate})
    return {rate: sum((item.total for item in items if item.tax_rate == rate), Decimal(0)) for rate in rates}


def add_up(items: list[Item]) -> Sums:
    taxes = {rate: cents(base * rate / 100) for rate, base in totals_by_rate(items).items()}
    return Sums(sum((item.total for item in items), Decimal(0)), taxes)


def item_table(w: Writer, items: list[Item], *, has_prices: bool = True) -> Table:
    columns = {"position": [str(number) for number in range(1, len(items) + 1)]} if w.chance(0.4) else {}
    if w.chance(0.25):
        columns["article"] = [w.code("^####|@@-###") for _ in items]
    wide_column = len(columns)
    columns["description"] = [item.name for item in items]
    columns["quantity"] = [str(item.quantity) for item in items]
    if has_prices:
        columns["unit_price"] = [w.price(item.price) for item in items]
        if w.chance(0.3):
            columns["rate"] = [w.percent(item.tax_rate) for item in items]
        columns["line_total"] = [w.price(item.total) for item in items]
    label = w.say("items.carry_over")
    carry_overs = [(label, w.price(total)) for total in accumulate(item.total for item in items) if has_prices]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table([w.say(f"items.{name}") for name in columns], rows, wide_column, carry_overs)


def sum_rows(w: Writer, sums: Sums, total_key: str, sign: int = 1) -> list[Pair]:
    rows = [w.pair("items.net", w.price(sign * sums.net))] if sums.taxes else []
    rows += [w.pair("items.tax", w.price(sign * tax), rate=w.percent(rate)) for rate, tax in sums.taxes.items()]
    return [*rows, w.pair(total_key, w.money(sign * sums.total))]
