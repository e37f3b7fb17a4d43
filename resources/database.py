"""One DuckDB file, shared between processes.

DuckDB lets either one writer or many readers open a file, and fails instead of waiting. So everyone opens it for
one short piece of work, in turn.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock

from resources.errors import ResourceError

Connection = duckdb.DuckDBPyConnection

POLL_SECONDS = 0.002
# DuckDB would otherwise download extensions, read Python variables as tables, and cache up to 80% of memory.
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
}


class StorageError(ResourceError):
    """The file cannot be used; the message says why."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = threading.local()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Inside another `reading` or `writing` block, this is that block's connection."""
        if connection := getattr(self._thread, "connection", None):
            yield connection
            return
        with self.locked(), self._connected(read_only=True) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, committed when the outermost block ends without an error."""
        if connection := getattr(self._thread, "connection", None):
            yield connection
            return
        with self.locked(), self._connected(read_only=False) as connection:
            connection.begin()
            yield connection
            connection.commit()

    @contextmanager
    def locked(self) -> Iterator[None]:
        # Whoever waits holds the gate, so a busy writer cannot take the lock again ahead of them.
        gate, lock = (FileLock(self.path.with_suffix(suffix)) for suffix in (".gate", ".lock"))
        with gate.acquire(poll_interval=POLL_SECONDS):
            lock.acquire(poll_interval=POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()

    def copy_to(self, target: Path) -> None:
        """A consistent copy that holds live rows only."""
        with self.locked():
            self._copy(target)

    def compact(self) -> None:
        """Rewrites the file, because deleted rows stay readable in its free blocks."""
        fresh = self.path.with_suffix(".compacting")
        with self.locked():
            try:
                self._copy(fresh)
                fresh.replace(self.path)
            finally:
                fresh.unlink(missing_ok=True)

    def _copy(self, target: Path) -> None:
        for leftover in (target, target.with_name(f"{target.name}.wal")):
            leftover.unlink(missing_ok=True)
        quoted_target = str(target).replace("'", "''")
        with self._connected(read_only=False) as connection:
            connection.execute("CHECKPOINT")
            connection.execute(f"ATTACH '{quoted_target}' AS fresh")
            connection.execute(f'COPY FROM DATABASE "{self.path.stem}" TO fresh')
            connection.execute("CHECKPOINT fresh")

    @contextmanager
    def _connected(self, *, read_only: bool) -> Iterator[Connection]:
        try:
            with duckdb.connect(self.path, read_only=read_only, config=CONFIG) as connection:
                self._thread.connection = connection
                yield connection
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise StorageError(self._explain(str(error))) from error
        finally:
            self._thread.connection = None

    def _explain(self, message: str) -> str:
        if "Conflicting lock" in message or "already open in" in message:
            return f"Another program holds {self.path} open: close it there and try again. ({message})"
        if "No space left" in message:
            return f"The disk that holds {self.path} is full: free some space and try again."
        return f"Cannot use {self.path}: {message}"
