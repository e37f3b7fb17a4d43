"""The currency of a document's amount: its own mark, then the marks around it, then the country."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from docmind_assets.extraction.candidates.arithmetic import AmountMention
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.model.values import FieldValue
from docmind_assets.text.currencies import PRINTED_MARKS, currencies_named, currencies_of

_TOKEN = re.compile(r"[A-Z]{0,3}\$|[^\W\d_]{2,7}|[^\w\s.,:()/-]")
_SWISS_THOUSANDS = re.compile(r"\d['’]\d{3}")
# Alone, a mark such as "CAD" or "RM" may be a drawing or a room; among these words it is money.
_OF_MONEY = frozenset(
    {
        "currency",
        "total",
        "grand",
        "amount",
        "subtotal",
        "balance",
        "due",
        "pay",
        "unit_price",
        "net",
        "cash",
        "tax",
        "account",
    }
)
# Of the countries that speak it, the commonest first.
_CURRENCIES_BY_LANGUAGE = {"de": ("EUR", "CHF"), "fr": ("EUR", "CHF", "CAD"), "nl": ("EUR",), "it": ("EUR", "CHF")}
_PRINTED, _BY_COUNTRY, _USUAL_MEANING, _UNPRINTED, _BY_LANGUAGE, _DOUBTFUL = 0.995, 0.98, 0.95, 0.94, 0.9, 0.6


class _Mark(NamedTuple):
    codes: tuple[str, ...]
    sheet: Sheet
    cell: Cell

    def value(self, code: str, confidence: float) -> FieldValue:
        evidence = self.sheet.evidence(self.cell, 0, len(self.cell.text))
        return FieldValue(value=code, confidence=confidence, evidence=evidence)


def find_currency(reading: Reading, amount: AmountMention | None) -> FieldValue | None:
    own = _own_mark(reading, amount) if amount else None
    if own and len(own.codes) == 1:
        return own.value(own.codes[0], _PRINTED)
    marks = list(_marks(reading))
    if not own and not marks:
        return _unprinted(reading, amount) if amount else None
    declared = None if own else next(filter(_is_declared, marks), None)
    if declared and len(declared.codes) == 1:
        return declared.value(declared.codes[0], _BY_COUNTRY)
    counts = Counter(mark.codes for mark in marks)
    mark = own or max(marks, key=lambda mark: counts[mark.codes])
    rivals = sum(count for codes, count in counts.items() if not set(codes) & set(mark.codes))
    if len(mark.codes) == 1:
        return mark.value(mark.codes[0], _BY_COUNTRY if counts[mark.codes] > 2 * rivals else _DOUBTFUL)
    named = Counter(other.codes[0] for other in marks if len(other.codes) == 1 and other.codes[0] in mark.codes)
    if named:
        return mark.value(named.most_common(1)[0][0], _BY_COUNTRY if len(named) == 1 else _DOUBTFUL)
    return _by_name(reading, mark) or _by_country(reading, mark)


def _own_mark(reading: Reading, amount: AmountMention) -> _Mark | None:
    """In the value, in its label as in "Total (USD)", or where the value is printed again; a code beats a symbol."""
    cells = [amount.cell, *(label.cell for label in amount.labels), *amount.sheet.beside(amount.cell)[1][:1]]
    marks = [_Mark(currencies_of(amount.found.mark), amount.sheet, amount.cell)] if amount.found.mark else []
    marks += [mark for cell in cells if not cell.amounts for mark in _loose_marks(amount.sheet, cell)]
    marks += [
        _Mark(currencies_of(other.found.mark), other.sheet, other.cell)
        for other in reading.amounts
        if other.value == amount.value and other.found.mark
    ]
    return min(
        (mark for mark in marks if mark.codes[0] in marks[0].codes), key=lambda mark: len(mark.codes), default=None
    )


def _marks(reading: Reading) -> Iterator[_Mark]:
    for sheet in reading.sheets:
        for cell in sheet.cells:
            attached = [_Mark(currencies_of(found.mark), sheet, cell) for found in cell.amounts if found.mark]
            yield from attached
            loose = [] if attached else _loose_marks(sheet, cell)
            if loose and (" " not in cell.text.strip(": ") or cell.concepts() & _OF_MONEY):
                yield from loose


def _is_declared(mark: _Mark) -> bool:
    """As in "Currency: GBP", but not the currency that the tax is accounted in."""
    concepts = mark.cell.concepts().union(*(cell.concepts() for cell in mark.sheet.beside(mark.cell)[0][:1]))
    return "currency" in concepts and "tax" not in concepts and not mark.cell.amounts


def _loose_marks(sheet: Sheet, cell: Cell) -> list[_Mark]:
    return [_Mark(currencies_of(token), sheet, cell) for token in _TOKEN.findall(cell.text) if token in PRINTED_MARKS]


def _by_name(reading: Reading, mark: _Mark) -> FieldValue | None:
    """Only a statement about the amounts counts: a currency's name may also be an item or an exchange rate."""
    for sheet in reading.sheets:
        for cell in sheet.cells if currencies_named(sheet.page.text) else ():
            codes = [code for code in currencies_named(cell.text) if code in mark.codes]
            if len(codes) == 1 and not cell.amounts and cell.concepts() & {"currency", "pay", "total"}:
                return _Mark(mark.codes, sheet, cell).value(codes[0], _BY_COUNTRY)
    return None


def _by_country(reading: Reading, mark: _Mark) -> FieldValue:
    """A symbol such as $ means the currency of the country that the document comes from."""
    ranked = [(country.currency, weight) for country, weight in reading.countries.most_common()]
    fitting = [(currency, weight) for currency, weight in ranked if currency in mark.codes]
    if fitting:
        is_clear = len(fitting) == 1 or fitting[0][1] >= 2 * fitting[1][1]
        return mark.value(fitting[0][0], _BY_COUNTRY if is_clear else _DOUBTFUL)
    if ranked and reading.routing.document_type == "receipt":  # tills print $ for any local money
        return mark.value(ranked[0][0], _UNPRINTED if ranked[0][1] > 1 else _DOUBTFUL)
    is_usual = mark.codes[0] in ("USD", "INR") and reading.routing.document_type != "receipt"
    return mark.value(mark.codes[0], _USUAL_MEANING if is_usual else _DOUBTFUL)


def _unprinted(reading: Reading, amount: AmountMention) -> FieldValue | None:
    weights: Counter[str] = Counter()
    for country, weight in reading.countries.items():
        weights[country.currency] += weight
    spoken = _CURRENCIES_BY_LANGUAGE.get(reading.routing.language or "", ())
    if spoken and weights and weights.keys().isdisjoint(spoken):  # a restaurant or a dish may be named after a place
        return FieldValue(value=spoken[0], confidence=_DOUBTFUL)
    if weights:
        currency, weight = weights.most_common(1)[0]
        return FieldValue(value=currency, confidence=_UNPRINTED if weight > 0.7 * weights.total() else _DOUBTFUL)
    is_swiss = _SWISS_THOUSANDS.search(amount.cell.text)
    usual = "CHF" if is_swiss else next(iter(spoken), None)
    return FieldValue(value=usual, confidence=_BY_LANGUAGE) if usual else None
