"""Materialises the assets, in a series of bounded runs, until nothing is due."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from docmind_assets.archive.progress import Scope
from docmind_assets.assets.instance import instance_folder
from docmind_assets.assets.plan import RunPlan, next_run
from docmind_assets.errors import DocMindError
from docmind_assets.pipeline.intake import LEFT_OVER, Survey, survey
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.pipeline.upkeep import purge_removed

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

Materialize = Callable[[RunPlan], bool]


def ingest(pipeline: Pipeline, folders: Sequence[Path], *, only_unfinished: bool = False) -> Survey:
    """Returns what the folders held that was new or changed."""
    found = survey(pipeline.archive, folders)
    purge_removed(pipeline.archive)
    pipeline.retry_provisional(Scope())
    plan = next_run(pipeline, folders if found.changed else [], only_unfinished=only_unfinished, settle_seconds=0)
    if plan is None:
        return found
    pipeline.start_workers()
    with _dagster(pipeline) as materialize:
        while plan:
            are_files_left = materialize(plan)
            plan = next_run(
                pipeline, folders if are_files_left else [], only_unfinished=only_unfinished, settle_seconds=0
            )
    return found


@contextmanager
def _dagster(pipeline: Pipeline) -> Iterator[Materialize]:
    """Gives a function that does one run, and tells whether it left files uncopied."""
    folder = instance_folder(pipeline.archive.home)
    import dagster as dg

    from docmind_assets.assets.assembly import INGEST_JOB, build_definitions
    from docmind_assets.assets.runs import month_key

    definitions = build_definitions(
        pipeline.archive.settings, {"pipeline": dg.ResourceDefinition.hardcoded_resource(pipeline)}
    )
    job = definitions.resolve_job_def(INGEST_JOB.name)

    def materialize(plan: RunPlan) -> bool:
        result = job.execute_in_process(
            plan.config | QUIET, instance, partition_key=month_key(plan.month), tags={"docmind/started_by": "command"}
        )
        if not result.success:
            raise DocMindError("The run was stopped. What it had finished is kept: ingest again to go on.")
        return LEFT_OVER in result.asset_materializations_for_node("source_files")[0].metadata

    # Two processes that create Dagster's tables at the same moment trip over each other.
    with FileLock(folder / "setup.lock"):
        instance = dg.DagsterInstance.from_config(str(folder))
    with instance:
        yield materialize
