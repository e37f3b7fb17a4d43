"""Runs the steps over an archive. The assets, the edits and the web app all go through it."""

import gc
import math
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Self

from filelock import FileLock

from docmind_assets.answering import indexing
from docmind_assets.archive import progress
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.ledger.payments import match_payments
from docmind_assets.pipeline import comparison, parse_runner, stage_runner
from docmind_assets.pipeline.commits import OnProgress, StepReport
from docmind_assets.pipeline.correspondents import ask_about_close_names, settle_correspondents, settle_owner
from docmind_assets.pipeline.stages import CORRESPONDENT, STAGES, VALIDATION
from docmind_assets.pipeline.tasks import TaskQueue
from docmind_assets.providers import build_llm_service, build_ocr_service
from resources.llm.service import LlmService
from resources.workers import LocalWorkers, default_worker_count

PAYMENTS_STEP = "payment_matches"
PAYMENTS_VERSION = "1"
TASKS_QUEUED_FOR_EACH_WORKER = 3


def _load_stages() -> None:
    """A new worker has to import this module to run it, which it does while Dagster is still loading."""
    # The stages make many small objects and few cycles; collecting at Python's usual pace is wasted on them.
    gc.freeze()
    gc.set_threshold(50_000)


class Pipeline:
    def __init__(self, archive: Archive, llm: LlmService | None = None, workers: Executor | None = None) -> None:
        self.archive = archive
        self.llm = llm or build_llm_service(archive.settings)
        self._ocr = build_ocr_service(archive.settings)
        self.on_progress: OnProgress = lambda step, count: None
        self._open = ExitStack()
        self._workers = workers
        self._worker_count = archive.settings.workers or default_worker_count()

    def __enter__(self) -> Self:
        self._open.enter_context(self.archive.database.kept_open())
        return self

    def __exit__(self, *_: object) -> None:
        with self._open:
            for service in (self.llm, self._ocr):
                if service:
                    service.close()
            if self._workers:
                self._workers.shutdown(cancel_futures=True)
                self._workers = None

    def start_workers(self) -> Executor:
        settings = self.archive.settings
        if self._workers is None and settings.dask_scheduler:
            from resources.cluster import ClusterWorkers

            self._workers = cluster = ClusterWorkers(settings.dask_scheduler, settings.worker_timeout)
            self._worker_count = cluster.count
        elif self._workers is None:
            self._workers = LocalWorkers(self._worker_count, settings.worker_timeout, _load_stages)
        return self._workers

    def usage(self) -> Counter[str]:
        """What the providers have been asked so far."""
        return Counter(self.llm.usage() if self.llm else {}) + Counter(self._ocr.usage() if self._ocr else {})

    def due_by_month(self, scope: Scope) -> dict[datetime, int]:
        return progress.due_by_month(self.archive, self._fresh_stamps(), scope)

    def reopen_stale(self, scope: Scope) -> None:
        """Turns results of older versions or other settings into unfinished work."""
        with self.archive.writing():
            for step, fresh in self._fresh_stamps().items():
                tickets = progress.due_tickets(self.archive, step, fresh, scope)
                progress.reopen(self.archive, step, [ticket.document_id for ticket in tickets])

    def _fresh_stamps(self) -> dict[str, Collection[str]]:
        settings = self.archive.settings
        return {
            parse_runner.STEP: parse_runner.fresh_stamps(settings),
            **{name: stage_runner.fresh_stamps(stage, settings) for name, stage in STAGES.items()},
            comparison.STEP: [comparison.VERSION],
            PAYMENTS_STEP: [PAYMENTS_VERSION],
            "search_index": [indexing.VERSION],
        }

    def retry_provisional(self, scope: Scope, steps: Sequence[str] = (parse_runner.STEP, *STAGES)) -> None:
        """Reopens what was done without a provider that should have been asked."""
        with self.archive.reading():
            provisional = {step: progress.provisional_ids(self.archive, step, scope) for step in steps}
        for step, ids in provisional.items():
            progress.reopen(self.archive, step, ids)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps two ingests from doing the same work twice. Edits need not wait for it: revisions protect them."""
        with FileLock(self.archive.home / "pipeline.lock"):
            yield

    def parse(self, scope: Scope, seconds: float = math.inf) -> StepReport:
        runner = parse_runner.ParseRunner(self.archive, self._worker_queue(), self._ocr, self.on_progress)
        return runner.run(scope, time.monotonic() + seconds)

    def run_stage(self, name: str, scope: Scope, *, use_workers: bool = True) -> StepReport:
        """Runs the stage, and around it the steps that settle what depends on other documents."""
        stage = STAGES[name]
        if stage is CORRESPONDENT:
            settle_owner(self.archive)
        llm = self.llm if stage.can_ask_model else None
        runner = stage_runner.StageRunner(self.archive, stage, llm, self.on_progress)
        if use_workers and not llm:
            report = runner.run(self._worker_queue(), scope)
        else:
            report = self._run_on_threads(runner, scope, self.archive.settings.llm.concurrency if llm else 1)
        if stage is CORRESPONDENT:
            identities = settle_correspondents(self.archive)
            if self.llm:
                ask_about_close_names(self.archive, self.llm, identities)
            report.outcomes += Counter(f"names matched: {one.strategy}" for one in identities.values())
        if stage is VALIDATION:
            report.outcomes += Counter(duplicates=comparison.compare_records(self.archive, scope))
        return report

    def match_payments(self) -> None:
        with self.archive.writing():
            if tickets := progress.due_tickets(self.archive, PAYMENTS_STEP, [PAYMENTS_VERSION], Scope()):
                match_payments(self.archive)
                progress.mark_done(self.archive, PAYMENTS_STEP, PAYMENTS_VERSION, tickets)

    def rebuild_records(self, ids: Collection[str]) -> None:
        """The stages after parsing, at once and without Dagster: for an edit or an upload."""
        for name in STAGES:
            self.run_stage(name, Scope(ids=tuple(ids)), use_workers=False)

    @contextmanager
    def catching_up(self) -> Iterator[None]:
        """Afterwards, finishes every record that the block's changes reopened, but not a running ingest's."""
        with self.archive.database.kept_open():
            handled = progress.unfinished_ids(self.archive)
            yield
            while reopened := progress.unfinished_ids(self.archive) - handled:
                self.rebuild_records(reopened)
                handled |= reopened
            self.match_payments()
            indexing.update_index(self.archive)

    def _worker_queue(self) -> TaskQueue:
        calls = self.archive.settings.llm.concurrency if self._ocr else 0
        return TaskQueue(self.start_workers, lambda: self._worker_count * TASKS_QUEUED_FOR_EACH_WORKER + calls)

    @staticmethod
    def _run_on_threads(runner: stage_runner.StageRunner, scope: Scope, count: int) -> StepReport:
        threads = ThreadPoolExecutor(count)
        try:
            return runner.run(TaskQueue(lambda: threads, lambda: 2 * count), scope)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
