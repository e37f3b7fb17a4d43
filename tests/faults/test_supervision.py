"""The process that `docmind dagster` keeps around Dagster's, with a small program in Dagster's place."""

import os
import signal
import sys

import pytest

from docmind_assets.cli.supervision import supervise

SUPERVISOR = """
import os, sys
from docmind_assets.cli import supervision
supervision.GRACE_SECONDS = 0.2
sys.exit(supervision.supervise([sys.executable, "-m", "careless"], os.environ))
"""
# It leaves a child behind that ignores both signals.
CARELESS = """
import signal, subprocess, sys, time
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, signal.SIG_IGN)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
print("ready", flush=True)
time.sleep(600)
"""


def test_arguments_and_variables_arrive_whole_and_the_status_comes_back():
    check = "import os, sys; sys.exit(3 if sys.argv[1] == os.environ['FOLDER'] else 1)"
    folder = r'C:\Users\Ada Quill\my "papers"'
    assert supervise([sys.executable, "-c", check, folder], os.environ | {"FOLDER": folder}) == 3


def test_death_by_a_signal_is_reported_as_a_shell_does():
    assert supervise([sys.executable, "-c", "import os; os.kill(os.getpid(), 9)"], os.environ) == 137


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_reaches_the_program_and_nothing_is_left(processes, tmp_path, name):
    (tmp_path / "supervisor.py").write_text(SUPERVISOR)
    (tmp_path / "careless.py").write_text(CARELESS)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN and name == "SIGHUP":
        pytest.skip("the tests run under nohup")
    supervisor = processes.start("supervisor", PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path]))
    processes.wait_until(lambda: "ready" in processes.logs[supervisor].read_text())
    supervisor.send_signal(signal.Signals[name])
    processes.finish(supervisor, status=7)
