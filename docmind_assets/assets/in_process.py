"""Dagster runs inside the calling process, recorded where the UI finds them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten

import dagster as dg
from filelock import FileLock
from sqlalchemy.exc import OperationalError

from docmind_assets.archive.archive import Archive
from docmind_assets.assets.assembly import Caller, assemble
from docmind_assets.assets.instance import instance_folder
from docmind_assets.assets.liveness import cancel_dead_runs, process_tag
from docmind_assets.assets.partitions import month_key
from docmind_assets.assets.plan import JOB_NAME, RunPlan
from docmind_assets.errors import DocMindError
from docmind_assets.pipeline.intake import LEFT_OVER
from docmind_assets.pipeline.steps import SOURCES
from docmind_assets.pipeline.watcher import Watcher
from resources.lasting import Lasting

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
LONGEST_CAUSE = 200  # Dagster goes on to list every setting that it knows


@contextmanager
def runs_in_process(archive: Archive, lasting: Lasting, watcher: Watcher) -> Iterator[Callable[[RunPlan], bool]]:
    """Gives a function that does one run, and tells whether it left files uncopied."""
    job = assemble(archive.settings, {}, Caller(archive, lasting, watcher)).resolve_job_def(JOB_NAME)

    def materialize(plan: RunPlan) -> bool:
        result = job.execute_in_process(
            plan.config | QUIET, instance, partition_key=month_key(plan.month), tags=process_tag()
        )
        return LEFT_OVER in result.asset_materializations_for_node(SOURCES)[0].metadata

    folder = instance_folder(archive.home)
    try:
        with open_instance(folder) as instance:
            cancel_dead_runs(instance)
            yield materialize
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except OperationalError as error:
        raise DocMindError(
            f"Dagster cannot keep its history in {folder} ({error.orig}). Is the disk full? Nothing is lost."
        ) from error


def open_instance(folder: Path) -> dg.DagsterInstance:
    try:
        # Two processes that create Dagster's tables at the same moment trip over each other.
        with FileLock(folder / "setup.lock"):
            return dg.DagsterInstance.local_temp(str(folder), overrides={"telemetry": {"enabled": False}})
    except (OperationalError, OSError):
        raise
    except Exception as error:  # Dagster lets those of its YAML parser through
        cause = shorten(str(error), LONGEST_CAUSE)
        raise DocMindError(f"Mend {folder / 'dagster.yaml'}, or delete it to get the defaults. {cause}") from error
