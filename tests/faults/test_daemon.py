import json
import signal
import urllib.request

from docmind_assets.archive.sources import now
from docmind_assets.assets.runs import month_key
from docmind_assets.pipeline.stages import STAGES
from tests.paperwork import invoice

BACKFILL = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) { __typename ... on PythonError { message } }
}"""


def graphql(port, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.load(response)["data"]
    except OSError:
        return None


def test_the_sensor_ingests_new_files_and_a_backfill_keeps_overrides(desk, processes):
    desk.ingest({"old.txt": invoice()})
    desk.run("set old.txt amount 99")
    desk.put("new.txt", invoice("77", "Ostler Freight GmbH"))
    port = processes.free_port()
    settings = {"DOCMIND_FOLDERS": desk.folder, "DOCMIND_SETTLE_SECONDS": 1, "DOCMIND_LANGUAGE": "de"}
    daemon = processes.docmind(desk, "dagster", "--port", port, **settings)

    def statuses():
        answer = graphql(port, "{ runsOrError { ... on Runs { results { status } } } }")
        return [run["status"] for run in answer["runsOrError"]["results"]] if answer else []

    processes.wait_until(lambda: statuses() == ["SUCCESS"])
    assert desk.record("new.txt").title.startswith("Rechnung")
    assert desk.record("old.txt").title.startswith("Invoice")

    parameters = {"assetSelection": [{"path": [name]} for name in STAGES], "partitionNames": [month_key(now())]}
    assert graphql(port, BACKFILL, parameters=parameters)["launchPartitionBackfill"] == {
        "__typename": "LaunchBackfillSuccess"
    }
    processes.wait_until(lambda: len(seen := statuses()) > 1 and set(seen) == {"SUCCESS"})
    assert (desk.record("old.txt").title[:8], desk.record("old.txt").amount) == ("Rechnung", 99)

    daemon.send_signal(signal.SIGTERM)
    daemon.communicate(timeout=120)
    processes.wait_until(lambda: not processes.left_by(daemon))
