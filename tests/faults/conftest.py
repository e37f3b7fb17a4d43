import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

# Only a test that has failed waits this long.
PATIENCE_SECONDS = 600


class Processes:
    """Starts real processes, and ends whatever they leave."""

    def __init__(self, folder):
        self.folder = folder
        self.logs = {}

    def start(self, *arguments, **environment):
        # A pipe that nobody reads would fill up, and stall a process that runs for long.
        log = self.folder / f"process-{len(self.logs)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                env=os.environ | {name: str(value) for name, value in environment.items()},
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # A shell tells background jobs to ignore Ctrl-C, and their children would inherit that.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.logs[process] = log
        return process

    def docmind(self, desk, *arguments, **environment):
        return self.start("docmind_assets", *arguments, DOCMIND_HOME=desk.settings["home"], **environment)

    def finish(self, process, status=0):
        self.wait_for_end(process)
        output = self.logs[process].read_text()
        assert process.returncode == status, output
        return output

    def wait_for_end(self, process):
        """Of the process, and of all that it started."""
        process.wait(PATIENCE_SECONDS)
        self.wait_until(lambda: not self.left_by(process))

    def left_by(self, process):
        left = []
        for other in psutil.process_iter():
            try:
                if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                    left.append(other)
            except (OSError, psutil.Error):
                continue
        return left

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.1)

    @staticmethod
    def free_port():
        with socket.create_server(("127.0.0.1", 0)) as server:
            return server.getsockname()[1]


class FaultyParser:
    """Processes started with `environment` load `faulty_parser/sitecustomize.py`."""

    def __init__(self, folder):
        self.held, self.released = folder / "held", folder / "released"
        here = Path(__file__).parent
        path = os.pathsep.join(map(str, [here / "faulty_parser", here.parents[1]]))
        self.environment = {"PYTHONPATH": path, "HELD_FILE": self.held, "RELEASED_FILE": self.released}

    def wait_until_held(self, ingest):
        Processes.wait_until(lambda: self.held.exists() or ingest.poll() is not None)
        assert ingest.poll() is None

    def release(self):
        self.released.touch()


@pytest.fixture
def faulty_parser(tmp_path):
    return FaultyParser(tmp_path)


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    for process, log in processes.logs.items():
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        for left in {*family, *processes.left_by(process)}:
            with suppress(psutil.NoSuchProcess):
                left.kill()
        process.wait()
        print(log.read_text())  # pytest shows it if the test failed


@pytest.fixture
def timeless_export():
    def export(desk):
        records = [json.loads(line) for line in desk.run("export --format jsonl").stdout.splitlines()]
        for record in records:
            del record["metadata"]["intelligence"]["pipeline"]["durations_ms"]
        return records

    return export
