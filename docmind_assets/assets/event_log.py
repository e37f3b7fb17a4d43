"""Dagster's SQLite event log, in the same files; for runs in this process."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from textwrap import shorten
from typing import Any, Self

from dagster import DagsterInstance
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from dagster._serdes import ConfigurableClassData
from sqlalchemy import Connection, Engine, create_engine

from docmind_assets.errors import DocMindError

MOST_OPEN_SHARDS = 2  # the index and one run
LONGEST_CAUSE = 200  # Dagster goes on to list every setting that it knows


class PooledEventLog(SqliteEventLogStorage):
    """Dagster makes a new engine for each event, which compiles each statement and checkpoints each file anew."""

    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        self._engines: dict[str, Engine] = {}
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]) -> Self:
        return cls(config_value["base_dir"], inst_data)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[Connection]:
        return self._pooled(run_id or INDEX_SHARD_NAME)

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self._pooled(INDEX_SHARD_NAME)

    def dispose(self) -> None:
        self._close_files()
        super().dispose()

    def _close_files(self) -> None:
        while self._engines:
            self._engines.popitem()[1].dispose()

    @contextmanager
    def _pooled(self, shard: str) -> Iterator[Connection]:
        if shard not in self._engines:
            # Each run has a file of its own, and a long ingest has more runs than a process may have open files.
            if len(self._engines) >= MOST_OPEN_SHARDS:
                self._close_files()
            with super().run_connection(shard):  # creates the tables
                self._engines[shard] = create_engine(
                    self.conn_string_for_shard(shard), connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
                )
        with self._engines[shard].begin() as connection:
            yield connection


def open_instance(folder: Path) -> DagsterInstance:
    """Any other storage that the folder's `dagster.yaml` names is used as it is."""
    try:
        reference = InstanceRef.from_dir(str(folder))
    except Exception as error:  # Dagster lets those of its YAML parser through
        cause = shorten(str(error), LONGEST_CAUSE)
        raise DocMindError(f"Mend {folder / 'dagster.yaml'}, or delete it to get the defaults. {cause}") from error
    events = reference.event_storage_data
    if events and events.class_name == SqliteEventLogStorage.__name__:
        pooled = ConfigurableClassData(__name__, PooledEventLog.__name__, events.config_yaml)
        reference = reference._replace(storage_data=None, event_storage_data=pooled)
    return DagsterInstance.from_ref(reference)
