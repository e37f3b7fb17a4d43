"""Due dates that are not printed in full."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from docmind_assets.extraction.candidates.dates import DateMention
from docmind_assets.extraction.candidates.labels import Concepts
from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.extraction.candidates.surroundings import find_labels
from docmind_assets.extraction.families.calendar_terms import find_calendar_term
from docmind_assets.extraction.families.immediate_terms import find_immediate_terms
from docmind_assets.model.registry import BILL_TYPES
from docmind_assets.model.results import Extraction
from docmind_assets.model.terms import Period
from docmind_assets.model.values import Evidence, FieldValue
from docmind_assets.text.dates import find_days_ahead
from docmind_assets.text.periods import find_periods, last_day

_NET_DAYS = re.compile(r"\b(?:(?:net|netto|n/)[ -]?|(?<=terms: )n|(?<=\d, )n)(\d{1,3})(?![\w%/]|[.,]\d| ?[%€$£])")
_USUAL_NET_DAYS = frozenset({5, 7, 8, 10, 14, 15, 20, 21, 25, 28, 30, 45, 60, 75, 90, 120})
_CLAUSE_END = re.compile(r"[,;] |\. (?=[^\W\d])|(?<=[a-z]{4})\. (?=\d+ ?%)| o(?:de)?r ")
_OF_PAYMENT = frozenset({"pay", "due", "terms", "net", "debit", "paid", "invoice"})
_OF_SOMETHING_ELSE = frozenset({"early_discount", "discount", "credit", "dispute", "previous"})
_OF_LATENESS = frozenset({"surcharge", "overdue"})
_DAYS_IN = {"day": 1, "week": 7, "month": 30}
_LONGEST_TERM, _LONGEST_USUAL_TERM = 180, 62
_NO_DEADLINE = frozenset({"early_discount", "dispute", "next", "expiry", "period", "delivery"})
_PLAIN_TERMS, _MONTH_END_TERMS = 0.97, 0.6  # firms count "30 days end of month" in different ways
_YEAR_ASSUMED = 0.95
_LEAST_AFTER_DISCOUNT = Decimal("0.9")


class _Term(NamedTuple):
    period: Period
    confidence: float
    evidence: Evidence
    concepts: Concepts


def implied_due_date(reading: Reading, extraction: Extraction) -> FieldValue | None:
    issued = extraction.fields.get("issue_date")
    if issued is None:
        return None
    return (
        _without_year(reading, issued)
        or _from_terms(reading, issued)
        or _from_calendar(reading, issued)
        or _at_once(reading, extraction)
    )


def add_stated_term(reading: Reading, extraction: Extraction) -> None:
    """For a demand that is no bill. Its other periods are for appeals and claims, so only "pay within" counts."""
    issued, amount = extraction.fields.get("issue_date"), extraction.fields.get("amount")
    if not issued or not amount or amount.value.startswith("-") or "due_date" in extraction.fields:
        return
    for term in (term for sheet in reading.sheets[:1] for term in _terms(sheet)):
        if term.concepts >= {"within", "pay"} and term.period.unit == "day" and "case" not in term.concepts:
            extraction.fields["due_date"] = _after_term(issued, term)
            return


def replace_passed_deadline(reading: Reading, extraction: Extraction) -> None:
    """The terms beat a printed day that only ends a discount, or that a reminder says has been missed."""
    issued, due = extraction.fields.get("issue_date"), extraction.fields.get("due_date")
    printed = reading.ranking("due_date").winner
    if not (issued and due and printed) or due.provenance != "rules":
        return
    is_missed = reading.routing.subtype == "reminder" and due.value < issued.value
    if is_missed or _offers_less(printed.cell, extraction):
        later = _from_terms(reading, issued)
        if later and later.value > due.value:
            extraction.fields["due_date"] = later


def _offers_less(cell: Cell, extraction: Extraction) -> bool:
    """As in "Pay $98.00 if paid by 12 June", on a bill of $100.00."""
    amount = extraction.fields.get("amount")
    total = Decimal(amount.value) if amount else Decimal(0)
    is_less = any(total * _LEAST_AFTER_DISCOUNT <= found.value < total for found in cell.amounts)
    return is_less and not cell.concepts().isdisjoint({"unless", "discount"})


def unexplained_deadline(reading: Reading, extraction: Extraction) -> DateMention | None:
    """A day soon after an unpaid bill's own, which may be its due date in words that the vocabulary lacks."""
    issued, amount = extraction.fields.get("issue_date"), extraction.fields.get("amount")
    is_open = amount and not amount.value.startswith("-") and not extraction.is_marked_paid
    if not issued or not is_open or reading.routing.document_type not in BILL_TYPES:
        return None
    for mention in reading.dates:
        days = (date.fromisoformat(mention.value) - date.fromisoformat(issued.value)).days
        if 0 < days <= _LONGEST_USUAL_TERM and mention.role not in ("period", "period_end"):
            concepts = (mention.labels[0].cell if mention.labels else mention.cell).concepts()
            is_unlabelled = mention.role is None and mention.sheet is reading.sheets[0]
            if (is_unlabelled or "until" in concepts) and not concepts & _NO_DEADLINE:
                return mention
    return None


def _without_year(reading: Reading, issued: FieldValue) -> FieldValue | None:
    """From "Amount due Jan 9" or "zahlbar bis 14.02."."""
    earliest = date.fromisoformat(issued.value)
    for sheet in reading.sheets_of_the_bill:
        for cell in (cell for cell in sheet.cells if cell.has_digit and not cell.dates):
            for found in find_days_ahead(cell.text, earliest):
                labels = find_labels(sheet, cell, found, "date")
                if labels and labels[0].role == "due_date" and (found.value - earliest).days <= _LONGEST_TERM:
                    confidence = round(issued.confidence * _YEAR_ASSUMED, 3)
                    evidence = sheet.evidence(cell, found.start, found.end)
                    return FieldValue(value=found.value.isoformat(), confidence=confidence, evidence=evidence)
    return None


def _from_terms(reading: Reading, issued: FieldValue) -> FieldValue | None:
    """From "net 30" or "zahlbar innerhalb von 14 Tagen"."""
    terms = (term for sheet in reading.sheets_of_the_bill for term in _terms(sheet))
    term = next(terms, None)
    return _after_term(issued, term) if term else None


def _after_term(issued: FieldValue, term: _Term) -> FieldValue:
    return _counted_from(
        issued, lambda day: last_day(day + timedelta(days=1), term.period), term.confidence, term.evidence
    )


def _from_calendar(reading: Reading, issued: FieldValue) -> FieldValue | None:
    term = next(filter(None, map(find_calendar_term, reading.sheets_of_the_bill)), None)
    return _counted_from(issued, term.due, _PLAIN_TERMS, term.evidence) if term else None


def _counted_from(
    issued: FieldValue, count: Callable[[date], date], confidence: float, evidence: Evidence
) -> FieldValue:
    def due(day: str) -> str:
        return count(date.fromisoformat(day)).isoformat()

    return FieldValue(
        value=due(issued.value),
        confidence=round(issued.confidence * confidence, 3),
        evidence=evidence,
        by_day_order={order: due(day) for order, day in issued.by_day_order.items()} if issued.by_day_order else None,
    )


def _at_once(reading: Reading, extraction: Extraction) -> FieldValue | None:
    """From "due on receipt", unless the bill names a later day too. What a reminder demands fell due before it."""
    evidence = next(filter(None, map(find_immediate_terms, reading.sheets_of_the_bill)), None)
    if not evidence or reading.routing.subtype == "reminder" or unexplained_deadline(reading, extraction):
        return None
    issued = extraction.fields["issue_date"]
    confidence = round(issued.confidence * _PLAIN_TERMS, 3)
    return FieldValue(value=issued.value, confidence=confidence, evidence=evidence, by_day_order=issued.by_day_order)


def _terms(sheet: Sheet) -> Iterator[_Term]:
    for cell in sheet.cells:
        for start, end, period in _periods(cell):
            concepts = _clause_concepts(sheet, cell, start, end)
            if _is_payment_term(period, concepts):
                evidence = sheet.evidence(cell, start, end)
                yield _Term(
                    period, _MONTH_END_TERMS if "end_of_month" in concepts else _PLAIN_TERMS, evidence, concepts
                )


def _is_payment_term(period: Period, concepts: Concepts) -> bool:
    """A deadline ("within") makes a term of a month, and of a clause that speaks of fees as well."""
    is_deadline = "within" in concepts and not concepts.isdisjoint({"pay", "due"})
    if period.count * _DAYS_IN[period.unit] > _LONGEST_TERM or concepts & _OF_SOMETHING_ELSE:
        return False
    return is_deadline or (period.unit != "month" and bool(concepts & _OF_PAYMENT) and not concepts & _OF_LATENESS)


def _periods(cell: Cell) -> Iterator[tuple[int, int, Period]]:
    lowered = cell.text.lower()
    if (
        cell.text.isalpha()
        or len(lowered) != len(cell.text)
        or not cell.concepts() & {"net", "days", "within", "terms"}
    ):
        return
    for match in _NET_DAYS.finditer(lowered):
        if int(match[1]) in _USUAL_NET_DAYS:
            yield match.start(), match.end(), Period(count=int(match[1]), unit="day")
    for start, end, period in find_periods(lowered, 0, len(lowered)):
        if period.unit in _DAYS_IN:
            yield start, end, period


def _clause_concepts(sheet: Sheet, cell: Cell, start: int, end: int) -> Concepts:
    """Those of the clause around the span and, if it says nothing of payment, of what leads up to it."""
    if _NET_DAYS.fullmatch(cell.text[start:end].lower()):
        return frozenset({"net"}) | (cell.concepts(end) & {"end_of_month"})
    first = max((match.end() for match in _CLAUSE_END.finditer(cell.text, 0, start)), default=0)
    last = _CLAUSE_END.search(cell.text, end)
    concepts = cell.concepts(first, last.start() if last else None)
    if concepts & _OF_PAYMENT or first:
        return concepts
    left, right = sheet.beside(cell)
    if any(other.amounts for other in right):  # an item, such as "3 days" of work
        return frozenset()
    leads = (*left[:1], sheet.above(cell, cell.line.box[0], cell.line.box[2]))
    return concepts.union(
        *(lead.concepts() for lead in leads if lead and not lead.amounts and not lead.dates and lead.text[-1] != ".")
    )
