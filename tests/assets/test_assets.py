import json

import dagster as dg
import pytest

from docmind_assets.archive.sources import now
from docmind_assets.assets import plan
from docmind_assets.assets.assembly import build_definitions
from docmind_assets.assets.partitions import month_key
from docmind_assets.pipeline import intake
from docmind_assets.pipeline.steps import STEPS
from docmind_assets.settings import load_settings
from tests.paperwork import invoice, receipt

PER_DOCUMENT = [name for name, step in STEPS.items() if step.is_per_document]


def definitions(desk, **settings):
    return build_definitions(load_settings(**desk.settings, folders=[desk.folder], workers=1, **settings))


def materialize(desk, config=None, month=None, **settings):
    job = definitions(desk, settle_seconds=0, **settings).resolve_job_def("ingest")
    return job.execute_in_process(config, partition_key=month or month_key(now()))


def metadata(result, asset):
    [materialization] = result.asset_materializations_for_node(asset)
    return {name: entry.value for name, entry in materialization.metadata.items()}


def test_the_assets_turn_a_folder_into_records_and_report_counts(desk):
    for name, content in {"a.txt": invoice(), "r.txt": receipt(), "empty.pdf": b""}.items():
        desk.put(name, content)
    result = materialize(desk)
    assert metadata(result, "source_files")["new"] == 3
    assert metadata(result, "parsed_documents")["quarantined"] == 1
    assert metadata(result, "routed_types").items() >= {"documents": 2, "invoice": 1, "receipt": 1}.items()
    checks = {check.check_name: check.passed for check in result.get_asset_check_evaluations()}
    assert (checks["quarantine_rate"], checks["archive_consistency"]) == (False, True)
    assert desk.record("a.txt").title == "Invoice 2041 from Norvik Ltd"


def test_every_asset_explains_itself(desk):
    specs = definitions(desk).resolve_all_asset_specs()
    assert {spec.key.path[-1] for spec in specs} == set(STEPS)
    assert all(spec.description and spec.code_version and spec.group_name != "default" for spec in specs)


def test_a_backfill_keeps_to_its_months_and_its_filter(desk):
    desk.ingest({"a.txt": invoice(), "r.txt": receipt()})
    assert metadata(materialize(desk, month="2026-01", language="de"), "document_summaries")["documents"] == 0
    only_invoices = {"ops": {name: {"config": {"document_type": "invoice"}} for name in PER_DOCUMENT}}
    result = materialize(desk, only_invoices, language="de")
    assert [metadata(result, name)["documents"] for name in PER_DOCUMENT] == [0, 0, 1, 0, 0, 1, 1]
    assert desk.record("a.txt").title.startswith("Rechnung")


def test_the_command_runs_bounded_batches_that_dagster_keeps_without_content(desk, monkeypatch):
    monkeypatch.setattr(intake, "BATCH_FILES", 1)
    monkeypatch.setattr(plan, "COPY_SECONDS", 1e-9)
    desk.put("a.txt", invoice())
    desk.put("r.txt", receipt())
    assert "holds 2 documents" in desk.run("ingest", desk.folder).stdout
    assert "2 unchanged" in desk.run("ingest", desk.folder).stdout
    with dg.DagsterInstance.from_config(str(desk.archive.home / "dagster")) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True, True]
        assert not instance.telemetry_enabled
    stored = b"".join(file.read_bytes() for file in (desk.archive.home / "dagster").rglob("*") if file.is_file())
    assert b"Norvik" not in stored


def test_reprocess_reports_the_values_that_changed(desk, monkeypatch):
    desk.ingest({"a.txt": invoice(), "r.txt": receipt()})
    desk.run("set a.txt amount 99")
    monkeypatch.setenv("DOCMIND_LANGUAGE", "de")
    assert "Rechnung 2041" in desk.run("reprocess --type invoice").stdout
    assert json.loads(desk.run("show a.txt --json").stdout)["amount"] == "99.00"
    assert desk.record("r.txt").title.startswith("Receipt")


def tick(desk, **settings):
    defined = definitions(desk, **settings)
    with dg.instance_for_test() as instance:
        context = dg.build_sensor_context(instance=instance, definitions=defined)
        return defined.resolve_sensor_def("new_files").evaluate_tick(context).run_requests


def test_the_sensor_starts_a_run_only_for_a_settled_new_file(desk):
    assert not tick(desk, settle_seconds=0)
    desk.put("a.txt", invoice())
    assert not tick(desk, settle_seconds=3600)
    assert [request.partition_key for request in tick(desk, settle_seconds=0)] == [month_key(now())]
    desk.ingest()
    assert not tick(desk, settle_seconds=0, language="de")


def test_the_sensor_picks_up_unfinished_work_of_an_earlier_month(desk):
    desk.put("a.txt", invoice())
    intake.take_in(desk.archive, intake.survey(desk.archive, [desk.folder]).changed, 0)
    with desk.archive.writing() as connection:
        connection.execute("UPDATE progress SET ingested_at = '2026-02-27'")
    assert [request.partition_key for request in tick(desk)] == ["2026-02"]


def test_the_sensor_fails_clearly_on_a_missing_folder(desk):
    desk.folder.rmdir()
    with pytest.raises(dg.Failure, match="mounted"):
        tick(desk)
