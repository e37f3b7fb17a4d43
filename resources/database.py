"""One DuckDB file, shared between processes.

DuckDB lets either one writer or many readers open a file, and fails instead of waiting. So everyone opens it for
one short piece of work, in turn.
"""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from resources.errors import ResourceError

Connection = duckdb.DuckDBPyConnection

POLL_SECONDS = 0.002
WATCH_SECONDS = 0.04
IDLE_SECONDS = 5  # longer than an ingest takes between two commits: closing makes DuckDB write a checkpoint
# DuckDB fills whatever memory it is allowed with cached blocks, by default 80% of the machine's, and fails a query that
# needs more. So a piece of work may take plenty, and little is kept in between. Each thread needs its own share.
LEAST_WORKING_BYTES = 1_000_000_000
WORKING_SHARE_OF_FILE = 0.2
KEPT_BYTES = 100_000_000
MOST_THREADS = 4
# A checkpoint fills the cache with whole tables, so we make our own, with less memory, before DuckDB would.
CHECKPOINT_BYTES = 200_000_000
LONGEST_LOG_BYTES = 16_000_000
# It would otherwise download extensions, and read Python variables as tables.
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "checkpoint_threshold": "1GB",
}
_STORAGE_ERRORS = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException, duckdb.OutOfMemoryException)


class StorageError(ResourceError):
    """The file cannot be used; the message says why."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Whoever waits for the file holds the gate, so a busy process can neither overtake them nor overlook them.
        self._gate, self._lock = (FileLock(path.with_suffix(name), thread_local=False) for name in (".gate", ".lock"))
        self._mutex = threading.RLock()
        self._connection: Connection | None = None
        self._is_writable = False
        self._has_wide_rows = False
        self._depth = 0
        self._holder: int | None = None
        self._keepers = 0
        self._used_at = 0.0

    @property
    def is_in_block(self) -> bool:
        """Whether this thread is inside a `reading` or `writing` block, where an error undoes all of that block."""
        return bool(self._depth) and self._holder == threading.get_ident()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Inside another `reading` or `writing` block, this is that block's connection."""
        with self._turn(), self._connected(writable=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, committed when the outermost block ends without an error."""
        with self._turn(), self._connected(writable=True) as connection:
            if self._depth > 1:
                yield connection
                return
            connection.begin()
            yield connection
            connection.commit()

    def select(self, query: str, parameters: object = None) -> list[tuple[Any, ...]]:
        """Runs one query that someone else wrote, and lets it change nothing."""
        with self.reading() as connection:
            if [statement.type for statement in connection.extract_statements(query)] != [duckdb.StatementType.SELECT]:
                raise StorageError("The archive is read-only here: give one SELECT statement.")
            # A connection of its own, since this one may be open for writing.
            with connection.cursor() as reader:
                reader.execute("BEGIN TRANSACTION READ ONLY")
                return reader.execute(query, parameters).fetchall()

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Saves opening the file for each piece of work. It is still given up when idle, or when another waits."""
        ended = threading.Event()
        watcher = threading.Thread(target=self._yield_to_others, args=[ended], daemon=True)
        with self._mutex:
            self._keepers += 1
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            with self._mutex:
                self._keepers -= 1
                if not (self._depth or self._keepers):
                    self._checkpoint(log_bytes=0)
                    self._release()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The file is closed, and nobody opens it."""
        with self._turn():
            self._disconnect()
            yield

    def copy_to(self, target: Path) -> None:
        """A consistent copy that holds live rows only."""
        for leftover in (target, target.with_name(f"{target.name}.wal")):
            leftover.unlink(missing_ok=True)
        quoted_target = str(target).replace("'", "''")
        with self._turn(), self._connected(writable=True) as connection:
            connection.execute("CHECKPOINT")
            connection.execute(f"ATTACH '{quoted_target}' AS fresh")
            connection.execute(f'COPY FROM DATABASE "{self.path.stem}" TO fresh')
            connection.execute("CHECKPOINT fresh; DETACH fresh")

    def compact(self) -> None:
        """Rewrites the file, because deleted rows stay readable in its free blocks."""
        fresh = self.path.with_suffix(".compacting")
        with self.locked():
            try:
                self.copy_to(fresh)
                self._disconnect()
                fresh.replace(self.path)
            finally:
                fresh.unlink(missing_ok=True)
            # Rows that a killed process had moved out of memory.
            shutil.rmtree(f"{self.path}.tmp", ignore_errors=True)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._mutex:
            if not self._depth and self._lock.is_locked and self._is_wanted():
                self._release()
            self._holder = threading.get_ident()
            self._depth += 1
            is_clean = False
            try:
                if not self._lock.is_locked:
                    with self._gate.acquire(poll_interval=POLL_SECONDS):
                        self._lock.acquire(poll_interval=POLL_SECONDS)
                yield
                is_clean = True
            finally:
                self._depth -= 1
                self._used_at = time.monotonic()
                # Closing also rolls back what an error left unfinished.
                if not self._depth and not (is_clean and self._keepers):
                    self._release()

    @contextmanager
    def _connected(self, *, writable: bool) -> Iterator[Connection]:
        try:
            if writable and not self._is_writable and self._depth == 1:
                self._disconnect()
            if self._connection is None:
                limits = {
                    "memory_limit": self._working_memory(),
                    "threads": str(min(os.cpu_count() or 1, MOST_THREADS)),
                }
                self._connection = duckdb.connect(self.path, read_only=not writable, config=CONFIG | limits)
                self._is_writable = writable
            yield self._connection
            if self._depth == 1 and self._keepers:
                self._checkpoint(LONGEST_LOG_BYTES)
                self._shed_cache()
        except _STORAGE_ERRORS as error:
            raise StorageError(self._explain(str(error))) from error

    def _working_memory(self) -> str:
        size = self.path.stat().st_size if self.path.exists() else 0
        return f"{max(LEAST_WORKING_BYTES, size * WORKING_SHARE_OF_FILE):.0f}B"

    def _shed_cache(self) -> None:
        if (connection := self._connection) and self.path.stat().st_size > KEPT_BYTES / 4:
            with suppress(duckdb.OutOfMemoryException):  # what it cannot let go, such as its indexes, is more than that
                connection.execute(f"SET memory_limit = '{KEPT_BYTES}B'")
            connection.execute(f"SET memory_limit = '{self._working_memory()}'")

    def _checkpoint(self, log_bytes: int) -> None:
        """If the log is longer than that. A failure loses nothing: the log stays, and the next opening reads it."""
        log = Path(f"{self.path}.wal")
        if self._connection and self._is_writable and log.exists() and log.stat().st_size > log_bytes:
            memory = self._working_memory() if self._has_wide_rows else f"{CHECKPOINT_BYTES}B"
            try:
                self._connection.execute(f"SET memory_limit = '{memory}'; CHECKPOINT")
            except _STORAGE_ERRORS:
                self._has_wide_rows = True
                self._disconnect()

    def _yield_to_others(self, ended: threading.Event) -> None:
        while not ended.wait(WATCH_SECONDS):
            with self._mutex:
                if self._lock.is_locked and (time.monotonic() - self._used_at > IDLE_SECONDS or self._is_wanted()):
                    self._release()

    def _is_wanted(self) -> bool:
        try:
            with self._gate.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _disconnect(self) -> None:
        connection, self._connection, self._is_writable = self._connection, None, False
        if connection:
            connection.close()

    def _release(self) -> None:
        try:
            self._disconnect()
        finally:
            self._lock.release()

    def _explain(self, message: str) -> str:
        if "Conflicting lock" in message or "already open in" in message:
            return f"Another program holds {self.path} open: close it there and try again. ({message})"
        if "No space left" in message:
            return f"The disk that holds {self.path} is full: free some space and try again."
        return f"Cannot use {self.path}: {message}"
