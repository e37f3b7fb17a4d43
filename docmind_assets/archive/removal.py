"""Deletes documents' rows, and remembers that they are not wanted."""

from collections.abc import Sequence

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import duplicates_of
from docmind_assets.archive.progress import reopen, unsettle_names
from docmind_assets.archive.rows import delete_rows, fetch_column, replace_rows


def with_their_attachments(archive: Archive, ids: Sequence[str]) -> list[str]:
    """Adds the documents that arrived only as attachments of these."""
    query = """SELECT document_id FROM document_paths GROUP BY ALL
        HAVING bool_and(coalesce(list_contains(?, mail_id), false))"""
    with archive.reading() as connection:
        attached = set(fetch_column(connection, query, [list(ids)])) - set(ids)
    return with_their_attachments(archive, [*ids, *sorted(attached)]) if attached else list(ids)


def delete_documents(archive: Archive, ids: Sequence[str]) -> None:
    with archive.writing() as connection:
        unsettle_names(archive, ids)
        query = "SELECT document_id FROM replacements WHERE list_contains(?, replaced_by)"
        reopen(archive, "comparison", duplicates_of(archive, ids) + fetch_column(connection, query, [list(ids)]))
        tables = """SELECT table_name FROM duckdb_tables() SEMI JOIN (
            FROM duckdb_columns() WHERE column_name = 'document_id') USING (table_oid)"""
        for table in fetch_column(connection, tables):
            delete_rows(connection, table, "document_id", ids)
        delete_rows(connection, "replacements", "replaced_by", ids)
        delete_rows(connection, "duplicates", "duplicate_of", ids)
        delete_rows(connection, "document_paths", "mail_id", ids)
        connection.execute(
            "DELETE FROM overrides WHERE field = 'duplicate_of' AND list_contains(?, value)", [list(ids)]
        )
        replace_rows(connection, "removed", [{"content_id": one} for one in ids], key="content_id")


def unpurged_ids(archive: Archive) -> list[str]:
    with archive.reading() as connection:
        return fetch_column(connection, "SELECT content_id FROM removed WHERE NOT is_purged")


def mark_purged(archive: Archive, ids: Sequence[str]) -> None:
    with archive.writing() as connection:
        connection.execute("UPDATE removed SET is_purged = true WHERE list_contains(?, content_id)", [list(ids)])


def readmit(archive: Archive, ids: Sequence[str]) -> None:
    """Lets removed documents come back when their files are next seen."""
    with archive.writing() as connection:
        delete_rows(connection, "removed", "content_id", ids)
        forget_signatures(archive, ids)


def forget_signatures(archive: Archive, ids: Sequence[str]) -> None:
    """Has the next ingest read these documents' files again."""
    with archive.writing() as connection:
        query = "UPDATE sources SET signature = '' WHERE content_id IN (SELECT unnest(?::VARCHAR[]))"
        connection.execute(query, [list(ids)])
