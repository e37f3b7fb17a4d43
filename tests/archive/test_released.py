"""An archive stored by any release opens, whole, in this one. The files in `released/` are never made anew."""

import json
import tarfile
from pathlib import Path

import pytest

from docmind_assets.archive.schema import MIGRATIONS
from tests.paperwork import invoice

RELEASED = sorted(Path(__file__).with_name("released").glob("format-*.tar.xz"))


def test_there_is_one_for_each_format_but_the_one_in_the_making():
    formats = [f"format-{int(step.name)}.tar.xz" for step in sorted(MIGRATIONS.iterdir())]
    assert [file.name for file in RELEASED] in (formats, formats[:-1])


@pytest.mark.parametrize("packed", RELEASED, ids=lambda file: file.name)
def test_a_released_archive_opens_whole_and_goes_on(desk, tmp_path, packed):
    with tarfile.open(packed) as files:
        files.extractall(tmp_path, filter="data")
    stored = json.loads((tmp_path / "expected.json").read_text("utf-8"))
    found = {record.id: record.model_dump(mode="json") for record in desk.records()}
    assert {one: {name: found[one][name] for name in values} for one, values in stored.items()} == stored
    assert "invoice-hosting.pdf" in desk.run("search hosting --json").stdout
    desk.run("verify")

    desk.ingest({"next.txt": invoice(issuer="Inkwell Stationery")})
    assert desk.record("next.txt").correspondent_name == "Inkwell & Co"
    assert desk.record("payslip.txt").tags == ["kept-by-hand"]
