import json
import subprocess
import sys

import pytest

from docmind_assets.cli import COMMANDS
from tests.paperwork import invoice, receipt


@pytest.fixture
def filled(desk):
    desk.ingest(
        {"2026/a.txt": invoice(), "old/a.txt": invoice("7", date="3 May 2025"), "r.txt": receipt(), "x.pdf": b""}
    )
    return desk


@pytest.mark.parametrize("name", [name for section in COMMANDS.values() for name in section])
def test_every_command_has_help(desk, name):
    assert "Usage:" in desk.run(f"{name} --help").stdout


def test_reading_commands_load_no_heavy_library(filled):
    script = """import sys
from docmind_assets.cli import main
for words in (["list"], ["show", "r.txt"], ["search", "loaf"]):
    main(words, standalone_mode=False)
assert not {"dagster", "langgraph", "numpy", "onnxruntime", "pypdfium2"} & set(sys.modules)"""
    assert "Corner Bakery" in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("", 3),
        ("--type Receipt", 1),
        ("--correspondent norvik", 2),
        ("--correspondent orvik", 0),
        ("--year 2025", 1),
        ("--from '1 Jan 2026' --to 2026-03-14", 2),
        ('--tag "\' OR true --"', 0),
        ("--quarantined", 1),
    ],
)
def test_list_filters(filled, options, count):
    assert len(json.loads(filled.run(f"list --json {options}").stdout)) == count


def test_a_document_is_named_by_id_path_or_file_name(filled):
    record = filled.record("old/a.txt")
    for name in (record.id[:8], filled.folder / "old" / "a.txt", "OLD/A.txt"):
        assert json.loads(filled.run("show --json", name).stdout)["id"] == record.id
    ambiguous = filled.run("show a.txt", status=1).stderr
    assert "2026/a.txt" in ambiguous and "old/a.txt" in ambiguous
    assert "No document matches" in filled.run("show nothing.pdf", status=1).stderr


def test_show_gives_evidence_and_strips_terminal_codes(desk):
    desk.ingest({"a.txt": invoice()})
    desk.run("set a.txt title", "\x1b]0;x\x07[bold]Mine")
    shown = desk.run("show a.txt").stdout
    assert 'page 1: "' in shown and "[bold]Mine" in shown and "\x1b" not in shown


def test_review_lists_the_reason_until_it_is_corrected_or_accepted(desk):
    desk.ingest({"a.txt": invoice().replace("€120.00", "€170.00"), "b.txt": invoice("8").replace("€120.00", "€190.00")})
    assert len(json.loads(desk.run("review --json").stdout)) == 2
    desk.run("set a.txt amount 120")
    desk.run("review b.txt --accept")
    assert "Nothing needs" in desk.run("review").stderr


def test_a_negative_amount_is_a_value_and_wrong_usage_exits_with_2(filled):
    assert "-7.40" in filled.run("set r.txt amount -7.40").stdout
    filled.run("list --type poem", status=2)
    filled.run("ingest", status=2)


def test_correspondents_are_listed_and_merged(filled):
    filled.run("correspondents merge 'corner bakery' norvik")
    [only] = json.loads(filled.run("correspondents --json").stdout)
    assert only == {"name": "Norvik Ltd", "document_count": 3, "spellings": ["Corner Bakery", "Norvik Ltd"]}


def test_a_batch_may_be_saved_as_powershell_does(desk):
    desk.ingest({"a.txt": invoice()})
    batch = desk.put("batch.jsonl", '{"id": "ä", "question": "Ausgaben für 2026"}\r\n'.encode("utf-16"))
    answer = json.loads(desk.run("ask --batch", batch).stdout)
    assert (answer["id"], answer["count"]) == ("ä", 1)
