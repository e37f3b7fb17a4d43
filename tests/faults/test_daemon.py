import signal
from contextlib import suppress
from datetime import date

import httpx2

from docmind_assets.pipeline.lineage import upstream
from docmind_assets.pipeline.steps import RECORDS, STEPS
from tests.paperwork import invoice

BACKFILL = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) { __typename ... on PythonError { message } }
}"""
STALENESS = """{ assetNodeOrError(assetKey: {path: ["document_summaries"]}) { ... on AssetNode {
    staleStatus(partition: "2026-02")
    assetChecksOrError { ... on AssetChecks { checks { executionForLatestMaterialization { status } } } }
} } }"""


def graphql(port, query, **variables):
    body = {"query": query, "variables": variables}
    return httpx2.post(f"http://127.0.0.1:{port}/graphql", json=body, timeout=600, trust_env=False).json()["data"]


def staleness(port):
    """What the UI shows for the old month, and on the asset's node."""
    node = graphql(port, STALENESS)["assetNodeOrError"]
    [check] = node["assetChecksOrError"]["checks"]
    return node["staleStatus"], (check["executionForLatestMaterialization"] or {}).get("status")


def has_succeeded(port, run_count):
    with suppress(httpx2.ConnectError):
        runs = graphql(port, "{ runsOrError { ... on Runs { results { status } } } }")["runsOrError"]["results"]
        statuses = [run["status"] for run in runs]
        assert "FAILURE" not in statuses
        return statuses == ["SUCCESS"] * run_count
    return False


def test_the_sensor_ingests_new_files_and_a_backfill_keeps_overrides(desk, processes):
    desk.ingest({"old.txt": invoice()})
    desk.run("set old.txt amount 99")
    with desk.archive.writing() as connection:
        connection.execute("UPDATE progress SET ingested_at = '2026-02-27'")
        connection.execute("UPDATE unreported_changes SET month = '2026-02-01'")
    desk.put("new.txt", invoice("77", "Ostler Freight GmbH"))
    port = processes.free_port()
    settings = {"DOCMIND_FOLDERS": desk.folder, "DOCMIND_SETTLE_SECONDS": 1, "DOCMIND_LANGUAGE": "de"}
    # At the hour of the nightly schedule, that could start the run instead of the sensor.
    settings["DOCMIND_SCHEDULE"] = f"0 0 1 {(date.today().month + 5) % 12 + 1} *"
    daemon = processes.docmind(desk, "dagster", "--port", port, **settings)

    # One run for the new file, and one that reports the edit.
    processes.wait_until(lambda: has_succeeded(port, 2))
    processes.wait_until(lambda: staleness(port) == ("STALE", "FAILED"))
    assert desk.record("new.txt").title.startswith("Rechnung")
    assert desk.record("old.txt").title.startswith("Invoice")

    names = [step.name for step in (*upstream(STEPS[RECORDS])[1:], STEPS[RECORDS])]
    parameters = {"assetSelection": [{"path": [name]} for name in names], "partitionNames": ["2026-02"]}
    assert graphql(port, BACKFILL, parameters=parameters)["launchPartitionBackfill"] == {
        "__typename": "LaunchBackfillSuccess"
    }
    processes.wait_until(lambda: has_succeeded(port, 3))
    processes.wait_until(lambda: staleness(port) == ("FRESH", "SUCCEEDED"))
    assert (desk.record("old.txt").title[:8], desk.record("old.txt").amount) == ("Rechnung", 99)

    daemon.send_signal(signal.SIGTERM)
    processes.wait_for_end(daemon)
