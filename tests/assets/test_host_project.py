"""DocMind inside somebody else's Dagster project."""

import os
import re
import subprocess
import sys
from pathlib import Path

import dagster as dg
import duckdb

from docmind_assets.assets.liveness import cancel_dead_runs
from tests.paperwork import invoice

ROOT = Path(__file__).parents[2]


def test_the_manuals_example_passes_its_own_test(tmp_path):
    page = (ROOT / "docs" / "dagster.md").read_text("utf-8")
    for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", page, re.S):
        (tmp_path / name).write_text(code, "utf-8")
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in ran.stdout, ran.stdout


def test_a_host_keeps_its_io_manager_and_executor_and_may_open_the_file_in_the_same_run(desk, project):
    handled = []

    class Listing(dg.IOManager):
        def handle_output(self, context, obj):
            handled.append((context.asset_key.path[-1], obj))

        def load_input(self, context):
            raise NotImplementedError

    @dg.asset(deps=["routed_types"], required_resource_keys={"archive"})
    def midway(context):
        return context.resources.archive.sql("SELECT count(*) FROM document_paths")

    @dg.asset(deps=["bookings"])
    def directly():
        with duckdb.connect(desk.settings["home"] / "archive.duckdb", read_only=True) as connection:
            return connection.execute("SELECT amount FROM bookings").fetchall()

    desk.put("a.txt", invoice())
    own = dg.Definitions(
        assets=[midway, directly],
        jobs=[dg.define_asset_job("everything")],
        resources={"io_manager": Listing(), "duckdb": "the host's own"},
        executor=dg.multiprocess_executor,
    )
    job = dg.Definitions.merge(project.definitions(), own).resolve_job_def("everything")
    job.execute_in_process(partition_key=project.month)
    assert handled == [("midway", [(1,)]), ("directly", [(120,)])]


def hosted_job():
    from docmind_assets import build_definitions

    own = dg.Definitions(jobs=[dg.define_asset_job("early", ["source_files", "parsed_documents"])])
    return dg.Definitions.merge(build_definitions(), own).resolve_job_def("early")


def test_with_a_process_for_each_asset_no_run_is_taken_for_dead(desk, project, monkeypatch):
    desk.put("a.txt", invoice())
    for name, value in {"FOLDERS": desk.folder, "SETTLE_SECONDS": 0, "WORKERS": 1}.items():
        monkeypatch.setenv(f"DOCMIND_{name}", str(value))
    job = dg.build_reconstructable_job(
        "tests.assets.test_host_project", "hosted_job", reconstructor_working_directory=str(ROOT)
    )
    with dg.execute_job(job, project.instance, tags={"dagster/partition": project.month}) as result:
        assert result.asset_materializations_for_node("parsed_documents")[0].metadata["documents"].value == 1
    tags = project.instance.get_run_by_id(result.run_id).tags
    going = project.instance.add_run(dg.DagsterRun("early", tags=tags, status=dg.DagsterRunStatus.STARTED))
    cancel_dead_runs(project.instance)
    assert not project.instance.get_run_by_id(going.run_id).is_finished


def test_neither_loading_nor_an_ingest_changes_the_environment(desk):
    script = """import os, sys, numpy, cv2
before = dict(os.environ)
from docmind_assets import HybridMetadataExtractor
from docmind_assets.cli import main
from docmind_assets.definitions import definitions
definitions()
main(["ingest", sys.argv[1]], standalone_mode=False)
HybridMetadataExtractor().extract(sys.argv[1])
assert dict(os.environ) == before, os.environ.items() ^ before.items()"""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    scan = ROOT / "examples" / "paperwork" / "receipt-scan.jpg"
    subprocess.run([sys.executable, "-c", script, scan], env=environment, check=True)


def test_no_private_module_of_dagster_or_langgraph_is_imported():
    private = re.compile(r"^\s*(?:from|import) (?:dagster|langgraph|langchain_core)[\w.]*\._\w", re.M)
    sources = [file for package in ("docmind_assets", "resources") for file in (ROOT / package).rglob("*.py")]
    assert sources and [file for file in sources if private.search(file.read_text("utf-8"))] == []
