"""Questions about money that moved go by the day of payment, as far as the archive knows those days."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from docmind_assets.answering.records.direction import PAYING, dates_the_payment
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import entry_ids
from docmind_assets.archive.payments import PaymentMatch, matches_of, statement_spans
from docmind_assets.archive.selection import DateRange, Selection
from docmind_assets.archive.tally import tally
from docmind_assets.model.registry import BOOKED_TYPES

_DAY_UNKNOWN = ("no_payment", "no_payment_date")
_MONTH_END = 26  # a month's last statement may be dated on its last working day


def dated_as_asked(archive: Archive, sentence: Sentence, selection: Selection, today: date) -> Selection:
    """People also say "pay" for what they were billed, so that stands in when the payments are not known."""
    if not _is_about_payments(sentence, selection):
        return selection
    if selection.is_outgoing:
        return _by_day_of_payment(selection)
    if not _has_payments(archive, selection) or _months_unknown(archive, selection, today):
        return selection
    wants_known_payments = selection.paid or sentence.said("by_bank")
    return _by_day_of_payment(selection) if wants_known_payments or _sees_all_paid(archive, selection) else selection


def months_of_unknown_income(archive: Archive, selection: Selection, today: date) -> list[str]:
    """Those that keep a question about money received from being answered: nothing stands in for it."""
    if not selection.is_outgoing or selection.date_field != "payment_date":
        return []
    return (
        _months_unknown(archive, selection, today) if selection.periods or not _has_payments(archive, selection) else []
    )


def doubtful_payments(archive: Archive, selection: Selection) -> list[PaymentMatch]:
    """Of open invoices, such as instalments. Each is given once, though it may be for several."""
    matches = matches_of(archive, entry_ids(archive, replace(selection, periods=(), paid=False)))
    doubtful = {
        (match.payment_id, match.position): match
        for match in matches
        if any(first <= (match.payment_date or date.min) <= last for first, last in selection.periods or [DateRange()])
    }
    return list(doubtful.values())


def _is_about_payments(sentence: Sentence, selection: Selection) -> bool:
    """ "What did I get paid in May?" and "What did I pay in May?", but not "What did I invoice?" """
    if selection.paid is False or selection.is_outgoing is None or selection.date_field != "issue_date":
        return False
    if selection.subtype or not set(selection.types or ()) <= set(BOOKED_TYPES) or sentence.said("modal"):
        return False
    if sentence.said("by_bank") and not selection.is_outgoing:
        return bool(selection.periods)
    if sentence.said("type:bill") and selection.periods:
        return dates_the_payment(sentence)
    if sentence.said("verb:bill", "verb:send", "verb:spend", "verb:cost"):
        return False
    if selection.is_outgoing:
        return sentence.said(*PAYING, "verb:receive")
    return bool(selection.periods) and sentence.said(*PAYING)


def _by_day_of_payment(selection: Selection) -> Selection:
    """With no condition on `paid`, so that the answer can name the invoices that have no payment."""
    return replace(selection, date_field="payment_date", paid=None)


def _has_payments(archive: Archive, selection: Selection) -> bool:
    """Without any, these bills are paid from an account whose statements the archive lacks."""
    return tally(archive, replace(_by_day_of_payment(selection), periods=(DateRange(),)), None, None, 1).count > 0


def _sees_all_paid(archive: Archive, selection: Selection) -> bool:
    """A correspondent whose bills fell due, and who is on no statement, is paid by card or from another account."""
    last_booked = max((last for _, last in statement_spans(archive)), default=date.min)
    due = tally(archive, replace(selection, due_before=last_booked), None, "correspondent", 1).counted
    paid = tally(archive, replace(selection, periods=(), paid=True), None, "correspondent", 1).counted
    return {part.key for part in due} <= {part.key for part in paid}


def _months_unknown(archive: Archive, selection: Selection, today: date) -> list[str]:
    """Those in which a selected invoice may have been paid, and which no bank statement covers."""
    periods = selection.periods or (DateRange(),)
    parts = tally(archive, replace(_by_day_of_payment(selection), periods=periods), None, None, 1).parts
    if not any(part.left_out in _DAY_UNKNOWN for part in parts):
        return []
    billed = tally(archive, replace(selection, date_field="issue_date", periods=(), paid=None), None, None, 1)
    start = min((part.first_day for part in billed.parts if part.first_day), default=today)
    months = sorted({month for first, last in periods for month in _months(max(first, start), min(last, today))})
    # The running month has no statement yet, which matters only when nothing else is asked about.
    wanted = [month for month in months if month < today.replace(day=1)] or months
    spans = statement_spans(archive)
    return [month.isoformat()[:7] for month in wanted if not _is_covered(month, spans)]


def _months(first: date, last: date) -> Iterator[date]:
    month = first.replace(day=1)
    while month <= last:
        yield month
        month = (month + timedelta(days=31)).replace(day=1)


def _is_covered(month: date, spans: Sequence[DateRange]) -> bool:
    return any(first.replace(day=1) <= month and month.replace(day=_MONTH_END) <= last for first, last in spans)
