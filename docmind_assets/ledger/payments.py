"""Works out which invoices are paid. The outcome does not depend on the order in which documents arrived."""

from collections.abc import Iterator
from itertools import groupby

from docmind_assets.archive import payments
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import Entry, get_entries, unpaid_ids
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import iter_records
from docmind_assets.ledger.matching import match_amount
from docmind_assets.ledger.money import with_usual_decimals
from docmind_assets.model.tables import Statement


def match_payments(archive: Archive) -> None:
    """Matches again only the amounts whose invoices or payments changed."""
    with archive.writing() as connection:
        if revisions := payments.stale_statements(archive):
            payments.store_statements(archive, _statements(archive, list(revisions)), revisions)
        if buckets := payments.changed_buckets(connection):
            by_amount = groupby(payments.items_in(connection, buckets), key=lambda item: item.flow)
            links = [link for _, items in by_amount for link in match_amount(list(items))]
            payments.store_links(connection, buckets, links)


def unpaid_invoices(archive: Archive, selection: DocumentFilter, limit: int | None = None) -> list[Entry]:
    """Those with no payment found, the first due first. `side` tells what the owner owes from what is owed to them."""
    with archive.reading():
        return [with_usual_decimals(entry) for entry in get_entries(archive, unpaid_ids(archive, selection, limit))]


def _statements(archive: Archive, ids: list[str]) -> Iterator[tuple[str, Statement]]:
    for record in iter_records(archive, ids):
        extraction = record.extraction
        if extraction and extraction.statement:
            yield record.id, extraction.statement
