"""Providers as users meet them: through `docmind ingest` and `docmind doctor`."""

import json
import subprocess
import sys

import pytest

from docmind_assets.model.replies import annotation_shape
from resources.llm.schema import strict_schema
from tests.llm.documents import INVOICE, model_says, scan
from tests.llm.loopback import Raw, filled, ocr_reply

KEY = "sk-never-to-be-seen"
STEPS = ["routing", "summary", "extraction", "tagging"]
REPLY = model_says(due_date="2026-04-13") | {"document_type": "invoice", "confidence": 0.9, "title": "Oak shelf"}


@pytest.fixture
def turn_on(monkeypatch, server):
    def set_variables(provider="openai", **others):
        values = {"model": "test-model", "base_url": server.url, "api_key": KEY}
        variables = {f"llm__{provider}__{name}": value for name, value in values.items()}
        for name, value in (variables | {"llm__when": "always", "workers": "1"} | others).items():
            monkeypatch.setenv(f"DOCMIND_{name.upper()}", value)

    return set_variables


def invoices(count):
    return {f"{number}.txt": INVOICE.replace("LJ-2041", f"LJ-30{number}") for number in range(count)}


def test_a_record_gains_and_nothing_is_asked_twice(desk, server, turn_on):
    turn_on()
    server.always(REPLY)
    desk.ingest({"a.txt": INVOICE})
    record = desk.record("a.txt")
    assert (record.title, str(record.due_date), record.review_reasons) == ("Oak shelf", "2026-04-13", [])
    assert record.extraction.fields["due_date"].provenance == "llm"
    desk.ingest()
    assert "0 values changed" in desk.run("reprocess --stage routed_types").stdout
    assert desk.record("a.txt").due_date == record.due_date
    assert server.steps == STEPS


def test_an_override_outranks_the_model(desk, server, turn_on):
    turn_on()
    server.always(REPLY)
    desk.ingest({"a.txt": INVOICE})
    desk.run("set a.txt due_date 2026-05-01")
    desk.ingest()
    assert str(desk.record("a.txt").due_date) == "2026-05-01"


def test_a_bad_key_is_reported_once_and_a_later_run_makes_up_for_it(desk, server, turn_on):
    turn_on()
    server.always(Raw(401, {"error": {"message": f"Incorrect API key: {KEY}"}}))
    for name, text in invoices(3).items():
        desk.put(name, text)
    command = [sys.executable, "-c", "from docmind_assets.cli import main; main()", "ingest", desk.folder]
    first = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (len(server.calls), first.stderr.count("key was refused")) == (1, 1)
    assert [str(record.amount) for record in desk.records()] == ["240.00"] * 3

    server.always(REPLY)
    desk.run("ingest", desk.folder)
    assert [str(record.due_date) for record in desk.records()] == ["2026-04-13"] * 3
    calls = len(server.calls)
    desk.run("ingest", desk.folder)
    assert len(server.calls) == calls

    stored = [path.read_bytes() for path in desk.settings["home"].rglob("*") if path.is_file()]
    assert not any(KEY.encode() in data for data in (*stored, first.stdout.encode(), first.stderr.encode()))
    assert any(b"llm_input_tokens" in data for data in stored)


def test_what_the_budget_left_undone_is_done_by_later_runs(desk, server, turn_on):
    turn_on(llm__token_budget="1000", llm__concurrency="1")
    server.always(REPLY)
    desk.ingest(invoices(2))
    assert 0 < len(server.calls) < 8
    turn_on(llm__token_budget="100000")
    desk.run("ingest", desk.folder)
    assert sorted(server.steps) == sorted(STEPS * 2)


def test_mistrals_annotation_spares_routing_and_extraction(desk, server, turn_on, monkeypatch):
    turn_on("mistral", ocr="mistral")
    monkeypatch.setenv("MISTRAL_OCR_DOCUMENT_ANNOTATIONS", "true")
    annotation = filled(strict_schema(annotation_shape()), REPLY | {"document_type_confidence": 0.9})
    server.respond = lambda call: ocr_reply([INVOICE], annotation) if call.step == "ocr" else REPLY
    desk.ingest({"scan.png": scan()})
    intelligence = json.loads(desk.run("show scan.png --json").stdout)["metadata"]["intelligence"]
    assert server.steps == ["ocr", "summary", "tagging"]
    assert intelligence["routing"]["provider"] == "mistral-annotation"
    assert intelligence["extraction"]["fields"]["due_date"]["provenance"] == "provider_annotation"


def test_doctor_says_that_nothing_leaves_the_machine(desk):
    output = desk.run("doctor").stdout
    assert "llm.when" in output
    assert "No provider is on" in output


def test_doctor_tests_each_provider_and_shows_no_key(desk, server, turn_on):
    turn_on("mistral", ocr="mistral", dask_scheduler="tcp://me:sk-never@scheduler:1")
    turn_on("gemini")
    server.respond = lambda call: Raw(401) if call.is_gemini else ocr_reply([""]) if call.step == "ocr" else {}
    result = desk.run("doctor", status=1)
    assert [line.split()[-1] for line in result.stdout.splitlines()[-3:]] == ["ok", "failed", "ok"]
    assert "gemini: the key was refused" in result.stderr
    assert "sk-never" not in result.output
