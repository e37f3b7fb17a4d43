"""A run works with what its resources give it."""

import dagster as dg
import pytest

from docmind_assets import ArchiveResource, DocMindError, build_definitions
from docmind_assets.pipeline.steps import STEPS
from resources.errors import ResourceError
from tests.llm.documents import INVOICE, model_says, scan
from tests.llm.loopback import Loopback, ocr_reply
from tests.paperwork import invoice


@pytest.fixture
def server(desk):
    with Loopback() as loopback:
        loopback.always(model_says() | {"document_type": "invoice", "confidence": 0.9, "title": "Oak shelf"})
        provider = {"model": "first", "base_url": loopback.url}
        desk.settings["llm"] = {"openai": provider, "mistral": provider, "order": ["openai"], "when": "always"}
        yield loopback


def resources(**configs):
    return {"resources": {name: {"config": config} for name, config in configs.items()}}


def test_a_backfill_with_another_model_asks_that_model(desk, project, server):
    desk.put("a.txt", INVOICE)
    project.run()
    assert project.run()["routed_types"]["documents"] == 0
    asked = len(server.calls)
    said = project.run(resources(openai={"model": "second"}))
    assert [said[name]["documents"] for name in ("parsed_documents", "routed_types", "tags")] == [0, 1, 1]
    assert {call.body["model"] for call in server.calls[asked:]} == {"second"}
    assert desk.record("a.txt").metadata.intelligence.routing.model == "second"
    assert project.run(resources(openai={"model": "second"}))["routed_types"]["documents"] == 0


def test_off_means_off(desk, project, server):
    desk.put("a.txt", INVOICE)
    desk.put("scan.png", scan())
    settings = {"ocr": "mistral", "standing_questions": ["Who made the oak shelf?"]}
    said = project.run(resources(llm={"order": []}, ocr={"engine": "local"}), **settings)
    assert (server.calls, said["validated_records"]["documents"], said["query_answers"]["dagster/row_count"]) == (
        [],
        2,
        1,
    )


def test_run_config_keeps_the_settings_that_it_does_not_name(desk, project, server):
    desk.put("scan.png", scan())
    server.respond = lambda call: ocr_reply([INVOICE])
    project.run(resources(llm={"order": []}, ocr={"model": "second"}), ocr="mistral")
    assert [(call.step, call.body["model"]) for call in server.calls] == [("ocr", "second")]


@pytest.mark.parametrize("engine", ["mistral", "Local"])
def test_a_run_cannot_send_scans_to_a_provider_that_the_settings_do_not(desk, project, server, engine):
    desk.put("scan.png", scan())
    with pytest.raises(Exception, match="ocr") as refused:
        project.run(resources(ocr={"engine": engine}))
    assert (server.calls, isinstance(refused.value.__cause__, DocMindError)) == ([], True)


def test_another_archive_is_run_with_its_own_settings_and_no_provider_that_they_lack(desk, other_desk, project, server):
    desk.put("a.txt", INVOICE)
    other_desk.put("theirs.txt", INVOICE)
    other = {"home": str(other_desk.archive.home)}
    (other_desk.archive.home / "docmind.toml").write_text(f"folders = ['{other_desk.folder}']\nsettle_seconds = 0")
    with pytest.raises(DocMindError, match="`llm` would send documents"):
        project.run(resources(archive=other))
    project.run(resources(archive=other, llm={"order": []}))
    assert [record.file_name for record in other_desk.records()] == ["theirs.txt"]
    assert (server.calls, desk.settings["home"].exists()) == ([], False)


def test_sensors_and_the_schedule_get_the_archive_as_a_resource(desk, project, monkeypatch):
    desk.put("a.txt", INVOICE)
    (desk.archive.home / "docmind.toml").write_text(f"folders = ['{desk.folder}']\nsettle_seconds = 0")
    monkeypatch.setenv("PAPERWORK", str(desk.archive.home))
    defined = build_definitions(resources={"archive": ArchiveResource(home=dg.EnvVar("PAPERWORK"))})
    monkeypatch.setattr(project, "definitions", lambda: defined)
    assert (len(project.tick().run_requests), bool(project.tick("stale_results").asset_events)) == (1, True)
    with dg.build_schedule_context(
        project.instance, resources=defined.resources, repository_def=defined.get_repository_def()
    ) as context:
        assert defined.resolve_schedule_def("scheduled_ingest").evaluate_tick(context).run_requests


def test_a_selection_without_the_steps_across_documents_still_counts_a_copy_once(desk, project):
    for name, text in {"a.txt": invoice(), "b.txt": invoice(footer="Again.")}.items():
        desk.put(name, text)
    defined = project.definitions()
    named = STEPS.keys() - {"owner_names", "correspondents", "document_versions", "duplicates", "bookings"}
    dg.materialize(defined.assets, resources=defined.resources, selection=list(named), partition_key=project.month)
    assert defined.resources["archive"].sql("SELECT correspondent_name FROM bookings") == [("Norvik Ltd",)]


@pytest.mark.parametrize(
    "query", ["DELETE FROM records", "SELECT 1; DROP TABLE records", "COPY records TO 'out.csv'", "ATTACH 'other.db'"]
)
def test_sql_only_reads(desk, query):
    archive = ArchiveResource(home=str(desk.archive.home))
    with pytest.raises(ResourceError, match="read-only"):
        archive.sql(query)
    assert archive.sql("SELECT count(*), ? FROM records", ["x"]) == [(0, "x")]


def test_sql_makes_no_archive(desk):
    with pytest.raises(DocMindError, match="no archive"):
        ArchiveResource(home=str(desk.settings["home"])).sql("SELECT 1")
    assert not desk.settings["home"].exists()
