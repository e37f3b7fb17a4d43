"""A Dask cluster behind the same executor interface as the local workers."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from resources.errors import ResourceError
from resources.workers import Worker, WorkerLostError

Result = TypeVar("Result")

CONNECT_SECONDS = 10
# Tasks beyond this many wait here instead of on the scheduler.
MOST_TASKS_IN_FLIGHT = 512

_thread = threading.local()


def _run_in_own_process(timeout: float, task: Callable[[], Result]) -> Result:
    """Runs on a Dask worker, which cannot stop a hung thread and whose threads could not share PDFium."""
    if not hasattr(_thread, "worker"):
        # A nanny marks its worker as a daemon, and a daemon may start no process.
        multiprocessing.current_process().daemon = False
        _thread.worker = Worker(warm_up=int)
    worker: Worker = _thread.worker
    return worker.run(timeout, task)


class ClusterWorkers(Executor):
    def __init__(self, address: str, timeout: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ResourceError("`dask_scheduler` is set, so install DocMind with its extra `dask`.") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise ResourceError(f"No Dask scheduler with a worker answers at {address}: {error}") from None
        self.count: int = sum(self._client.nthreads().values())
        self._timeout = timeout
        self._waiting = ThreadPoolExecutor(MOST_TASKS_IN_FLIGHT)

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        return self._waiting.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._waiting.shutdown(wait=wait and not cancel_futures, cancel_futures=cancel_futures)
        self._client.close()

    def _run(self, task: Callable[[], Result]) -> Result:
        from distributed import KilledWorker

        try:
            # As one opaque function, so that Dask does not search a document's data for things to compute.
            result: Result = self._client.submit(partial(_run_in_own_process, self._timeout, task), pure=False).result()
        except KilledWorker:
            raise WorkerLostError("crashed") from None
        return result
