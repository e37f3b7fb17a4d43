"""Decides whether a run is needed, and which. It does not import Dagster, so finding nothing to do is quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from docmind_assets.answering import indexing
from docmind_assets.archive.progress import Scope
from docmind_assets.archive.sources import now
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.pipeline.stages import STAGES

JOB_NAME = "ingest"
# A run stops copying and parsing after these many seconds, so that its records appear while the rest waits.
COPY_SECONDS = 15
PARSE_SECONDS = 45


@dataclass(frozen=True)
class RunPlan:
    month: datetime
    config: dict[str, Any]


def next_run(pipeline: Pipeline, changed_folders: Sequence[Path], settle_seconds: float = 0) -> RunPlan | None:
    """New files come first; they belong to this month. Then whatever is unfinished, the earliest month first."""
    archive = pipeline.archive
    due = {} if changed_folders else pipeline.due_by_month(Scope(only_unfinished=True))
    if not (changed_folders or due or indexing.is_missing(archive) or indexing.standing_answers_due(archive)):
        return None
    stage = {"only_unfinished": True, "retry_providers": False}
    folders = [str(folder) for folder in changed_folders]
    configs = {
        "source_files": {"folders": folders, "settle_seconds": settle_seconds, "seconds": COPY_SECONDS},
        "parsed_documents": {**stage, "seconds": PARSE_SECONDS},
        **dict.fromkeys(STAGES, stage),
    }
    return RunPlan(min(due, default=now()), {"ops": {name: {"config": config} for name, config in configs.items()}})
