"""What can be said of a query's rows without showing what the documents hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class RowSummary:
    columns: dict[str, str]  # each with its type
    count: int
    count_by_month: dict[datetime, int]  # of ingestion; empty unless months were asked for
    digest: str  # of the rows in those months
    preview: list[tuple[Any, ...]]


def summarize_rows(archive: Archive, query: str, shown: Sequence[str], months: Scope | None) -> RowSummary:
    """`months` narrows the digest and the preview, if the rows have a `document_id`."""
    with archive.reading() as connection:
        columns = {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {query}").fetchall()}
        months = months if "document_id" in columns else None
        in_scope, parameters = (months or Scope()).where()
        source = f"({query}) AS one" + (" LEFT JOIN progress USING (document_id)" if months else "")
        month = f"CASE WHEN {in_scope} THEN date_trunc('month', ingested_at) END" if months else "NULL"
        totals = f"SELECT {month}, count(*), sum(hash(one)) FROM {source} GROUP BY 1"
        groups = connection.execute(totals, parameters).fetchall()
        preview = (
            f"SELECT {', '.join(f'one.{name}' for name in shown)} FROM {source} WHERE {in_scope} LIMIT {PREVIEW_ROWS}"
        )
        rows = connection.execute(preview, parameters).fetchall() if shown else []
    digest = sum(hashed for month, _, hashed in groups if month or not months) % 2**64
    by_month = {month: count for month, count, _ in groups if month}
    return RowSummary(columns, sum(count for _, count, _ in groups), by_month, f"{digest:016x}", rows)
