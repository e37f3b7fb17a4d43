import pytest

from tests.paperwork import invoice


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_records(desk, processes, timeless_export, faulty_parser):
    distributed = pytest.importorskip("distributed")
    desk.put("99-held.txt", invoice(footer="HOLD"))
    desk.ingest({f"{number}.txt": invoice(number + 100, net=f"{number}.00") for number in range(200)})
    local = timeless_export(desk)
    desk.settings["home"] = desk.folder.with_name("on-cluster")
    port = processes.free_port()
    address = f"tcp://127.0.0.1:{port}"
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    processes.start("distributed.cli.dask_scheduler", "--port", port, *loopback)
    worker = ("distributed.cli.dask_worker", address, "--nthreads", 1, *loopback)
    workers = [processes.start(*worker, nanny, **faulty_parser.environment) for nanny in ("--no-nanny", "--nanny")]
    with distributed.Client(address, timeout=600) as client:
        client.wait_for_workers(2, timeout=600)
    ingest = processes.docmind(desk, "ingest", desk.folder, DOCMIND_DASK_SCHEDULER=address)
    faulty_parser.wait_until_held(ingest)
    workers[0].kill()
    faulty_parser.release()
    processes.finish(ingest)
    assert timeless_export(desk) == local


def test_a_scheduler_that_does_not_answer_is_a_clear_error(desk, processes, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("resources.cluster.CONNECT_SECONDS", 0.2)
    monkeypatch.setenv("DOCMIND_DASK_SCHEDULER", f"tcp://127.0.0.1:{processes.free_port()}")
    desk.put("a.txt", invoice())
    assert "No Dask scheduler" in desk.run("ingest", desk.folder, status=1).stderr
