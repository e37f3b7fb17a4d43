import json

import dagster as dg
import pytest

from docmind_assets.assets import plan
from docmind_assets.assets.in_process import open_instance
from docmind_assets.errors import DocMindError
from docmind_assets.pipeline import intake
from docmind_assets.pipeline.steps import STEPS
from tests.paperwork import invoice, receipt

PER_DOCUMENT = [name for name, step in STEPS.items() if step.is_per_document]


def test_the_assets_turn_a_folder_into_records_and_report_counts(desk, project):
    for name, content in {"a.txt": invoice(), "r.txt": receipt(), "empty.pdf": b""}.items():
        desk.put(name, content)
    said = project.run()
    assert (said["source_files"]["new"], said["parsed_documents"]["quarantined"]) == (3, 1)
    assert said["routed_types"].items() >= {"documents": 2, "invoice": 1, "receipt": 1}.items()
    checks = {check.check_name: check.passed for check in project.result.get_asset_check_evaluations()}
    assert (checks["quarantine_rate"], checks["archive_consistency"]) == (False, True)
    assert desk.record("a.txt").title == "Invoice 2041 from Norvik Ltd"


def test_every_step_is_an_asset_that_explains_itself(project):
    specs = project.definitions().resolve_all_asset_specs()
    assert {spec.key.path[-1] for spec in specs} == set(STEPS)
    assert all(spec.description and spec.code_version and spec.group_name != "default" for spec in specs)


def test_a_backfill_keeps_to_its_months_and_its_filter(desk, project):
    desk.ingest({"a.txt": invoice(), "r.txt": receipt()})
    assert project.run(month="2026-01", language="de")["document_summaries"]["documents"] == 0
    said = project.run(
        {"ops": {name: {"config": {"document_type": "invoice"}} for name in PER_DOCUMENT}}, language="de"
    )
    assert [said[name]["documents"] for name in PER_DOCUMENT] == [0, 0, 1, 0, 0, 1, 1]
    assert desk.record("a.txt").title.startswith("Rechnung")


def test_a_backfill_of_a_range_may_leave_out_the_steps_that_span_documents(desk, project):
    desk.ingest({"a.txt": invoice()})
    defined = project.definitions(own_names=["Norvik"])
    months = {"dagster/asset_partition_range_start": "2026-11", "dagster/asset_partition_range_end": project.month}
    dg.materialize(defined.assets, resources=defined.resources, selection=PER_DOCUMENT, tags=months)
    assert desk.record("a.txt").is_outgoing


def test_the_command_runs_bounded_batches_that_dagster_keeps_without_content(desk, monkeypatch):
    monkeypatch.setattr(intake, "BATCH_FILES", 1)
    monkeypatch.setattr(plan, "COPY_SECONDS", 1e-9)
    monkeypatch.setenv("DOCMIND_STANDING_QUESTIONS", "How much did I spend with Norvik?")
    desk.put("Norvik.txt", invoice(net="4321.00"))
    desk.put("r.txt", receipt())
    assert "holds 2 documents" in desk.run("ingest", desk.folder).stdout
    assert "2 unchanged" in desk.run("ingest", desk.folder).stdout
    with dg.DagsterInstance.from_config(str(desk.archive.home / "dagster")) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True, True]
        assert not instance.telemetry_enabled
    stored = b"".join(file.read_bytes() for file in (desk.archive.home / "dagster").rglob("*") if file.is_file())
    assert [text for text in (b"Norvik", b"Quill", b"Bakery", b"5185.2", b"2026-03-14") if text in stored] == []


def test_reprocess_reports_the_values_that_changed(desk, monkeypatch):
    desk.ingest({"a.txt": invoice(), "r.txt": receipt()})
    desk.run("set a.txt amount 99")
    monkeypatch.setenv("DOCMIND_LANGUAGE", "de")
    assert "Rechnung 2041" in desk.run("reprocess --type invoice").stdout
    assert json.loads(desk.run("show a.txt --json").stdout)["amount"] == "99.00"
    assert desk.record("r.txt").title.startswith("Receipt")


def test_the_sensor_starts_a_run_only_for_a_settled_new_file(desk, project):
    assert not project.tick().run_requests
    desk.put("a.txt", invoice())
    assert not project.tick(settle_seconds=3600).run_requests
    assert [request.partition_key for request in project.tick().run_requests] == [project.month]
    desk.ingest()
    assert not project.tick(language="de").run_requests


def test_the_sensor_picks_up_unfinished_work_of_an_earlier_month(desk, project):
    desk.put("a.txt", invoice())
    intake.take_in(desk.archive, intake.survey(desk.archive, [desk.folder]).changed, 0)
    with desk.archive.writing() as connection:
        connection.execute("UPDATE progress SET ingested_at = '2026-02-27'")
    assert [request.partition_key for request in project.tick().run_requests] == ["2026-02"]


def test_the_sensor_fails_clearly_on_a_missing_folder(desk, project):
    desk.folder.rmdir()
    with pytest.raises(dg.Failure, match="mounted"):
        project.tick()


@pytest.mark.parametrize("settings", ["telemetrie: {}", "storage: ["])
def test_a_fault_in_dagsters_settings_names_the_file(tmp_path, settings):
    (tmp_path / "dagster.yaml").write_text(settings)
    with pytest.raises(DocMindError, match=r"dagster\.yaml"):
        open_instance(tmp_path)
