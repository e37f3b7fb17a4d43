"""What was done outside Dagster, kept until a run reports it. Importing Dagster would make each edit take seconds."""

from collections.abc import Collection
from datetime import datetime

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.archive.rows import fetch_column


def note_change(archive: Archive, cause: str, steps: Collection[str], ids: Collection[str]) -> None:
    in_scope, parameters = Scope(ids=tuple(ids)).where()
    query = f"""INSERT INTO unreported_changes SELECT unnest($steps::VARCHAR[]), month, $cause, count FROM (
        SELECT date_trunc('month', ingested_at) AS month, count(*) AS count FROM progress
        WHERE {in_scope} GROUP BY ALL)"""
    with archive.writing() as connection:
        connection.execute(query, parameters | {"steps": list(steps), "cause": cause})


def unreported_months(archive: Archive, steps: Collection[str]) -> list[datetime]:
    query = "SELECT DISTINCT month FROM unreported_changes WHERE list_contains(?, step)"
    with archive.reading() as connection:
        return fetch_column(connection, query, [list(steps)])


def take_unreported(archive: Archive, step: str, months: Scope) -> dict[str, int]:
    """How many documents each cause sent through this step in these months. Each change is returned once."""
    rows = "unreported_changes WHERE step = $1 AND month >= $2 AND month < $3"
    parameters = [step, months.ingested_from or datetime.min, months.ingested_before or datetime.max]
    with archive.writing() as connection:
        counts = connection.execute(
            f"SELECT cause, sum(document_count) FROM {rows} GROUP BY ALL", parameters
        ).fetchall()
        if counts:
            connection.execute(f"DELETE FROM {rows}", parameters)
    return dict(counts)
