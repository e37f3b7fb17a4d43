"""The processes that parse documents and apply the rules: on this machine, or on a Dask cluster."""

import gc
import threading
from concurrent.futures import Executor
from importlib import import_module

from resources.workers import LocalWorkers, default_worker_count


def _warm_up() -> None:
    """A new worker does this while Dagster is still loading."""
    import_module("docmind_assets.pipeline.pipeline")
    # The steps make many small objects and few cycles; collecting at Python's usual pace is wasted on them.
    gc.freeze()
    gc.set_threshold(50_000)


class Workers:
    """They start when first needed."""

    def __init__(self, count: int | None, timeout: float, dask_scheduler: str | None) -> None:
        self.count = count or default_worker_count()
        self._timeout, self.dask_scheduler = timeout, dask_scheduler
        self._executor: Executor | None = None
        self._starting = threading.Lock()

    def start(self, document_count: int = 1) -> Executor:
        with self._starting:
            if self._executor is None and self.dask_scheduler:
                from resources.cluster import ClusterWorkers

                self._executor = cluster = ClusterWorkers(self.dask_scheduler, self._timeout)
                self.count = cluster.count
            elif self._executor is None:
                self._executor = LocalWorkers(self.count, self._timeout, _warm_up, document_count)
            return self._executor

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(cancel_futures=True)
