import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from resources.workers import LocalWorkers
from tests.paperwork import invoice, mail, receipt

KILLS_FOR_EACH_ARCHIVE = 2


def fill(desk, count):
    for number in range(count):
        desk.put(
            f"{number}.txt", invoice(1000 + number, f"Supplier {'ABCDEFG'[number % 7] * 5} Ltd", net=f"{number}.50")
        )
    desk.put("copy.txt", invoice(1003, "Supplier DDDDD Ltd", net="3.50", footer="Again."))
    desk.put("mail.eml", mail({"slip.txt": receipt()}))
    desk.put("empty.pdf", b"")


def start_held_ingest(desk, processes, faulty_parser):
    """It is midway, and cannot end before the parser is released."""
    fill(desk, 300)
    desk.put("99-held.txt", invoice(footer="HOLD"))
    ingest = processes.docmind(desk, "ingest", desk.folder, **faulty_parser.environment)
    faulty_parser.wait_until_held(ingest)
    return ingest


def test_after_kills_at_random_moments_a_rerun_gives_the_same_export(desk, processes, timeless_export, pytestconfig):
    fill(desk, 300)
    started = time.monotonic()
    processes.finish(processes.docmind(desk, "ingest", desk.folder))
    duration, undisturbed = time.monotonic() - started, timeless_export(desk)
    moments, kills_left = random.Random(8), pytestconfig.getoption("kills")
    while kills_left > 0:
        shutil.rmtree(desk.settings["home"])
        for _ in range(KILLS_FOR_EACH_ARCHIVE):
            ingest = processes.docmind(desk, "ingest", desk.folder)
            with suppress(subprocess.TimeoutExpired):
                ingest.wait(moments.uniform(0.05, 1) * duration)
            kills_left -= ingest.poll() is None
            ingest.kill()
            processes.wait_for_end(ingest)
        processes.finish(processes.docmind(desk, "ingest", desk.folder))
        assert timeless_export(desk) == undisturbed
        desk.run("verify")


def test_ctrl_c_stops_an_ingest_whose_workers_are_busy(desk, processes, faulty_parser):
    ingest = start_held_ingest(desk, processes, faulty_parser)
    for worker in psutil.Process(ingest.pid).children():
        if "spawn_main" in " ".join(worker.cmdline()):
            worker.suspend()
    os.killpg(ingest.pid, signal.SIGINT)
    assert "Traceback" not in processes.finish(ingest, status=1)
    assert "1 file in quarantine" in processes.finish(processes.docmind(desk, "ingest", desk.folder))


def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting(capfd):
    workers = LocalWorkers(1, 600, os.getpid)
    for worker in multiprocessing.active_children():
        os.kill(worker.pid, signal.SIGINT)
    assert workers.submit(abs, -1).result() == 1
    workers.shutdown()
    assert not capfd.readouterr().err


def test_a_crash_or_hang_in_a_worker_costs_that_one_document(desk, processes, faulty_parser):
    for name in ("a", "CRASH", "b", "HOLD", "c"):
        desk.put(f"{name}.txt", invoice(footer=name))
    environment = faulty_parser.environment | {"DOCMIND_WORKER_TIMEOUT": 0.5}
    processes.finish(processes.docmind(desk, "ingest", desk.folder, **environment))
    errors = {record.file_name: record.error for record in desk.records() if record.error}
    assert errors.keys() == {"CRASH.txt", "HOLD.txt"}
    assert "crashed" in errors["CRASH.txt"] and "longer than 0.5 seconds" in errors["HOLD.txt"]
    assert "2 of 2" in desk.run("retry").stdout


def test_two_ingests_an_edit_and_a_question_at_once(desk, processes):
    desk.ingest({"first.txt": invoice("1", net="1000.00")})
    fill(desk, 300)
    ingests = [processes.docmind(desk, "ingest", desk.folder, DOCMIND_LANGUAGE="de") for _ in range(2)]
    amount = 0
    while any(ingest.poll() is None for ingest in ingests):
        amount += 1
        question = processes.docmind(desk, "ask", "How much did I spend with Norvik?")
        processes.finish(processes.docmind(desk, "set", "first.txt", "amount", amount))
        processes.finish(question)
    for ingest in ingests:
        processes.finish(ingest)
    assert desk.record("first.txt").amount == amount
    assert len(desk.records()) == 305
    desk.run("verify")


def test_a_backup_taken_during_an_ingest_is_whole_and_can_be_finished(desk, other_desk, processes, faulty_parser):
    ingest, backup = start_held_ingest(desk, processes, faulty_parser), desk.folder.with_name("b.zip")
    desk.run("backup", backup)
    faulty_parser.release()
    processes.finish(ingest)
    other_desk.run("restore", backup)
    other_desk.run("verify")
    other_desk.ingest()
    assert [record.title for record in other_desk.records()] == [record.title for record in desk.records()]


def test_ctrl_c_ends_the_process_even_if_something_swallows_it():
    script = """import signal, time
from docmind_assets.cli.interrupts import ending_on_interrupt
signal.signal(signal.SIGINT, lambda *_: None)
with ending_on_interrupt():
    signal.raise_signal(signal.SIGINT)
    time.sleep(60)"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (1, "")


def test_workers_start_as_tasks_need_them(tmp_path):
    workers, before = LocalWorkers(3, 600, int), len(multiprocessing.active_children())
    assert len({workers.submit(os.getpid).result() for _ in range(5)}) == 1
    os.mkfifo(pipe := tmp_path / "pipe")
    # Each of the two waits for the other.
    read, written = workers.submit(pipe.read_text), workers.submit(pipe.write_text, "both")
    assert (read.result(), written.result(), len(multiprocessing.active_children())) == ("both", 4, before + 1)
    workers.shutdown()
