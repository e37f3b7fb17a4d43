import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest


class Processes:
    """Starts real processes, and ends whatever they leave."""

    def __init__(self):
        self.started = []

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell tells background jobs to ignore Ctrl-C, and their children would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.started.append(process)
        return process

    def docmind(self, desk, *arguments, **environment):
        return self.start("docmind_assets", *arguments, DOCMIND_HOME=desk.settings["home"], **environment)

    def finish(self, process, status=0):
        output, _ = process.communicate(timeout=300)
        assert process.returncode == status, output
        return output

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
    def wait_until(condition, seconds=180):
        """The limit only ends a test that has failed."""
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.1)
        return result

    @staticmethod
    def free_port():
        with socket.create_server(("127.0.0.1", 0)) as server:
            return server.getsockname()[1]


@pytest.fixture
def processes():
    processes = Processes()
    yield processes
    for process in processes.started:
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        for left in {*family, *processes.left_by(process)}:
            if left.is_running():
                left.kill()
        process.communicate()


@pytest.fixture
def timeless_export():
    def export(desk):
        records = [json.loads(line) for line in desk.run("export --format jsonl").stdout.splitlines()]
        for record in records:
            del record["metadata"]["intelligence"]["pipeline"]["durations_ms"]
        return records

    return export
