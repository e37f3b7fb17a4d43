import shutil

import pytest

from docmind_assets.answering.indexing import index_folder
from docmind_assets.archive.archive import PAGES_FILE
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
