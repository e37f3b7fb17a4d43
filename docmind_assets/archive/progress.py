"""Which steps are pending for which documents. The steps and their order are the pipeline's to know."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Self

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.rows import fetch_column, replace_rows

IS_NUMBERED = "number IN (SELECT unnest($numbers::BIGINT[]))"


@dataclass(frozen=True)
class Scope:
    """Which documents a run may work on."""

    ingested_from: datetime | None = None
    ingested_before: datetime | None = None
    selection: DocumentFilter | None = None
    ids: tuple[str, ...] | None = None

    @classmethod
    def of_month(cls, month: datetime, selection: DocumentFilter | None = None) -> Self:
        return cls(month, (month + timedelta(days=31)).replace(day=1), selection)

    def where(self) -> tuple[str, dict[str, Any]]:
        """A condition on the table `progress`, and its named parameters."""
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


def reopen(archive: Archive, step: str, ids: Sequence[str] | None = None) -> None:
    """Makes this step pending, for these documents or for all. Once it has run, so are the steps that read it."""
    if ids is None:
        _enqueue(archive, [step], "true", {})
    elif ids:
        _enqueue(archive, [step], *Scope(ids=tuple(ids)).where())


def _enqueue(archive: Archive, steps: Sequence[str], condition: str, parameters: dict[str, Any]) -> None:
    with archive.writing() as connection:
        connection.execute(f"UPDATE progress SET revision = revision + 1 WHERE {condition}", parameters)
        if steps:
            query = f"INSERT INTO pending SELECT number, unnest($steps), revision FROM progress WHERE {condition}"
            connection.execute(query, parameters | {"steps": list(steps)})


def due_tickets(
    archive: Archive, step: str, scope: Scope, limit: int = 2**31, waits_for: Collection[str] = ()
) -> list[Ticket]:
    """The documents for which this step is pending and none of `waits_for` is, oldest first."""
    in_scope, parameters = scope.where()
    query = f"""SELECT document_id, number, revision, size FROM progress WHERE {in_scope} AND number IN (
            SELECT number FROM pending WHERE list_contains($steps, step) GROUP BY number HAVING bool_and(step = $step)
        ) ORDER BY number LIMIT {limit:d}"""
    with archive.reading() as connection:
        rows = connection.execute(query, parameters | {"step": step, "steps": [step, *waits_for]}).fetchall()
    return [Ticket(*row) for row in rows]


def still_good(archive: Archive, tickets: Sequence[Ticket]) -> set[Ticket]:
    """Leaves out the documents that were changed or removed since."""
    query = f"SELECT number, revision FROM progress WHERE {IS_NUMBERED}"
    with archive.reading() as connection:
        revisions = dict(connection.execute(query, {"numbers": [ticket.number for ticket in tickets]}).fetchall())
    return {ticket for ticket in tickets if revisions.get(ticket.number) == ticket.revision}


def mark_done(archive: Archive, step: str, tickets: Collection[Ticket], following: Sequence[str] = ()) -> None:
    """Makes `following` pending in its place. Where the step became due again after the ticket, it stays pending."""
    numbers = {"numbers": [ticket.number for ticket in tickets]}
    query = """DELETE FROM pending USING (SELECT unnest($numbers::BIGINT[]), unnest($revisions::INTEGER[])) done(n, r)
        WHERE step = $step AND number = n AND revision <= r"""
    with archive.writing() as connection:
        connection.execute(query, numbers | {"step": step, "revisions": [ticket.revision for ticket in tickets]})
        _enqueue(archive, following, IS_NUMBERED, numbers)


def pending_steps(archive: Archive, scope: Scope) -> dict[str, set[str]]:
    """For each step that is pending, the ids of its documents."""
    in_scope, parameters = scope.where()
    query = f"SELECT step, list(document_id) FROM pending JOIN progress USING (number) WHERE {in_scope} GROUP BY step"
    with archive.reading() as connection:
        return {step: set(ids) for step, ids in connection.execute(query, parameters).fetchall()}


def is_any_pending(archive: Archive, steps: Collection[str]) -> bool:
    with archive.reading() as connection:
        return bool(
            fetch_column(connection, "SELECT 1 FROM pending WHERE list_contains(?, step) LIMIT 1", [list(steps)])
        )


def unfinished_ids(archive: Archive, steps: Collection[str]) -> set[str]:
    query = "SELECT document_id FROM progress WHERE number IN (SELECT number FROM pending WHERE list_contains(?, step))"
    with archive.reading() as connection:
        return set(fetch_column(connection, query, [list(steps)]))


def unfinished_by_month(archive: Archive, steps: Collection[str]) -> dict[datetime, int]:
    """For each month of ingestion, for how many documents one of these steps is pending."""
    query = """SELECT date_trunc('month', ingested_at), count(*) FROM progress
        WHERE number IN (SELECT number FROM pending WHERE list_contains(?, step)) GROUP BY ALL ORDER BY ALL"""
    with archive.reading() as connection:
        return dict(connection.execute(query, [list(steps)]).fetchall())


def scope_ids(archive: Archive, scope: Scope) -> list[str]:
    in_scope, parameters = scope.where()
    with archive.reading() as connection:
        return fetch_column(connection, f"SELECT document_id FROM progress WHERE {in_scope}", parameters)


def known_steps(archive: Archive) -> dict[str, str]:
    """Each with the stamp that `begin_anew` was last given."""
    with archive.reading() as connection:
        return dict(connection.execute("SELECT step, stamp FROM steps").fetchall())


def begin_anew(archive: Archive, step: str, stamp: str) -> None:
    """Makes the step pending for every document."""
    with archive.writing() as connection:
        replace_rows(connection, "steps", [{"step": step, "stamp": stamp}], key="step")
        reopen(archive, step)


def archive_state(archive: Archive) -> str:
    """Changes when any document does, and with the day, since "overdue" and "last month" do."""
    # Numbers are never used again and revisions only rise, so no two states have the same three figures.
    with archive.reading() as connection:
        figures = connection.execute("SELECT count(*), max(number), sum(revision) FROM progress").fetchone()
    return f"{date.today()} {figures}"
