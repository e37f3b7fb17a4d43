"""What a document's amounts say about each other: net + tax, cash - change, the sum of a column."""

import heapq
import re
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations

from docmind_assets.extraction.candidates.mentions import Mention
from docmind_assets.text.amounts import FoundAmount

AmountMention = Mention[FoundAmount]

TOTAL_ROLES = frozenset(
    {"total", "grand_total", "gross", "rounded_total", "amount_due", "outstanding", "total_premium"}
)
# Some tills call the sum before tax "gross", and what is paid "net".
_BEFORE_TAX = ("net", "subtotal", "total", "amount", "premium", "gross")
CENT = Decimal("0.01")
_SMALLEST_COIN = Decimal("0.05")
_FEW = 4  # pairing more amounts than three times this finds sums by chance
_RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%")


def magnitude(mention: AmountMention) -> Decimal:
    return abs(mention.found.value)


def printed_rates(mentions: list[AmountMention]) -> set[Decimal]:
    """The percentages on the rows of the amounts, as fractions."""
    rows = ((one.cell, *one.sheet.beside(one.cell)[0]) for one in summing_up(list(filter(_has_rate, mentions))))
    printed = (rate for row in rows for cell in row for rate in _RATE.findall(cell.text))
    return {Decimal(rate.replace(",", ".")) / 100 for rate in printed} - {0}


def _has_rate(mention: AmountMention) -> bool:
    return any("%" in cell.text for cell in (mention.cell, *mention.sheet.beside(mention.cell)[0]))


def summing_up(mentions: list[AmountMention]) -> list[AmountMention]:
    """Those that can be a document's own sums: the first, the last and the largest few. The rest are its items."""
    if len(mentions) <= 3 * _FEW:
        return mentions
    kept = {*mentions[:_FEW], *mentions[-_FEW:], *heapq.nlargest(_FEW, mentions, key=magnitude)}
    return [mention for mention in mentions if mention in kept]


def describe_sums(mentions: list[AmountMention]) -> None:
    """Gives each mention the traits that its value earns."""
    labelled: dict[str | None, list[AmountMention]] = defaultdict(list)
    for mention in mentions:
        if mention.labels and "whole_number" not in mention.traits:
            labelled[mention.role].append(mention)
    by_role = defaultdict(list, {role: list(map(magnitude, summing_up(same))) for role, same in labelled.items()})
    counts = Counter(map(magnitude, mentions))
    values_by_trait = {
        **_tax_relations(by_role, set(counts), printed_rates(mentions)),
        **_payment_relations(by_role, set(counts)),
        **_order_relations(mentions),
        **_balance_relations(mentions),
        "one_rate_only": _parts_by_rate(mentions, set(counts)),
        "only": set(counts) if len(counts) == 1 else set(),
        "column_sum": _column_sums(mentions),
        "repeated": {value for value, count in counts.items() if count > 1},
        "often_repeated": {value for value, count in counts.items() if count > 2},
    }
    for mention in mentions:
        value = magnitude(mention)
        if value:
            mention.traits += [trait for trait, values in values_by_trait.items() if value in values]


def _parts_by_rate(mentions: list[AmountMention], printed: set[Decimal]) -> set[Decimal]:
    """Two sums, each beside a rate, whose own sum is printed too: what was sold at 7% and at 19%."""
    rated = {magnitude(one) for one in summing_up(list(filter(_has_rate, mentions)))} - {0}
    return {part for pair in combinations(rated, 2) if sum(pair) in printed - rated for part in pair}


def _to_coin(value: Decimal) -> Decimal:
    return (value / _SMALLEST_COIN).to_integral_value() * _SMALLEST_COIN


def _is_plain(mention: AmountMention) -> bool:
    return mention.labels[0].place in ("inline", "left") and "whole_number" not in mention.traits


def _tax_relations(
    by_role: dict[str | None, list[Decimal]], printed: set[Decimal], rates: set[Decimal]
) -> dict[str, set[Decimal]]:
    taxes = {*by_role["tax"], *by_role["tax_due"], sum(by_role["tax"], Decimal(0))} - {0}
    nets = {net for role in _BEFORE_TAX for net in by_role[role]} - {0}
    totals = {total for role in TOTAL_ROLES for total in by_role[role]}
    extras = {Decimal(0), sum(by_role["surcharge"], Decimal(0))}
    grossed_up = {
        (net + (net * rate).quantize(CENT), net)
        for net in nets
        for rate in rates
        if (net * rate).quantize(CENT) in printed - {0}
    }
    taxed = {(net + tax + extra, net) for net in nets for tax in taxes for extra in extras if net > tax}
    taxed |= {(_to_coin(gross), net) for gross, net in taxed if gross not in printed}
    return {
        "net_plus_tax": {gross for gross, _ in taxed},
        "net_at_rate": {gross for gross, _ in grossed_up},
        "lacks_tax": {total - tax for total in totals for tax in taxes if total > 2 * tax}
        | {net for gross, net in grossed_up if gross in printed}
        | {net for gross, net in taxed if gross in by_role["net"]},
        "lacks_surcharge": {total - extra for total in totals for extra in by_role["surcharge"] if extra},
        "before_discount": {total + off for total in totals for off in by_role["discount"] if off},
        "is_tax": taxes - ({max(printed, default=Decimal(0))} - {*by_role["tax_due"]}),  # a tax is part of a larger sum
    }


def _payment_relations(by_role: dict[str | None, list[Decimal]], printed: set[Decimal]) -> dict[str, set[Decimal]]:
    changes = set(by_role["change"]) - {0}
    given = {*by_role["cash"], *by_role["paid"], *by_role["total_paid"], *by_role["payment"]}
    totals = {total for role in TOTAL_ROLES for total in by_role[role]}
    return {
        "cash_less_change": {cash - change for change in changes for cash in given or printed},
        "is_tendered": {total + change for change in changes for total in totals},
        "paid_exactly": {*by_role["card"], *(() if changes else given)},
        "remainder": {total - paid for total in totals for paid in (*by_role["paid"], *by_role["total_paid"]) if paid},
    }


def _balance_relations(mentions: list[AmountMention]) -> dict[str, set[Decimal]]:
    running = [one for one in mentions if one.role in ("closing_balance", "balance")]
    balances = [one for one in running if _is_plain(one)]
    closing = {one.found.value for one in balances if one.role == "closing_balance"}
    return {
        "sum_of_balances": {abs(sum(closing, Decimal(0)))} if len(closing - {0}) > 1 else set(),
        "last_balance": set(map(magnitude, (balances or running)[-1:])),
    }


def _order_relations(mentions: list[AmountMention]) -> dict[str, set[Decimal]]:
    rightmost = [one for one in mentions if "not_last_in_row" not in one.traits and "whole_number" not in one.traits]
    totals = [magnitude(one) for one in rightmost if one.role in TOTAL_ROLES and one.found.value and _is_plain(one)]
    priced = [magnitude(one) for one in rightmost if one.role != "cash"]
    printed = set(priced) | {magnitude(one) for one in mentions if one.role == "cash"}
    nearest = {total: _to_coin(total) for total in totals}
    is_rounded = any(mention.role in ("rounding", "rounded_total") for mention in mentions)
    rounded = {total: to for total, to in nearest.items() if is_rounded and to != total and to in printed}
    return {
        "largest": {max(priced, default=Decimal(0))},
        "largest_total": {max(totals, default=Decimal(0))},
        "last_total": set(totals[-1:]),
        "before_rounding": set(rounded),
        "after_rounding": set(rounded.values()),
    }


def _column_sums(mentions: list[AmountMention]) -> set[Decimal]:
    """Values that equal the sum of two or more rows right above them."""
    sums: set[Decimal] = set()
    earlier: set[Decimal] = set()
    running = previous = Decimal(0)
    for mention in mentions:
        value = mention.found.value
        if value and "not_last_in_row" not in mention.traits and "whole_number" not in mention.traits:
            if running - value in earlier:
                sums.add(abs(value))
            earlier.add(previous)
            previous, running = running, running + value
    return sums
