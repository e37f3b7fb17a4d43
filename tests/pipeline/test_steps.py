"""The table of steps: what follows from an entry, and what a fault in one costs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import BaseModel

from docmind_assets import build_definitions
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.record import Record
from docmind_assets.pipeline import edits
from docmind_assets.pipeline.graph import AgenticDocumentIntelligenceService
from docmind_assets.pipeline.lineage import tracked_steps
from docmind_assets.pipeline.step import AcrossDocuments, EachDocument, Step
from docmind_assets.pipeline.steps import STEPS
from tests.paperwork import invoice

AFTER_RECORDS = ["document_versions", "duplicates", "payment_matches", "search_index"]


class Length(BaseModel):
    of_title: int


def with_work(patch, name, version=None, **changes):
    step = STEPS[name]
    patch.setitem(STEPS, name, replace(step, version=version or step.version, work=replace(step.work, **changes)))


def results_of(desk, step):
    return desk.archive.database.select("SELECT outcome, result FROM step_results WHERE step = ? ORDER BY ALL", [step])


def test_each_step_stands_after_those_that_it_reads():
    for position, step in enumerate(STEPS.values()):
        assert set(step.after) <= set(list(STEPS)[:position])


def test_a_new_version_recomputes_that_step_and_what_reads_it(desk, monkeypatch):
    desk.ingest({"a.txt": invoice()})
    with_work(monkeypatch, "document_summaries", "next")
    assert set(desk.ingest()) == {"document_summaries", "validated_records", *AFTER_RECORDS}
    assert desk.record("a.txt").metadata.intelligence.pipeline.stage_versions["document_summaries"] == "next"
    with_work(monkeypatch, "duplicates", "next")
    assert set(desk.ingest()) == {"duplicates", "payment_matches"}


def test_a_setting_recomputes_the_steps_that_read_it(desk):
    desk.ingest({"a.txt": invoice()})
    desk.settings["tag_rules"] = [{"tag": "Project Fjord", "correspondent": "Norvik"}]
    assert set(desk.ingest()) == {"tags", "validated_records", *AFTER_RECORDS}
    assert "project-fjord" in desk.record("a.txt").tags


def test_one_entry_and_one_function_add_a_step_to_an_archive_that_exists(desk, monkeypatch):
    def measure(dossier):
        return Length(of_title=len(dossier[Record].title))

    desk.ingest({"a.txt": invoice(), "empty.pdf": b""})
    step = Step("lengths", "1", ("validated_records",), EachDocument(measure, Length), "One row for each record.")
    monkeypatch.setitem(STEPS, step.name, step)
    assert desk.ingest() == {"lengths": 1}
    assert results_of(desk, "lengths") == [("done", '{"of_title":28}')]
    edits.set_field(desk.archive, desk.id("a.txt"), "title", "Mine")
    assert results_of(desk, "lengths") == [("done", '{"of_title":4}')]
    asset = build_definitions(desk.archive.settings).resolve_assets_def("lengths")
    assert [key.path for key in asset.dependency_keys] == [["validated_records"]]
    assert "lengths" in AgenticDocumentIntelligenceService(tracked_steps()).graph.get_graph().nodes


def test_a_new_step_that_spans_documents_is_given_all_and_then_those_that_change(desk, monkeypatch):
    desk.ingest({"a.txt": invoice(), "b.txt": invoice("7")})
    given = []
    work = AcrossDocuments(lambda _archive, ids, _llm: given.append(set(ids)))
    monkeypatch.setitem(STEPS, "audit", Step("audit", "1", ("duplicates",), work, "No rows."))
    desk.ingest()
    edits.set_field(desk.archive, desk.id("b.txt"), "amount", "5")
    assert given == [{desk.id("a.txt"), desk.id("b.txt")}, {desk.id("b.txt")}]


def test_a_fault_in_a_step_that_no_record_needs_hides_no_record(desk, monkeypatch):
    step = Step("lengths", "1", ("validated_records",), EachDocument(lambda _: 1 / 0, Length), "Never any row.")
    monkeypatch.setitem(STEPS, step.name, step)
    desk.ingest({"a.txt": invoice()})
    assert desk.record("a.txt").status == "archived"
    assert all("ZeroDivisionError" in desk.run(command).stderr for command in ("show a.txt", f"ingest {desk.folder}"))
    with_work(monkeypatch, "lengths", function=lambda _: Length(of_title=1))
    monkeypatch.setattr("docmind_assets.pipeline.workers.LocalWorkers", lambda *_: ThreadPoolExecutor(1))
    desk.run("retry")
    assert results_of(desk, "lengths") == [("done", '{"of_title":1}')]


def raises(monkeypatch):
    function = STEPS["extracted_fields"].work.function
    with_work(
        monkeypatch,
        "extracted_fields",
        function=lambda one: 1 / ("666" not in one[ParsedDocument].text) and function(one),
    )


def cannot_be_stored(monkeypatch):
    table = STEPS["validated_records"].work.table

    def row(dossier):
        return table.row(dossier) | ({"amount": "9" * 40} if dossier[Record].reference_number == "666" else {})

    with_work(monkeypatch, "validated_records", table=replace(table, row=row))


def breaks_a_query_over_all(monkeypatch):
    def match(archive, *_):
        with archive.writing() as connection:
            connection.execute("SELECT error('overflow') FROM records WHERE reference_number = '666'").fetchall()

    with_work(monkeypatch, "payment_matches", function=match)


@pytest.mark.parametrize("fault", [raises, cannot_be_stored, breaks_a_query_over_all])
def test_no_single_record_stops_an_ingest(desk, monkeypatch, fault):
    with monkeypatch.context() as patched:
        fault(patched)
        desk.ingest({f"{number}.txt": invoice(str(number), net=f"{number}.00") for number in range(663, 669)})
        [quarantined] = [record for record in desk.records() if record.status == "quarantined"]
        assert (quarantined.file_name, "fault in DocMind" in quarantined.error) == ("666.txt", True)
        assert len(desk.records()) == 6
        desk.run("set 665.txt amount 1")
        desk.run("verify")
    assert "1 of 1" in desk.run("retry").stdout


def test_a_step_that_fails_on_any_document_fails_the_ingest_and_quarantines_nothing(desk, monkeypatch):
    with monkeypatch.context() as patched:
        with_work(patched, "duplicates", function=lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            desk.ingest({"a.txt": invoice(), "b.txt": invoice(footer="Again.")})
    assert {record.status for record in desk.records()} == {"archived"}
    assert desk.ingest()["duplicates"] == 2
