"""Collects a step's results and commits them in batches, so that an interruption loses seconds of work."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import FAILED, StepResult, Ticket, store_results
from docmind_assets.archive.projections import record_row
from docmind_assets.archive.sources import Arrival, register
from docmind_assets.model.record import Record

BATCH_RESULTS = 500
BATCH_SECONDS = 3

OnProgress = Callable[[str, int], None]


@dataclass
class StepReport:
    """Counts and timings only: it goes to Dagster's storage, which must hold no content."""

    document_count: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    worker_seconds: float = 0


class Commits:
    def __init__(self, archive: Archive, step: str, version: str, on_progress: OnProgress) -> None:
        self.report = StepReport()
        self.attachments: list[Arrival] = []  # committed together with their mail's result
        self._archive, self._step, self._version, self._on_progress = archive, step, version, on_progress
        self._results: list[StepResult] = []
        self._committed_at = time.monotonic()

    def add(self, result: StepResult, outcome: str) -> None:
        self._results.append(result)
        self.report.document_count += 1
        self.report.outcomes[outcome] += 1
        self.report.worker_seconds += result.milliseconds / 1000
        self._on_progress(self._step, 1)
        if len(self._results) >= BATCH_RESULTS or time.monotonic() - self._committed_at > BATCH_SECONDS:
            self.commit()

    def quarantine(self, ticket: Ticket, stamp: str, cause: str) -> None:
        row = record_row(Record(id=ticket.document_id, status="quarantined", error=cause))
        self.add(StepResult(ticket, stamp + FAILED, rows={"records": row}), "quarantined")

    def commit(self) -> None:
        if self._results:
            with self._archive.writing():
                stored = store_results(self._archive, self._step, self._version, self._results)
                mails = {result.ticket.document_id for result in stored}
                register(self._archive, [arrival for arrival in self.attachments if arrival.mail_id in mails])
        self._results, self.attachments = [], []
        self._committed_at = time.monotonic()
