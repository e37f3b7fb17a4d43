"""Executors whose tasks may crash or hang without taking other tasks along."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

import psutil

Result = TypeVar("Result")

BYTES_PER_WORKER = 1 << 30
# All workers wait for the process that feeds them, so that one comes first when cores are short.
WORKER_NICENESS = 3


class WorkerLostError(Exception):
    """The process that ran a task crashed, or was stopped for taking too long."""


class WorkerTimeoutError(WorkerLostError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"took longer than {seconds:g} seconds")


def default_worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total) // BYTES_PER_WORKER - 1))


def _become_worker() -> None:
    # The parent decides what Ctrl-C means, and one core each leaves nothing for a library's own threads.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if sys.platform != "win32":
        os.nice(WORKER_NICENESS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A new process inherits this, which covers the moments before it can ignore Ctrl-C itself."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Worker:
    """One process, replaced when it is lost."""

    def __init__(self, warm_up: Callable[[], object]) -> None:
        self._warm_up = warm_up
        self._is_stopped = False
        self._start()

    def run(self, timeout: float, task: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        # A process that cannot even start is no task's fault, so that error is not caught.
        self._ready.result()
        try:
            return self._pool.submit(task, *args, **kwargs).result(timeout)
        except (BrokenProcessPool, TimeoutError) as error:
            self._kill()
            if not self._is_stopped:
                self._start()
            raise (
                WorkerTimeoutError(timeout) if isinstance(error, TimeoutError) else WorkerLostError("crashed")
            ) from None

    def stop(self) -> None:
        self._is_stopped = True
        self._kill()

    def _start(self) -> None:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _become_worker)
        with _interrupts_held_back():
            self._ready = self._pool.submit(self._warm_up)

    def _kill(self) -> None:
        # `kill_workers` does this from Python 3.14 on.
        for process in list((self._pool._processes or {}).values()):
            process.kill()
        self._pool.shutdown(cancel_futures=True)


class LocalWorkers(Executor):
    """A pool of one process for each worker: a shared pool breaks on one crash and cannot stop one hung task."""

    def __init__(self, count: int, timeout: float, warm_up: Callable[[], object], at_first: int = 1) -> None:
        """Past the first ones, a worker starts when a task finds all busy: starting one takes time from the rest."""
        self._count, self._timeout, self._warm_up = count, timeout, warm_up
        self._workers: list[Worker] = []
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._unfinished: set[Future[Any]] = set()
        self._threads = ThreadPoolExecutor(count)
        self._submitting = threading.Lock()
        self._grow(at_first)

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        with self._submitting:
            future = self._threads.submit(self._run, fn, *args, **kwargs)
            self._unfinished = {one for one in self._unfinished if not one.done()} | {future}
            self._grow(len(self._unfinished))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait=wait and not cancel_futures, cancel_futures=cancel_futures)
        with self._submitting:
            for worker in self._workers:
                worker.stop()

    def _grow(self, wanted: int) -> None:
        while len(self._workers) < min(wanted, self._count):
            self._workers.append(Worker(self._warm_up))
            self._idle.put(self._workers[-1])

    def _run(self, task: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        worker = self._idle.get()
        try:
            return worker.run(self._timeout, task, *args, **kwargs)
        finally:
            self._idle.put(worker)
