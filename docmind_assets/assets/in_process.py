"""Dagster runs inside the calling process, recorded where the UI finds them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dagster as dg
from filelock import FileLock
from sqlalchemy.exc import OperationalError

from docmind_assets.assets.assembly import build_definitions
from docmind_assets.assets.event_log import open_instance
from docmind_assets.assets.instance import instance_folder
from docmind_assets.assets.liveness import cancel_dead_runs, process_tag
from docmind_assets.assets.plan import JOB_NAME, RunPlan
from docmind_assets.assets.runs import month_key
from docmind_assets.errors import DocMindError
from docmind_assets.pipeline.intake import LEFT_OVER
from docmind_assets.pipeline.pipeline import Pipeline

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@contextmanager
def runs_in_process(pipeline: Pipeline) -> Iterator[Callable[[RunPlan], bool]]:
    """Gives a function that does one run, and tells whether it left files uncopied."""
    resources = {"pipeline": dg.ResourceDefinition.hardcoded_resource(pipeline)}
    job = build_definitions(pipeline.archive.settings, resources).resolve_job_def(JOB_NAME)

    def materialize(plan: RunPlan) -> bool:
        result = job.execute_in_process(
            plan.config | QUIET, instance, partition_key=month_key(plan.month), tags=process_tag()
        )
        return LEFT_OVER in result.asset_materializations_for_node("source_files")[0].metadata

    folder = instance_folder(pipeline.archive.home)
    try:
        # Two processes that create Dagster's tables at the same moment trip over each other.
        with FileLock(folder / "setup.lock"):
            instance = open_instance(folder)
        with instance:
            cancel_dead_runs(instance)
            yield materialize
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except OperationalError as error:
        raise DocMindError(
            f"Dagster cannot keep its history in {folder} ({error.orig}). Is the disk full? Nothing is lost."
        ) from error
