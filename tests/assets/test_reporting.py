"""What Dagster's UI is told."""

from contextlib import closing

from docmind_assets.assets.plan import next_run
from docmind_assets.pipeline.steps import STEPS
from docmind_assets.pipeline.uploads import add_upload
from docmind_assets.pipeline.workers import Workers
from tests.paperwork import invoice, receipt

CODE_VERSION, DATA_VERSION = "dagster/code_version", "dagster/data_version"


def changed(before, after, key):
    return {name for name in STEPS if before[name][key] != after[name][key]}


def defined_versions(project, **settings):
    specs = project.definitions(**settings).resolve_all_asset_specs()
    return {spec.key.path[-1]: {CODE_VERSION: spec.code_version} for spec in specs}


def test_each_asset_reports_its_rows_and_logs_its_batches(desk, project):
    for name, content in {"a.txt": invoice(), "r.txt": receipt(), "empty.pdf": b""}.items():
        desk.put(name, content)
    said = project.run()
    rows = {name: metadata["dagster/row_count"] for name, metadata in said.items()}
    assert (
        rows.items() >= {"source_files": 3, "tags": 2, "validated_records": 3, "bookings": 2, "duplicates": 0}.items()
    )
    columns = {name: [one.name for one in said[name]["dagster/column_schema"].columns] for name in STEPS}
    assert "document_type" in columns["routed_types"] and "net_amount" in columns["bookings"]
    assert all(("preview" in said[name]) == bool(rows[name]) for name in STEPS)
    assert f"| {desk.id('a.txt')[:10]} | archived | invoice |" in said["validated_records"]["preview"]
    lines = [event.user_message for event in project.instance.all_logs(project.result.run_id)]
    assert "routed_types: 2 documents stored." in lines
    assert any("failed" in line and desk.id("empty.pdf")[:10] in line for line in lines)
    other_month = project.run(month="2026-01")["tags"]
    assert [one["dagster/partition_row_count"] for one in (said["tags"], other_month)] == [2, 0]


def test_a_data_version_changes_with_the_rows_alone(desk, project):
    desk.put("a.txt", invoice())
    first = project.run()
    assert not changed(first, project.run({"ops": {"parsed_documents": {"config": {"recompute": True}}}}), DATA_VERSION)
    desk.run("set a.txt tags office")
    assert changed(first, project.run(), DATA_VERSION) == {"tags", "validated_records", "bookings"}


def test_uploads_edits_and_removals_appear_as_materialisations(desk, project):
    desk.ingest({"a.txt": invoice(), "b.txt": invoice("7")})
    with closing(Workers(1, 600, None)) as workers:
        add_upload(desk.archive, workers, "r.txt", receipt().encode())
    desk.run("set a.txt amount 99")
    desk.run("remove b.txt")
    [request] = project.tick().run_requests
    said = project.run(request.run_config, request.partition_key)
    causes = {name: {key for key in said[name] if key in ("uploads", "edits", "removals")} for name in STEPS}
    assert causes["parsed_documents"] == {"uploads", "removals"}
    assert causes["validated_records"] == causes["bookings"] == {"uploads", "edits", "removals"}
    assert (said["validated_records"]["edits"], said["validated_records"]["dagster/row_count"]) == (1, 2)
    assert not project.tick().run_requests


def test_an_ingest_ends_although_someone_keeps_editing(desk):
    desk.ingest({"a.txt": invoice()})
    desk.run("set a.txt amount 99")
    first = next_run(desk.archive, [])
    assert first is not None
    assert next_run(desk.archive, [], earlier=[first]) is None


def test_a_changed_setting_shows_as_stale_until_it_is_backfilled(desk, project):
    desk.put("a.txt", invoice())
    assert not changed(project.run(), defined_versions(project), CODE_VERSION)
    stale = changed(defined_versions(project), defined_versions(project, language="de"), CODE_VERSION)
    assert {"document_summaries", "tags", "validated_records", "bookings"} <= stale
    assert not {"parsed_documents", "routed_types", "extracted_fields"} & stale

    tick = project.tick("stale_results", language="de")
    failed = {one.asset_key.path[-1] for one in tick.asset_events if not one.passed}
    assert failed == {"document_summaries", "tags", "validated_records"}
    assert not project.tick("stale_results", tick.cursor, language="de").asset_events

    # A run for a new file leaves the old results, and must not say otherwise.
    desk.put("r.txt", receipt())
    [request] = project.tick(language="de").run_requests
    german = defined_versions(project, language="de")
    assert changed(project.run(request.run_config, language="de"), german, CODE_VERSION) == stale
    assert not changed(project.run(language="de"), german, CODE_VERSION)
    assert {one.passed for one in project.tick("stale_results", tick.cursor, language="de").asset_events} == {True}
