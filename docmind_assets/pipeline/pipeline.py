"""Runs one step of the table over an archive, with the providers and workers that it was given and no others."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from docmind_assets.archive import progress
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.pipeline.across_runner import AcrossRunner
from docmind_assets.pipeline.document_runner import DocumentRunner
from docmind_assets.pipeline.lineage import upstream
from docmind_assets.pipeline.parse_runner import ParseRunner
from docmind_assets.pipeline.step import AcrossDocuments, EachDocument, Parsing, Step, StepReport, WholeArchive
from docmind_assets.pipeline.tasks import TaskQueue
from docmind_assets.pipeline.watcher import Watcher
from docmind_assets.pipeline.workers import Workers
from resources.llm.service import LlmService
from resources.ocr.mistral import MistralOcr

TASKS_QUEUED_FOR_EACH_WORKER = 3


@dataclass(frozen=True)
class Pipeline:
    archive: Archive
    llm: LlmService | None = None
    ocr: MistralOcr | None = None
    workers: Workers | None = None  # without any, the work is done in this process
    watcher: Watcher = field(default_factory=Watcher)

    def run(self, step: Step, scope: Scope, **options: Any) -> StepReport:
        """Does what is pending. `options` are the step's own, from its asset's run config."""
        archive = self.archive
        # Named documents are taken through the steps in order, so they need not wait for an ingest to get to them.
        waits_for = [one.name for one in upstream(step) if one.is_per_document and scope.ids is None]
        due = partial(progress.due_tickets, archive, step.name, scope, waits_for=waits_for)
        match step.work:
            case Parsing():
                deadline = time.monotonic() + (options.get("seconds") or math.inf)
                with self._queue(is_remote=False) as queue:
                    return ParseRunner(archive, step, queue, self.ocr, self.watcher).run(due, deadline)
            case EachDocument():
                runner = DocumentRunner(archive, step, self.llm, self.watcher)
                with self._queue(is_remote=runner.llm is not None) as queue:
                    return runner.run(queue, due)
            case AcrossDocuments():
                return AcrossRunner(archive, step, self.llm, self.watcher).run(scope, **options)
            case WholeArchive(function):
                return StepReport(outcomes=Counter(function(archive, self.llm, **options)))

    def usage(self) -> Counter[str]:
        """What the providers have been asked so far."""
        return Counter(self.llm.usage() if self.llm else {}) + Counter(self.ocr.usage() if self.ocr else {})

    @contextmanager
    def _queue(self, *, is_remote: bool) -> Iterator[TaskQueue]:
        """Work that waits for a provider is done on threads, since the keys stay in this process."""
        calls = self.archive.settings.llm.concurrency
        if (workers := self.workers) and not is_remote:
            extra = calls if self.ocr else 0
            yield TaskQueue(workers.start, lambda: workers.count * TASKS_QUEUED_FOR_EACH_WORKER + extra)
            return
        count = calls if is_remote else 1
        threads = ThreadPoolExecutor(count)
        try:
            yield TaskQueue(lambda: threads, lambda: 2 * count)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
