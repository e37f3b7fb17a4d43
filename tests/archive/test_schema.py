import shutil

import duckdb
import pytest

from docmind_assets.archive.schema import MIGRATIONS, migrate
from docmind_assets.errors import DocMindError
from tests.paperwork import invoice


@pytest.fixture
def next_release(tmp_path):
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (folder / "9999").mkdir()
    return folder


def test_a_migration_runs_once_and_the_older_release_then_refuses_the_archive(desk, next_release):
    desk.ingest({"a.txt": invoice()})
    database = desk.archive.database
    (next_release / "9999" / "notes.sql").write_text("CREATE TABLE notes AS SELECT title FROM records")
    migrate(database, next_release)
    migrate(database, next_release)
    with database.reading() as connection:
        assert connection.execute("FROM notes").fetchall() == [("Invoice 2041 from Norvik Ltd",)]
    with pytest.raises(DocMindError, match=r"format 9999.*upgrade"):
        migrate(database)


def test_a_failed_migration_leaves_the_archive_as_it_was(desk, next_release):
    desk.ingest({"a.txt": invoice()})
    (next_release / "9999" / "broken.sql").write_text("DELETE FROM records; SELECT no_such_column FROM records")
    with pytest.raises(duckdb.BinderException):
        migrate(desk.archive.database, next_release)
    assert len(desk.records()) == 1


def test_the_home_is_private_and_can_be_moved(desk, tmp_path):
    desk.ingest({"a.txt": invoice()})
    assert desk.archive.home.stat().st_mode & 0o077 == 0
    desk.settings["home"] = desk.archive.home.rename(tmp_path / "moved")
    assert "Norvik" in desk.run("show a.txt --text").stdout
    assert "whole" in desk.run("verify").stdout
