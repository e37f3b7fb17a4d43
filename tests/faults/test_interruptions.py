import os
import random
import shutil
import signal
import subprocess
import sys
import time

import psutil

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
            time.sleep(moments.uniform(0.05, 1) * duration)
            kills_left -= ingest.poll() is None
            ingest.kill()
            processes.wait_until(lambda killed=ingest: not processes.left_by(killed))
        processes.finish(processes.docmind(desk, "ingest", desk.folder))
        assert timeless_export(desk) == undisturbed
        desk.run("verify")


def test_ctrl_c_stops_an_ingest_whose_workers_are_busy(desk, processes):
    fill(desk, 300)
    ingest = processes.docmind(desk, "ingest", desk.folder)
    processes.wait_until(lambda: any(desk.settings["home"].glob("store/*/*/pages*")))
    for worker in psutil.Process(ingest.pid).children():
        if "spawn_main" in " ".join(worker.cmdline()):
            worker.suspend()
    os.killpg(ingest.pid, signal.SIGINT)
    assert "Traceback" not in processes.finish(ingest, status=1)
    processes.wait_until(lambda: not processes.left_by(ingest))
    assert "1 file in quarantine" in processes.finish(processes.docmind(desk, "ingest", desk.folder))


def test_a_crash_or_hang_in_a_worker_costs_that_one_document(desk, processes, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        """import ctypes, time
from docmind_assets.parsing import sniff
real = sniff.media_type_of
def faulty(data):
    if b"CRASH" in data:
        ctypes.string_at(0)
    if b"HANG" in data:
        time.sleep(600)
    return real(data)
sniff.media_type_of = faulty
"""
    )
    for name in ("a", "CRASH", "b", "HANG", "c"):
        desk.put(f"{name}.txt", invoice(footer=name))
    processes.finish(processes.docmind(desk, "ingest", desk.folder, PYTHONPATH=tmp_path, DOCMIND_WORKER_TIMEOUT=4))
    errors = {record.file_name: record.error for record in desk.records() if record.error}
    assert errors.keys() == {"CRASH.txt", "HANG.txt"}
    assert "crashed" in errors["CRASH.txt"] and "longer than 4 seconds" in errors["HANG.txt"]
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


def test_a_backup_taken_during_an_ingest_is_whole_and_can_be_finished(desk, other_desk, processes, tmp_path):
    fill(desk, 300)
    ingest = processes.docmind(desk, "ingest", desk.folder)
    processes.wait_until(lambda: any(desk.settings["home"].glob("store/*/*/pages*")))
    desk.run("backup", tmp_path / "b.zip")
    processes.finish(ingest)
    other_desk.run("restore", tmp_path / "b.zip")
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
    assert subprocess.run([sys.executable, "-c", script]).returncode == 1
