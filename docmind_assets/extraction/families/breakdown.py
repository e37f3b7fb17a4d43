"""Finds the net and the tax that make up a total."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from docmind_assets.extraction.candidates.arithmetic import AmountMention, magnitude, printed_rates
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.model.values import FieldValue
from docmind_assets.text.amounts import format_amount

_HIGHEST_TAX_SHARE = Decimal("0.3")
_TOLERANCE = Decimal("0.025")  # cash rounding, and tax rounded line by line
_MOST_TAX_LINES, _MOST_RATES = 8, 3
_NET_ROLES = ("net", "subtotal")
_ADJUSTMENTS = frozenset({"discount", "surcharge", "rounding", "paid", "previous", "credit", "instalment", "other"})
_CORROBORATION = frozenset({"cash_less_change", "paid_exactly"})
_ADDS_UP, _FITS_RATE, _LABELLED_ONLY = 0.98, 0.93, 0.65


class _Tax(NamedTuple):
    value: Decimal
    first_line: AmountMention


def add_net_and_tax(reading: Reading, fields: dict[str, FieldValue]) -> None:
    """As magnitudes. Figures that contradict the total are kept as printed, for validation to report."""
    if "amount" not in fields or "net_amount" in fields or "tax_amount" in fields:
        return
    total = abs(Decimal(fields["amount"].value))
    mentions = [mention for mention in reading.amounts if "whole_number" not in mention.traits]
    taxes = list(_taxes(mentions, total))
    fields.update(
        _adding_up(mentions, taxes, total) or _at_rate(mentions, taxes, total) or _as_labelled(mentions, total)
    )


def _has_role(mention: AmountMention, roles: tuple[str, ...]) -> bool:
    return any(label.role in roles for label in mention.labels)


def _taxes(mentions: list[AmountMention], total: Decimal) -> Iterator[_Tax]:
    """Each tax line, and the sums of a few: there may be several rates, or a total beside its parts."""
    lines = [
        one for one in mentions if _has_role(one, ("tax", "tax_due")) and magnitude(one) <= total * _HIGHEST_TAX_SHARE
    ]
    lines = [line for line in lines if not _has_role(line, ("net", "gross"))]  # other columns of a row "VAT 7%"
    for size in range(1, _MOST_RATES + 1):
        for group in combinations(lines[-_MOST_TAX_LINES:], size):
            yield _Tax(sum(map(magnitude, group), Decimal(0)), group[0])


def _adding_up(mentions: list[AmountMention], taxes: list[_Tax], total: Decimal) -> dict[str, FieldValue]:
    """The rest of the total is printed: as a net, as a net for each rate, or under any label."""
    nets = [mention for mention in mentions if _has_role(mention, _NET_ROLES)]
    pairs = combinations([net for net in nets if _has_role(net, ("net",))][-_MOST_TAX_LINES:], 2)
    options = [tax for tax in taxes if tax.value] or taxes
    for printed in (
        {magnitude(net): net for net in nets},
        {magnitude(first) + magnitude(second): first for first, second in pairs},
        {magnitude(mention): mention for mention in mentions},
    ):
        if tax := max(
            (tax for tax in options if total - tax.value in printed), key=lambda tax: tax.value, default=None
        ):
            return _values(total - tax.value, printed[total - tax.value], tax, _ADDS_UP)
    return {}


def _at_rate(mentions: list[AmountMention], taxes: list[_Tax], total: Decimal) -> dict[str, FieldValue]:
    """A figure is the share of the total that a printed rate gives, as in "incl. 19% VAT 3.19"."""
    options = [*taxes, *(_Tax(magnitude(one), one) for one in mentions if one.role in (None, "total", "amount"))]
    for rate in sorted(printed_rates(mentions), reverse=True):
        share = total * rate / (1 + rate)
        if tax := next((tax for tax in options if tax.value and abs(tax.value - share) < _TOLERANCE), None):
            return _values(total - tax.value, tax.first_line, tax, _FITS_RATE)
    return {}


def _as_labelled(mentions: list[AmountMention], total: Decimal) -> dict[str, FieldValue]:
    plain = [one for one in mentions if one.labels and one.labels[0].place in ("inline", "left")]
    plain = [one for one in plain if "not_last_in_row" not in one.traits]
    tax_lines = [one for one in plain if one.role == "tax" and 0 < magnitude(one) < total * _HIGHEST_TAX_SHARE]
    if len({line.value for line in tax_lines}) != 1:
        return {}
    tax = _Tax(magnitude(tax_lines[0]), tax_lines[0])
    net = next((one for one in reversed(plain) if one.role in _NET_ROLES), None)
    if net and _contradicts(mentions, net, tax, total):
        return _values(magnitude(net), net, tax, _LABELLED_ONLY)
    return {"tax_amount": _value(tax.value, tax.first_line, _LABELLED_ONLY)}


def _contradicts(mentions: list[AmountMention], net: AmountMention, tax: _Tax, total: Decimal) -> bool:
    """Nothing on the page explains the gap between net + tax and the total, or shows the total to be right."""
    printed = {magnitude(mention) for mention in mentions}
    expected = magnitude(net) + tax.value
    is_explained = magnitude(net) == total or expected in printed or abs(total - expected) in printed
    is_adjusted = any(one.role in _ADJUSTMENTS and one.found.value for one in mentions[mentions.index(net) :])
    is_corroborated = any(magnitude(one) == total and _CORROBORATION & set(one.traits) for one in mentions)
    return not (is_explained or is_adjusted or is_corroborated)


def _values(net: Decimal, net_line: AmountMention, tax: _Tax, confidence: float) -> dict[str, FieldValue]:
    return {
        "net_amount": _value(net, net_line, confidence),
        "tax_amount": _value(tax.value, tax.first_line, confidence),
    }


def _value(value: Decimal, mention: AmountMention, confidence: float) -> FieldValue:
    return FieldValue(value=format_amount(value), confidence=confidence, evidence=mention.evidence)
