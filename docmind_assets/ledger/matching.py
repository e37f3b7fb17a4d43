"""Pairs payments with invoices of the same amount: by reference first, then by name and date."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache

from docmind_assets.archive.payments import SHORTEST_SURE_REFERENCE, Item, Link
from docmind_assets.archive.projections import plain_reference
from docmind_assets.archive.selection import LATEST_PAYMENT
from docmind_assets.text.names import name_key, name_words, plain_words

# Days from an invoice's date to its payment. A card is often charged just before the invoice is written.
EARLIEST, USUAL = -5, 45
BOOKING_DELAY = 3  # a direct debit that falls due on a Friday night is booked on Monday
MOST_CANDIDATES = 3
_MOST_RIVALS = 50  # of one amount and in one stretch of time: more can only be doubtful
_MOST_PARTS_OF_A_REFERENCE = 6
_PART = re.compile(r"\d+|[^\W\d_]+")
_CHUNK = re.compile(r"[^\s,;:]+")
_DIGIT = re.compile(r"\d")


def match_amount(items: Sequence[Item]) -> Iterator[Link]:
    """`items` have one amount and are in the order of their dates. An invoice may have a receipt and a transaction."""
    invoices = [item for item in items if item.role == "invoice"]
    for roles in (("transaction",), ("receipt", "payment_receipt")):
        if payments := [item for item in items if item.role in roles]:
            yield from _Matcher(invoices).match(payments)


class _Matcher:
    def __init__(self, invoices: Sequence[Item]) -> None:
        self.paid: set[str] = set()
        self.dated = [invoice for invoice in invoices if invoice.day]
        self.by_reference: dict[str | None, list[Item]] = defaultdict(list)
        self.by_first_word: dict[str, list[Item]] = defaultdict(list)
        for invoice in invoices:
            self.by_reference[plain_reference(invoice.text)].append(invoice)
        for invoice in self.dated:
            for word in _telling_words(invoice.name)[:1]:
                self.by_first_word[word].append(invoice)

    def match(self, payments: Sequence[Item]) -> Iterator[Link]:
        rest = []
        for payment in payments:
            cited = self._cited(payment)
            if len(cited) == 1:
                yield from self._settle(cited[0], payment, "amount, reference")
            else:
                rest.append((payment, cited))
        doubts: list[Link] = []
        for payment, cited in rest:
            candidates, basis = self._candidates(payment, cited)
            if sure := _the_sure_one(payment, candidates, basis):
                yield from self._settle(sure, payment, basis)
            elif payment.role != "receipt":  # a till receipt is a purchase of its own unless shown otherwise
                doubts += [_link(one, payment, basis, is_certain=False) for one in candidates[-MOST_CANDIDATES:]]
        yield from (doubt for doubt in doubts if doubt.document_id not in self.paid)

    def _settle(self, invoice: Item, payment: Item, basis: str) -> Iterator[Link]:
        if invoice.id not in self.paid:
            self.paid.add(invoice.id)
            yield _link(invoice, payment, basis, is_certain=True)

    def _cited(self, payment: Item) -> list[Item]:
        cited = [
            invoice
            for reference in sorted(_references_in(payment.text) & self.by_reference.keys())
            for invoice in self.by_reference[reference]
            if _fits(invoice, payment)
            and (_is_named(invoice, payment) or (_is_telling(reference) and payment.role != "receipt"))
        ]
        return sorted(cited, key=_day_number)

    def _candidates(self, payment: Item, cited: list[Item]) -> tuple[list[Item], str]:
        """The open invoices that the payment fits best, and what they agree in."""
        if cited:
            return self._open(cited, payment, LATEST_PAYMENT), "amount, reference"
        words = sorted(_words_of(payment) & self.by_first_word.keys())
        alike = [one for word in words for one in self._open(self.by_first_word[word], payment, LATEST_PAYMENT)]
        alike = sorted((one for one in alike if not _cites_another(one, payment)), key=_day_number)
        if named := [invoice for invoice in alike if _is_named(invoice, payment)]:
            return named, "amount, name"
        if alike or payment.role != "transaction":
            return alike, "amount, part of the name"
        is_round = payment.flow % 5 == 0  # as cash withdrawals and standing orders are
        unnamed = [] if is_round else self._open(self.dated, payment, USUAL)
        return [invoice for invoice in unnamed if not _cites_another(invoice, payment)], "amount"

    def _open(self, invoices: list[Item], payment: Item, days: int) -> list[Item]:
        day = _day_number(payment)
        start = bisect_left(invoices, day - days, key=_day_number)
        end = bisect_right(invoices, day - EARLIEST, key=_day_number)
        nearest = invoices[max(start, end - _MOST_RIVALS) : end]
        return [invoice for invoice in nearest if invoice.id not in self.paid and _fits(invoice, payment)]


def _the_sure_one(payment: Item, candidates: list[Item], basis: str) -> Item | None:
    if basis not in ("amount, reference", "amount, name") or not payment.is_reliable:
        return None
    day = _day_number(payment)
    if payment.role == "receipt":
        candidates = [one for one in candidates if abs(day - _day_number(one)) <= BOOKING_DELAY]
    elif len(candidates) > 1:
        candidates = [one for one in candidates if 0 <= day - (one.due_date or date.max).toordinal() <= BOOKING_DELAY]
    return candidates[0] if len(candidates) == 1 else None


def _link(invoice: Item, payment: Item, basis: str, *, is_certain: bool) -> Link:
    return Link(invoice.id, payment.id, payment.position, is_certain, basis, invoice.bucket)


def _day_number(item: Item) -> int:
    return item.day.toordinal() if item.day else 0


def _fits(invoice: Item, payment: Item) -> bool:
    if invoice.currency and payment.currency and invoice.currency != payment.currency:
        return False
    return not (invoice.day and payment.day) or (payment.day - invoice.day).days >= EARLIEST


def _references_in(text: str) -> set[str]:
    """Each run of numbers and words, since banks drop and add separators. Part of a number is no reference."""
    parts = _PART.findall(text)
    lengths = range(1, _MOST_PARTS_OF_A_REFERENCE + 1)
    plain = [plain_reference(part) or "" for part in parts]
    return {"".join(plain[start : start + length]) for start in range(len(plain)) for length in lengths}


def _is_telling(reference: str) -> bool:
    """ "17" and "2026" turn up anywhere."""
    return len(reference) >= SHORTEST_SURE_REFERENCE


def _cites_another(invoice: Item, payment: Item) -> bool:
    """Whether the payment has a number of the same pattern as the invoice's, which is then for a different one."""
    pattern = _DIGIT.sub("0", plain_reference(invoice.text) or "")
    patterns = (_DIGIT.sub("0", plain_reference(chunk) or "") for chunk in _CHUNK.findall(payment.text))
    return _is_telling(pattern) and pattern in patterns


def _is_named(invoice: Item, payment: Item) -> bool:
    if payment.role != "transaction":
        return payment.name is not None and payment.name == invoice.name
    words = _telling_words(invoice.name)
    return bool(words) and _words_of(payment).issuperset(words)


@lru_cache(maxsize=64)
def _words_of(payment: Item) -> frozenset[str]:
    return frozenset(plain_words(payment.name or payment.text))


@lru_cache(maxsize=4096)
def _telling_words(name: str | None) -> tuple[str, ...]:
    words = name_key(name or "").split()
    return tuple([word for word in words if word not in name_words("trades")] or words)
