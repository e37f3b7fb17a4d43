"""Payments due, expiries and the last days to give notice."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.deadlines import DatedDocument, Kind, StoredTerms, due_dates, store_deadlines, stored_terms
from docmind_assets.archive.entries import Entry, get_entries
from docmind_assets.ledger.money import money_text, with_usual_decimals
from docmind_assets.model.values import Evidence
from docmind_assets.text.periods import notice_deadline

# Without bank statements every old invoice looks unpaid, and would bury the dates that matter.
OVERDUE_DAYS = 90


@dataclass(frozen=True)
class Deadline:
    date: date
    kind: Kind
    entry: Entry
    is_overdue: bool
    clause: Evidence | None  # the notice clause

    @property
    def summary(self) -> str:
        entry = self.entry
        subject = " ".join(filter(None, (entry.correspondent_name, entry.reference_number))) or entry.file_name
        if self.kind != "payment":
            return f"{'Last day to give notice' if self.kind == 'notice' else 'Term ends'}: {subject}"
        amount = "" if entry.amount is None else f", {money_text(entry.amount, entry.currency)}"
        return f"{'Payment expected' if entry.side == 'income' else 'Payment due'}: {subject}{amount}"


def find_deadlines(archive: Archive, as_of: date, *, next_only: int | None = None) -> list[Deadline]:
    """In the order of their dates, starting with the payments that are overdue. `next_only` leaves those out."""
    with archive.reading():
        contracts = {one.document_id: one for one in stored_terms(archive)}
        dated = _dates(archive, list(contracts.values()), as_of)
        if next_only:
            dated = [one for one in dated if one.date >= as_of][:next_only]
        entries = {one.id: with_usual_decimals(one) for one in get_entries(archive, [one.document_id for one in dated])}
    return [
        Deadline(day, kind, entries[one], day < as_of, notice_clause(contracts[one]) if kind == "notice" else None)
        for day, kind, one in dated
    ]


def record_deadlines(archive: Archive, as_of: date) -> list[DatedDocument]:
    """Fills the table `deadlines`."""
    with archive.writing():
        dated = _dates(archive, stored_terms(archive), as_of)
        store_deadlines(archive, dated, as_of)
    return dated


def last_day_for_notice(contract: StoredTerms, as_of: date) -> date | None:
    return contract.set_deadline or notice_deadline(contract.terms, contract.expiry_date, as_of)


def notice_clause(contract: StoredTerms) -> Evidence | None:
    return contract.terms.notice.evidence if contract.terms.notice else None


def _dates(archive: Archive, contracts: list[StoredTerms], as_of: date) -> list[DatedDocument]:
    overdue_since = max(as_of, date.min + timedelta(days=OVERDUE_DAYS)) - timedelta(days=OVERDUE_DAYS)
    ahead = [one for contract in contracts for one in _contract_dates(contract, as_of) if one.date >= as_of]
    return sorted(due_dates(archive, as_of, overdue_since) + ahead)


def _contract_dates(contract: StoredTerms, as_of: date) -> Iterator[DatedDocument]:
    if contract.expiry_date:
        yield DatedDocument(contract.expiry_date, "expiry", contract.document_id)
    if day := last_day_for_notice(contract, as_of):
        yield DatedDocument(day, "notice", contract.document_id)
