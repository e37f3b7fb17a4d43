import shutil
from pathlib import Path

import pytest

from docmind_assets.answering.indexing import index_folder
from docmind_assets.archive import backup
from docmind_assets.archive.archive import PAGES_FILE
from docmind_assets.pipeline.removing import remove_documents
from tests.paperwork import invoice, receipt


@pytest.fixture
def filled(desk):
    desk.ingest({"a.txt": invoice(), "r.txt": receipt(), "empty.pdf": b""})
    return desk


def test_verify_finds_damage_and_repair_and_ingest_mend_it(filled):
    assert "whole" in filled.run("verify").stdout
    filled.archive.store.folder(filled.id("a.txt")).original.write_bytes(b"rot")
    filled.archive.store.folder(filled.id("r.txt")).put(PAGES_FILE, b"rot")
    found = filled.run("verify", status=1).stdout
    assert "hash" in found and "stored text" in found
    assert "stored text" not in filled.run("verify --repair", status=1).stdout
    filled.ingest()
    filled.run("verify")


def test_a_deleted_index_is_rebuilt(filled):
    shutil.rmtree(index_folder(filled.archive))
    assert "r.txt" in filled.run("search loaf --json").stdout


def test_restore_brings_back_records_overrides_and_aliases(filled, other_desk, tmp_path):
    filled.run("set a.txt amount 99")
    filled.run("correspondents rename norvik Fjordline")
    filled.run("backup", tmp_path / "b.zip")
    other_desk.run("restore", tmp_path / "b.zip")
    assert other_desk.records() == filled.records()
    other_desk.run("verify")
    other_desk.ingest({"next.txt": invoice("2042")})
    assert other_desk.record("next.txt").correspondent_name == "Fjordline"


def test_restore_overwrites_nothing(filled, other_desk, tmp_path):
    filled.run("backup", tmp_path / "b.zip")
    filled.run("backup", filled.folder / "a.txt", status=1)
    other_desk.ingest({"mine.txt": invoice("1")})
    assert "--replace" in other_desk.run("restore", tmp_path / "b.zip", status=1).stderr
    (tmp_path / "cut.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:-100])
    assert "damaged" in other_desk.run("restore --replace", tmp_path / "cut.zip", status=1).stderr
    assert len(other_desk.records()) == 1
    other_desk.run("restore --replace", tmp_path / "b.zip")
    assert len(other_desk.records()) == 3
    [other_desk.settings["home"]] = other_desk.archive.home.glob("replaced-*")
    assert [record.file_name for record in other_desk.records()] == ["mine.txt"]


def test_no_arrival_number_is_used_again_after_a_removal_and_a_restore(filled, other_desk, tmp_path):
    def highest(desk):
        with desk.archive.reading() as connection:
            return connection.execute("SELECT max(number), arg_max(document_id, number) FROM progress").fetchone()

    number, newest = highest(filled)
    filled.run("remove", newest)
    filled.run("backup", tmp_path / "b.zip")
    other_desk.run("restore", tmp_path / "b.zip")
    other_desk.ingest({"next.txt": invoice("2042")})
    assert highest(other_desk) == (number + 1, other_desk.id("next.txt"))


@pytest.fixture
def nightly(filled, tmp_path):
    """A good backup, which must be as it was after the test."""
    file = tmp_path / "backups" / "nightly.zip"
    file.parent.mkdir()
    filled.run("backup", file)
    before = file.read_bytes()
    yield file
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], before)


def test_a_mistyped_home_is_never_made_vouched_for_or_backed_up(other_desk, nightly):
    for command in ("list", "review", "search rent", "ask 'How much did I spend?'", "deadlines", "correspondents"):
        assert "no archive" in other_desk.run(command).stderr
    for command in ("verify", f"backup {nightly}", f"export --output {nightly}", f"deadlines --ics {nightly}", "retry"):
        assert "no archive" in other_desk.run(command, status=1).stderr
    assert not other_desk.settings["home"].exists()


def test_an_empty_archive_or_another_one_does_not_replace_a_backup(other_desk, nightly):
    other_desk.ingest()
    for command in ("verify", f"backup {nightly}", f"export --output {nightly}", f"deadlines --ics {nightly}"):
        assert "never held a document" in other_desk.run(command, status=1).stderr
    other_desk.ingest({"a.txt": invoice()})
    assert "holds 2 document(s)" in other_desk.run("backup", nightly, status=1).stderr


@pytest.mark.parametrize(
    "harm", [Path.unlink, lambda file: file.write_bytes(b"rot"), lambda file: shutil.rmtree(file.parent)]
)
def test_a_missing_or_damaged_original_fails_the_backup(filled, nightly, harm):
    harm(filled.archive.store.folder(filled.id("r.txt")).original)
    assert filled.id("r.txt")[:10] in filled.run("backup", nightly, status=1).stderr


def test_a_document_that_is_removed_during_a_backup_is_left_out_of_it(filled, other_desk, tmp_path, monkeypatch):
    filled.run("backup", tmp_path / "b.zip")
    write_zip, unwanted = backup._write_zip, [filled.id("r.txt")]

    def after_a_removal(*arguments):
        if unwanted:
            remove_documents(filled.archive, [unwanted.pop()])
        return write_zip(*arguments)

    monkeypatch.setattr(backup, "_write_zip", after_a_removal)
    assert "2 documents" in filled.run("backup", tmp_path / "b.zip").stdout
    other_desk.run("restore", tmp_path / "b.zip")
    other_desk.run("verify")
