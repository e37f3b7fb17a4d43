"""Dagster never learns that a run's process was killed, and the run would block the queue and the sensor for good."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
import psutil

from docmind_assets.assets.plan import JOB_NAME

PROCESS_TAG = "docmind/process"
# A run that has not named its process after this long never got one.
LONGEST_START_SECONDS = 600
BEGUN = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]


def process_tag() -> dict[str, str]:
    process = psutil.Process()
    return {PROCESS_TAG: f"{process.pid} {process.create_time()} {socket.gethostname()}"}


@contextmanager
def tagged_with_process(context: dg.InitResourceContext) -> Iterator[None]:
    """The tag is taken back afterwards: under another executor, the run goes on in other processes."""
    instance, run = context.instance, context.run
    if not (instance and run) or run.tags.get(PROCESS_TAG) == process_tag()[PROCESS_TAG]:
        yield
        return
    instance.add_run_tags(run.run_id, process_tag())
    try:
        yield
    finally:
        if run.job_name != JOB_NAME:
            instance.add_run_tags(run.run_id, {PROCESS_TAG: ""})


def _is_alive(tag: str) -> bool:
    pid, created, *host = tag.split()
    if host and host != [socket.gethostname()]:
        return True  # there is no telling from here
    try:
        process = psutil.Process(int(pid))
        # A pid is used again in time, and setting the clock shifts a creation time a little.
        return bool(abs(process.create_time() - float(created)) < 5 and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def cancel_dead_runs(instance: dg.DagsterInstance) -> None:
    """Of runs with no process named, only those of the ingest job: the instance may serve other projects too."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=BEGUN)):
        tag = record.dagster_run.tags.get(PROCESS_TAG)
        is_overdue = time.time() - record.update_timestamp.timestamp() > LONGEST_START_SECONDS
        is_dead = not _is_alive(tag) if tag else is_overdue and record.dagster_run.job_name == JOB_NAME
        if is_dead:
            instance.report_run_canceled(record.dagster_run, "Its process is gone. A later run finishes its work.")
