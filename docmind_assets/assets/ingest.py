"""Materialises the assets, in a series of bounded runs, until nothing is due."""

from collections.abc import Sequence
from pathlib import Path

from docmind_assets.archive.progress import Scope
from docmind_assets.assets.plan import next_run
from docmind_assets.pipeline.intake import Survey, survey
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.pipeline.upkeep import purge_removed


def ingest(pipeline: Pipeline, folders: Sequence[Path], *, only_unfinished: bool = False) -> Survey:
    """Returns what the folders held that was new or changed."""
    found = survey(pipeline.archive, folders)
    purge_removed(pipeline.archive)
    pipeline.retry_provisional(Scope())
    # Once only: a process with other settings makes results that look stale here, and the two would never finish.
    if not only_unfinished and pipeline.due_by_month(Scope()):
        pipeline.reopen_stale(Scope())
    if plan := next_run(pipeline, folders if found.changed else []):
        # The workers start up while Dagster is imported, which an ingest with nothing to do never needs.
        pipeline.start_workers()
        from docmind_assets.assets.in_process import runs_in_process

        with runs_in_process(pipeline) as materialize:
            while plan:
                are_files_left = materialize(plan)
                plan = next_run(pipeline, folders if are_files_left else [])
    return found
