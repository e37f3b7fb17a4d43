import math
import os
import shlex
from concurrent.futures import ThreadPoolExecutor

import hypothesis
import pytest
from click.testing import CliRunner

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.progress import Scope, unfinished_ids
from docmind_assets.archive.records import find_document, get_record, get_records, list_ids
from docmind_assets.cli import main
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
        """The steps that the assets run, in this process, which is ten times quicker."""
        from docmind_assets.answering.indexing import update_index
        from docmind_assets.pipeline.intake import survey, take_in
        from docmind_assets.pipeline.pipeline import Pipeline
        from docmind_assets.pipeline.stages import STAGES

        for name, content in (files or {}).items():
            self.put(name, content)
        archive = self.archive
        with Pipeline(archive, workers=ThreadPoolExecutor(1)) as pipeline:
            take_in(archive, survey(archive, [self.folder]).changed, math.inf)
            with archive.writing():
                reports = {"parsed_documents": pipeline.parse(Scope())}
                reports |= {name: pipeline.run_stage(name, Scope()) for name in STAGES}
                pipeline.rebuild_records(unfinished_ids(archive))
                pipeline.match_payments()
            update_index(archive)
        return {name: report.document_count for name, report in reports.items()}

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
