"""Values that people set, and the log of their changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.rows import fetch_column, fetch_rows, insert_rows
from docmind_assets.archive.sources import now

Overrides = dict[str, str | None]
Action = Literal["set", "unset", "undo"]


@dataclass(frozen=True)
class Edit:
    document_id: str
    position: int
    edited_at: datetime
    field: str
    action: Action
    old_value: str | None
    new_value: str | None
    was_overridden: bool  # whether a person had set `old_value` too
    is_undone: bool


def load_overrides(archive: Archive, ids: Sequence[str]) -> dict[str, Overrides]:
    overrides: dict[str, Overrides] = defaultdict(dict)
    query = "FROM overrides WHERE document_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY field"
    with archive.reading() as connection:
        for document_id, field, value in connection.execute(query, [list(ids)]).fetchall():
            overrides[document_id][field] = value
    return overrides


def history(archive: Archive, document_id: str) -> list[Edit]:
    with archive.reading() as connection:
        rows = fetch_rows(connection, "FROM edits WHERE document_id = ? ORDER BY position", [document_id])
    return [Edit(**row) for row in rows]


def drop_override(archive: Archive, document_id: str, field: str) -> None:
    with archive.writing() as connection:
        connection.execute("DELETE FROM overrides WHERE document_id = ? AND field = ?", [document_id, field])


def store_override(archive: Archive, document_id: str, field: str, value: str | None) -> None:
    with archive.writing() as connection:
        drop_override(archive, document_id, field)
        connection.execute("INSERT INTO overrides VALUES (?, ?, ?)", [document_id, field, value])


def log_edit(
    archive: Archive, document_id: str, field: str, action: Action, old_value: str | None, new_value: str | None
) -> None:
    """Call it before the override changes."""
    with archive.writing() as connection:
        [count] = fetch_column(connection, "SELECT count(*) FROM edits WHERE document_id = ?", [document_id])
        overrides = load_overrides(archive, [document_id])[document_id]
        was_overridden = field in overrides
        old_value = overrides.get(field, old_value)
        edit = Edit(document_id, count + 1, now(), field, action, old_value, new_value, was_overridden, False)
        insert_rows(connection, "edits", [vars(edit)])


def mark_undone(archive: Archive, edit: Edit) -> None:
    with archive.writing() as connection:
        query = "UPDATE edits SET is_undone = true WHERE document_id = ? AND position = ?"
        connection.execute(query, [edit.document_id, edit.position])
