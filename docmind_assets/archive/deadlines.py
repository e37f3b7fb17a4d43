"""Dates to act by, and the dates of documents that come in a series."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import IS_UNPAID
from docmind_assets.archive.rows import insert_rows
from docmind_assets.model.terms import ContractTerms

Kind = Literal["payment", "expiry", "notice"]

_IS_CURRENT = "status = 'archived' AND superseded_by IS NULL AND duplicate_of IS NULL"


class DatedDocument(NamedTuple):
    date: date
    kind: Kind
    document_id: str


class StoredTerms(NamedTuple):
    document_id: str
    terms: ContractTerms
    expiry_date: date | None
    set_deadline: date | None  # the last day to give notice, when a person set it


class Series(NamedTuple):
    correspondent_name: str
    document_type: str
    dates: list[date]


def due_dates(archive: Archive, as_of: date, overdue_since: date) -> list[DatedDocument]:
    """A payment due before `overdue_since` is listed only if it is known to be unpaid."""
    query = f"""SELECT due_date, 'payment', id FROM entries WHERE {_IS_CURRENT} AND due_date IS NOT NULL AND CASE
        WHEN side IS NULL THEN due_date >= $as_of AND paid IS NOT true AND coalesce(amount > 0, true)
            AND document_type IN ('tax_document', 'insurance_document')
        ELSE {IS_UNPAID} AND (due_date >= $overdue_since OR NOT paid) END"""
    with archive.reading() as connection:
        rows = connection.execute(query, {"as_of": as_of, "overdue_since": overdue_since}).fetchall()
    return [DatedDocument(*row) for row in rows]


def stored_terms(archive: Archive, ids: Sequence[str] | None = None) -> list[StoredTerms]:
    """Of each document that has terms or an end, or of those given."""
    query = f"""
        SELECT id, terms, expiry_date, value::DATE FROM all_documents
        LEFT JOIN (FROM overrides WHERE field = 'notice_deadline') ON document_id = id
        LEFT JOIN (
            SELECT document_id AS id, record ->> '$.metadata.intelligence.extraction.terms' AS terms
            FROM records WHERE has_terms AND ($1::VARCHAR[] IS NULL OR list_contains($1, document_id))
        ) USING (id)
        WHERE {_IS_CURRENT} AND (has_terms OR expiry_date IS NOT NULL OR value IS NOT NULL)
            AND ($1 IS NULL OR list_contains($1, id))"""
    with archive.reading() as connection:
        rows = connection.execute(query, [ids and list(ids)]).fetchall()
    return [StoredTerms(one, ContractTerms.model_validate_json(terms or "{}"), *dates) for one, terms, *dates in rows]


def store_deadlines(archive: Archive, dated: Sequence[DatedDocument], as_of: date) -> None:
    with archive.writing() as connection:
        connection.execute("DELETE FROM deadlines")
        insert_rows(connection, "deadlines", [{**one._asdict(), "as_of": as_of} for one in dated])


def dated_series(archive: Archive, least_length: int, most_per_year: int) -> list[Series]:
    """The dates of each correspondent's bills, statements and payslips, in order."""
    query = f"""SELECT correspondent_name, mode(document_type ORDER BY document_type),
            list_sort(list(DISTINCT issue_date)) AS dates
        FROM all_documents
        WHERE {_IS_CURRENT} AND issue_date IS NOT NULL AND correspondent_name IS NOT NULL AND subtype IS NULL
            AND NOT is_outgoing AND document_type IN ('invoice', 'utility_bill', 'bank_statement', 'payslip')
        GROUP BY correspondent_name, replace(document_type, 'utility_bill', 'invoice')
        HAVING len(dates) BETWEEN $1 AND $2 * (1 + (max(issue_date) - min(issue_date)) / 365) ORDER BY 1, 2"""
    with archive.reading() as connection:
        return [Series(*row) for row in connection.execute(query, [least_length, most_per_year]).fetchall()]
