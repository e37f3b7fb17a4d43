"""The tables that a step fills beside its results, for the steps that span documents to read.

Each function is given the documents that were worked on, and a row for those that were readable.
"""

from collections.abc import Sequence

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.correspondents import unsettle_names
from docmind_assets.archive.rows import Row, delete_rows, insert_rows, replace_rows


def store_addressings(archive: Archive, ids: Sequence[str], rows: Sequence[Row]) -> None:
    with archive.writing() as connection:
        delete_rows(connection, "addressings", "document_id", ids)
        insert_rows(connection, "addressings", rows)


def store_mentions(archive: Archive, ids: Sequence[str], rows: Sequence[Row]) -> None:
    with archive.writing() as connection:
        unsettle_names(archive, ids, [row["name_key"] for row in rows])
        delete_rows(connection, "mentions", "document_id", ids)
        insert_rows(connection, "mentions", rows)


def store_records(archive: Archive, _ids: Sequence[str], rows: Sequence[Row]) -> None:
    """An unreadable document keeps its record, which says why it is in quarantine."""
    with archive.writing() as connection:
        replace_rows(connection, "records", rows)


def load_records(archive: Archive, ids: Sequence[str]) -> dict[str, str]:
    query = "SELECT document_id, record FROM records WHERE document_id IN (SELECT unnest(?::VARCHAR[]))"
    with archive.reading() as connection:
        return dict(connection.execute(query, [list(ids)]).fetchall())
