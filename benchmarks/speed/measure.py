"""Runs commands as a user would, and notes their time and memory."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CORES = 2
SAMPLE_SECONDS = 0.25

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float  # the peak of the largest process
    own_cpu_seconds: float  # of the first process, which is the one that writes
    cpu_seconds: float


def run(command: Command, **variables: str | Path) -> Measured:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DOCMIND_")}
    # An installed program has its bytecode compiled.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment |= {name: str(value) for name, value in variables.items()}
    started, peak, own, before = time.perf_counter(), 0, 0.0, os.times()
    process = psutil.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    with ThreadPoolExecutor(1) as waiter:
        ended = waiter.submit(lambda: (process.communicate()[1], time.perf_counter()))
        while not wait([ended], SAMPLE_SECONDS).done:
            with suppress(psutil.Error):
                peak = max(peak, *(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
                own = sum(process.cpu_times()[:2])
    errors, finished = ended.result()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command[:6]))} failed:\n{errors.decode()[-2000:]}")
    return Measured(finished - started, peak / 1e6, own, sum(os.times()[2:4]) - sum(before[2:4]))


def run_on_all_cores(commands: Sequence[Command]) -> float:
    """One thread for each process, as paperless-ngx sets it."""
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(
            pool.map(
                lambda command: subprocess.run(command, env=environment, capture_output=True, check=True), commands
            )
        )
    return time.perf_counter() - started


def docmind(home: Path, *arguments: str | Path) -> Measured:
    return run([sys.executable, "-m", "docmind_assets", *arguments], DOCMIND_HOME=home, DOCMIND_WORKERS=str(CORES))


def median_of(count: int, home: Path, *arguments: str | Path) -> float:
    return statistics.median(docmind(home, *arguments).seconds for _ in range(count))


def fresh_ingest(home: Path, *folders: Path) -> Measured:
    shutil.rmtree(home, ignore_errors=True)
    os.sync()  # or the disk would still be busy with the last archive
    return docmind(home, "ingest", *folders)


def report(work: str, seconds: float, remark: str = "") -> None:
    print(f"| {work} | {seconds:.2f} s | {remark} |", flush=True)
