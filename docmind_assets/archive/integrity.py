"""What must hold between the tables."""

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.rows import fetch_column

# Each query lists the documents for which the statement is true, which it never should be.
FAULTS = {
    "finished without a record": """SELECT document_id FROM progress ANTI JOIN records USING (document_id)
        ANTI JOIN pending USING (number)""",
    "a record that no step made": """SELECT document_id FROM records ANTI JOIN progress USING (document_id)
        WHERE status = 'archived'""",
    "no path": "SELECT document_id FROM progress ANTI JOIN document_paths USING (document_id)",
    "a duplicate of a missing document": """SELECT duplicates.document_id FROM duplicates
        ANTI JOIN records ON records.document_id = duplicate_of""",
    "removed but still stored": "SELECT document_id FROM records JOIN removed ON document_id = content_id",
}


def broken_invariants(archive: Archive) -> dict[str, list[str]]:
    with archive.reading() as connection:
        return {fault: ids for fault, query in FAULTS.items() if (ids := fetch_column(connection, query))}
