import os
import shlex
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import hypothesis
import pytest
from click.testing import CliRunner

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import find_document, get_record, get_records, list_ids
from docmind_assets.assets.ingest import ingest
from docmind_assets.cli import main
from docmind_assets.pipeline.watcher import Watcher
from docmind_assets.settings import load_settings

# The same examples in every run, and no limit on the time that one may take.
hypothesis.settings.load_profile("ci")

EVERYTHING = DocumentFilter(status=None, include_superseded=True)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=5, help="How many times the kill test kills an ingest.")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads or writes the archive of whoever runs it."""
    for variable in [name for name in os.environ if name.startswith("DOCMIND_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("DOCMIND_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DAGSTER_DISABLE_TELEMETRY", "1")


class StepCounter(Watcher):
    def __init__(self):
        self.counts = Counter()

    def committed(self, step, document_count, failed):
        self.counts[step] += document_count


class Desk:
    """A folder of paperwork and its archive."""

    def __init__(self, root):
        self.folder = root / "inbox"
        self.folder.mkdir(parents=True)
        self.settings = {"home": root / "home"}

    @property
    def archive(self):
        return Archive(load_settings(**self.settings))

    def put(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def ingest(self, files=None):
        """What `docmind ingest` runs. Returns how many documents each step stored.

        To be quick, Dagster keeps its history in memory, and the worker is a thread.
        """
        import dagster as dg

        for name, content in (files or {}).items():
            self.put(name, content)
        counter = StepCounter()
        with (
            mock.patch("docmind_assets.assets.in_process.open_instance", lambda _: dg.DagsterInstance.ephemeral()),
            mock.patch("docmind_assets.pipeline.workers.LocalWorkers", lambda *_: ThreadPoolExecutor(1)),
        ):
            ingest(self.archive, [self.folder], counter)
        return counter.counts

    def id(self, name):
        return find_document(self.archive, name)

    def record(self, name):
        return get_record(self.archive, self.id(name))

    def records(self, selection=EVERYTHING):
        return get_records(self.archive, list_ids(self.archive, selection))

    def run(self, command, *arguments, status=0):
        environment = {"DOCMIND_HOME": str(self.settings["home"])}
        words = [*shlex.split(command), *map(str, arguments)]
        result = CliRunner().invoke(main, words, env=environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def other_desk(tmp_path):
    return Desk(tmp_path / "other")
