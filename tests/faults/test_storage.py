import os
import subprocess

import duckdb
import pytest

from tests.paperwork import invoice


@pytest.fixture
def small_disk(desk, tmp_path):
    """The archive's home on a file system of its own; gives a function that remounts it."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a file system needs root")
    desk.settings["home"] = disk / "home"
    yield lambda options: subprocess.run(["mount", "-o", f"remount,{options}", disk], check=True)
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("kilobytes_free", [0, 1200, 3000])
def test_a_full_disk_is_a_clear_error_and_the_archive_stays_whole(desk, processes, small_disk, kilobytes_free):
    desk.ingest({"first.txt": invoice()})
    disk = os.statvfs(desk.settings["home"])
    small_disk(f"size={(disk.f_blocks - disk.f_bfree) * disk.f_frsize // 1024 + kilobytes_free}k")
    for number in range(300):
        desk.put(f"{number}.txt", invoice(number, net=f"{number}.00"))
    output = processes.finish(processes.docmind(desk, "ingest", desk.folder), status=1)
    assert "Traceback" not in output and ("space" in output or "full" in output), output
    small_disk("size=256m")
    desk.run("verify")
    assert "301 documents" in processes.finish(processes.docmind(desk, "ingest", desk.folder))


def test_a_read_only_home_is_a_clear_error(desk, processes, small_disk):
    desk.ingest({"first.txt": invoice()})
    small_disk("ro")
    output = processes.finish(processes.docmind(desk, "ingest", desk.folder), status=1)
    assert "Read-only" in output and "Traceback" not in output
    small_disk("rw")
    desk.run("verify")


def test_another_program_that_holds_the_file_is_named(desk, processes):
    with duckdb.connect(desk.archive.database.path):
        assert "Another program holds" in processes.finish(processes.docmind(desk, "list"), status=1)
