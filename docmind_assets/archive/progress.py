"""Which stage each document still needs, and the stored results of those that it has had."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, Self

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.rows import Row, delete_rows, fetch_column, insert_rows, replace_rows

# The columns of `progress`, each step after the ones that it reads.
STEPS = (
    "parsed_documents",
    "routed_types",
    "document_summaries",
    "extracted_fields",
    "resolved_correspondents",
    "tags",
    "validated_records",
    "comparison",
    "payment_matches",
    "search_index",
)
# Nothing reads these, so neither waits for the other.
LAST_STEPS = ("payment_matches", "search_index")
# These go stale when other documents change, so they are caught up whichever month is being run.
RECONCILED_STEPS = STEPS[STEPS.index("resolved_correspondents") :]
# Suffixes of a stamp.
FAILED = "!"
PROVISIONAL = "~"
_IS_NUMBERED = "number IN (SELECT unnest($numbers::BIGINT[]))"


@dataclass(frozen=True)
class Scope:
    """Which documents a run may work on."""

    ingested_from: datetime | None = None
    ingested_before: datetime | None = None
    selection: DocumentFilter | None = None
    ids: tuple[str, ...] | None = None
    only_unfinished: bool = False  # leave what an older version or other settings made

    @classmethod
    def of_month(cls, month: datetime, selection: DocumentFilter | None = None) -> Self:
        return cls(month, (month + timedelta(days=31)).replace(day=1), selection)

    def where(self) -> tuple[str, dict[str, Any]]:
        conditions = {
            "ingested_from": "ingested_at >= $ingested_from",
            "ingested_before": "ingested_at < $ingested_before",
            "scope_ids": "document_id IN (SELECT unnest($scope_ids::VARCHAR[]))",
        }
        given = dict(zip(conditions, (self.ingested_from, self.ingested_before, self.ids), strict=True))
        parameters: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        chosen = [conditions[name] for name in parameters]
        if self.selection:
            condition, filter_parameters = self.selection.where()
            chosen.append(f"document_id IN (SELECT id FROM all_documents WHERE {condition})")
            parameters |= filter_parameters
        return " AND ".join(chosen) or "true", parameters


@dataclass(frozen=True)
class Ticket:
    """A document as it was when work on it began."""

    document_id: str
    number: int
    revision: int
    size: int


@dataclass
class StepResult:
    ticket: Ticket
    stamp: str
    milliseconds: float = 0
    result: str | None = None
    rows: dict[str, Row] = field(default_factory=dict)  # by table


def _steps_after(step: str) -> tuple[str, ...]:
    return () if step in LAST_STEPS else STEPS[STEPS.index(step) + 1 :]


def _is_due(step: str, fresh_stamps: Collection[str], scope: Scope) -> tuple[str, dict[str, Any]]:
    in_scope, parameters = scope.where()
    unfinished = (
        f"{step} IS NULL" if step in RECONCILED_STEPS and scope.ids is None else f"{step} IS NULL AND {in_scope}"
    )
    outdated = f"NOT $only_unfinished AND NOT list_contains($fresh, {step}) AND {in_scope}"
    condition = f"({unfinished} OR {outdated})"
    if step == "comparison":
        # A quarantined document goes on from here too: it may have been an original, a payment or in the index.
        condition += f" AND (validated_records IS NOT NULL OR contains(concat({', '.join(STEPS)}), '{FAILED}'))"
    elif earlier := [other for other in STEPS if step in _steps_after(other)]:
        condition += f" AND NOT ends_with({earlier[-1]}, '{FAILED}')"
    return condition, parameters | {"fresh": list(fresh_stamps), "only_unfinished": scope.only_unfinished}


def due_tickets(
    archive: Archive, step: str, fresh_stamps: Collection[str], scope: Scope, limit: int = 2**31
) -> list[Ticket]:
    """Documents whose earlier steps are done and whose stamp for this step is not a fresh one, oldest first."""
    condition, parameters = _is_due(step, fresh_stamps, scope)
    query = (
        f"SELECT document_id, number, revision, size FROM progress WHERE {condition} ORDER BY number LIMIT {limit:d}"
    )
    with archive.reading() as connection:
        return [Ticket(*row) for row in connection.execute(query, parameters).fetchall()]


def due_by_month(archive: Archive, fresh_stamps: dict[str, Collection[str]], scope: Scope) -> dict[datetime, int]:
    """For each month of ingestion, how many documents need one of these steps."""
    selects = []
    parameters: dict[str, Any] = {}
    for step, stamps in fresh_stamps.items():
        condition, step_parameters = _is_due(step, stamps, scope)
        selects.append(f"({condition.replace('$fresh', f'${step}')})")
        parameters |= step_parameters | {step: step_parameters["fresh"]}
    del parameters["fresh"]
    query = f"""SELECT date_trunc('month', ingested_at), count(*) FROM progress
        WHERE {" OR ".join(selects)} GROUP BY ALL ORDER BY ALL"""
    with archive.reading() as connection:
        return dict(connection.execute(query, parameters).fetchall())


def scope_ids(archive: Archive, scope: Scope, condition: str = "true") -> list[str]:
    in_scope, parameters = scope.where()
    with archive.reading() as connection:
        return fetch_column(
            connection, f"SELECT document_id FROM progress WHERE {in_scope} AND {condition}", parameters
        )


def provisional_ids(archive: Archive, step: str, scope: Scope) -> list[str]:
    return scope_ids(archive, scope, f"ends_with({step}, '{PROVISIONAL}')")


def unfinished_ids(archive: Archive) -> set[str]:
    return set(scope_ids(archive, Scope(), "search_index IS NULL"))


def archive_state(archive: Archive) -> str:
    """Changes when any document does, and with the day, since "overdue" and "last month" do."""
    # Numbers are never used again and revisions only rise, so no two states have the same three figures.
    with archive.reading() as connection:
        figures = connection.execute("SELECT count(*), max(number), sum(revision) FROM progress").fetchone()
    return f"{date.today()} {figures}"


def load_results(archive: Archive, tickets: Sequence[Ticket], steps: Sequence[str]) -> list[tuple[Any, ...]]:
    """Each result's document, step, version, milliseconds and content, in the order of `steps`."""
    query = f"""SELECT document_id, stage, version, milliseconds, result FROM stage_results
        WHERE {_IS_NUMBERED} AND list_contains($steps, stage) ORDER BY list_position($steps, stage)"""
    parameters = {"numbers": [ticket.number for ticket in tickets], "steps": list(steps)}
    with archive.reading() as connection:
        return connection.execute(query, parameters).fetchall() if steps else []


def store_results(archive: Archive, step: str, version: str, results: Sequence[StepResult]) -> list[StepResult]:
    """Returns those stored: a document that was edited or removed meanwhile keeps its newer state."""
    with archive.writing() as connection:
        accepted = set()
        for stamp in {result.stamp for result in results}:
            accepted |= mark_done(archive, step, stamp, [one.ticket for one in results if one.stamp == stamp])
        stored = [result for result in results if result.ticket.document_id in accepted]
        replaced = {"step": step, "numbers": [result.ticket.number for result in stored]}
        connection.execute(f"DELETE FROM stage_results WHERE stage = $step AND {_IS_NUMBERED}", replaced)
        insert_rows(connection, "stage_results", [_result_row(step, version, one) for one in stored])
        for table in {table for result in stored for table in result.rows}:
            rows = [result.rows[table] for result in stored if table in result.rows]
            if table == "mentions":
                unsettle_names(archive, [row["document_id"] for row in rows], [row["name_key"] for row in rows])
            replace_rows(connection, table, rows)
        if failed := [result.ticket.document_id for result in stored if result.stamp.endswith(FAILED)]:
            unsettle_names(archive, failed)
            for table in ("mentions", "addressings"):
                delete_rows(connection, table, "document_id", failed)
    return stored


def _result_row(step: str, version: str, outcome: StepResult) -> Row:
    return {
        "number": outcome.ticket.number,
        "document_id": outcome.ticket.document_id,
        "stage": step,
        "version": version,
        "milliseconds": outcome.milliseconds,
        "result": outcome.result,
    }


def mark_done(archive: Archive, step: str, stamp: str, tickets: Sequence[Ticket]) -> set[str]:
    """Stamps the step and reopens those after it. Returns the ids whose ticket was still good."""
    reopened = "".join(f", {later} = NULL" for later in _steps_after(step))
    with archive.writing() as connection:
        query = f"SELECT number, revision FROM progress WHERE {_IS_NUMBERED}"
        revisions = dict(connection.execute(query, {"numbers": [ticket.number for ticket in tickets]}).fetchall())
        good = [ticket for ticket in tickets if revisions.get(ticket.number) == ticket.revision]
        connection.execute(
            f"UPDATE progress SET {step} = $stamp, revision = revision + 1 {reopened} WHERE {_IS_NUMBERED}",
            {"stamp": stamp, "numbers": [ticket.number for ticket in good]},
        )
    return {ticket.document_id for ticket in good}


def reopen(archive: Archive, step: str, ids: Sequence[str] | None = None) -> None:
    """Makes this step and those after it due again, for these documents or for all."""
    if ids is not None and not ids:
        return
    reopened = ", ".join(f"{later} = NULL" for later in (step, *_steps_after(step)))
    chosen = "true" if ids is None else "document_id IN (SELECT unnest(?))"
    with archive.writing() as connection:
        query = f"UPDATE progress SET {reopened}, revision = revision + 1 WHERE {chosen}"
        connection.execute(query, [] if ids is None else [list(ids)])


def unsettle_names(archive: Archive, ids: Sequence[str], new_keys: Sequence[str | None] = ()) -> None:
    """Notes that these documents' present names, and the new ones, need their correspondent settled again."""
    with archive.writing() as connection:
        connection.execute(
            """INSERT INTO unsettled_names SELECT DISTINCT name_key FROM (
                SELECT name_key FROM mentions WHERE document_id IN (SELECT unnest(?::VARCHAR[]))
                UNION ALL SELECT unnest(?::VARCHAR[])
            ) WHERE name_key IS NOT NULL""",
            [list(ids), list(new_keys)],
        )
