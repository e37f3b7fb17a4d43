"""The assets from files to validated records."""

import math
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import dagster as dg
from pydantic import Field

from docmind_assets.archive.progress import Scope, reopen, scope_ids
from docmind_assets.assets.runs import MONTHS, PipelineResource, StageConfig
from docmind_assets.pipeline import parse_runner
from docmind_assets.pipeline.commits import StepReport
from docmind_assets.pipeline.intake import LEFT_OVER, survey, take_in
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.pipeline.stages import STAGES

# Dagster announces for each asset that backfill policies are in beta; the pinned minor version keeps them as they are.
warnings.filterwarnings("ignore", "Parameter `backfill_policy`", dg.BetaWarning)

STAGE_DESCRIPTIONS = {
    "routed_types": "One row for each document: its type and subtype, with a confidence and the reasons.",
    "document_summaries": "One row for each document: its subject, and a model's title and summary if one was asked.",
    "extracted_fields": "One row for each document: its dates, amounts, references and names, each with its evidence.",
    "resolved_correspondents": "One row for each document: the other party, matched to the archive's correspondents.",
    "tags": "One row for each document: its tags, from its topics and the tag rules in the settings.",
    "validated_records": "One record for each document: checked values, review reasons, and what it duplicates.",
}


class SourceConfig(dg.Config):
    folders: list[str] | None = Field(default=None, description="By default, the `folders` setting.")
    settle_seconds: float | None = Field(default=None, description="Leave files changed more recently than this.")
    seconds: float | None = Field(default=None, description="Leave the rest to the next run after this long.")


class ParseConfig(StageConfig):
    seconds: float | None = Field(default=None, description="Leave the rest to the next run after this long.")


@dg.asset(group_name="intake", code_version="1", kinds={"duckdb"})
def source_files(config: SourceConfig, pipeline: PipelineResource) -> dg.MaterializeResult[None]:
    """One row for each file in the source folders. New content is copied into the archive under its SHA-256."""
    settings, started = pipeline.archive.settings, time.monotonic()
    folders = settings.folders if config.folders is None else [Path(folder) for folder in config.folders]
    settle_seconds = settings.settle_seconds if config.settle_seconds is None else config.settle_seconds
    with pipeline.turn():
        found = survey(pipeline.archive, folders, settle_seconds)
        outcomes = take_in(pipeline.archive, found.changed, started + (config.seconds or math.inf))
    waiting = sum(pipeline.due_by_month(Scope()).values())
    pipeline.on_progress("expected", waiting + outcomes[LEFT_OVER])
    counts = {
        "unchanged": found.unchanged_count,
        "documents waiting": waiting,
        "unreadable folders": len(found.unreadable_folders),
        **outcomes,
    }
    return dg.MaterializeResult(metadata={**counts, "seconds": round(time.monotonic() - started, 2)})


@dg.asset(
    deps=[source_files],
    group_name="intake",
    code_version=parse_runner.VERSION,
    kinds={"python"},
    partitions_def=MONTHS,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def parsed_documents(
    context: dg.AssetExecutionContext, config: ParseConfig, pipeline: PipelineResource
) -> dg.MaterializeResult[None]:
    """One row for each document: pages, words with boxes and sections. An unreadable file is quarantined here."""
    return _materialize(context, config, pipeline, lambda scope: pipeline.parse(scope, config.seconds or math.inf))


def _stage_asset(name: str, upstream: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=name,
        deps=[upstream],
        description=STAGE_DESCRIPTIONS[name],
        group_name="extraction",
        code_version=STAGES[name].version,
        kinds={"duckdb"},
        partitions_def=MONTHS,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def stage(
        context: dg.AssetExecutionContext, config: StageConfig, pipeline: PipelineResource
    ) -> dg.MaterializeResult[None]:
        return _materialize(context, config, pipeline, lambda scope: pipeline.run_stage(name, scope))

    return stage


def _materialize(
    context: dg.AssetExecutionContext, config: StageConfig, pipeline: Pipeline, run: Callable[[Scope], StepReport]
) -> dg.MaterializeResult[None]:
    step, scope = context.asset_key.path[-1], config.scope(context)
    started, usage_before = time.monotonic(), pipeline.usage()
    with pipeline.turn():
        if config.recompute:
            reopen(pipeline.archive, step, scope_ids(pipeline.archive, scope))
        if config.retry_providers:
            pipeline.retry_provisional(scope, [step])
        report = run(scope)
    return dg.MaterializeResult(
        metadata={
            "documents": report.document_count,
            **report.outcomes,
            **(pipeline.usage() - usage_before),
            "seconds": round(time.monotonic() - started, 2),
            "worker seconds": round(report.worker_seconds, 2),
        }
    )


stage_assets = [
    _stage_asset(name, upstream) for upstream, name in zip([parse_runner.STEP, *STAGES], STAGES, strict=False)
]
