"""What every asset shares: the partitions, the run config, and the pipeline resource."""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path

import dagster as dg
from pydantic import Field

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.progress import Scope
from docmind_assets.assets.liveness import process_tag
from docmind_assets.errors import InvalidValueError
from docmind_assets.model.registry import find_type
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.settings import Settings

MONTH_FORMAT = "%Y-%m"
# The start is fixed because partition keys are stored; `end_offset` adds the month that is still running.
MONTHS = dg.MonthlyPartitionsDefinition(start_date="2026-01", fmt=MONTH_FORMAT, timezone="UTC", end_offset=1)

PipelineResource = dg.ResourceParam[Pipeline]


class StageConfig(dg.Config):
    """Years of paperwork can arrive in one month, so a backfill can be narrowed further."""

    document_type: str | None = Field(default=None, description="Only documents of this type.")
    folder: str | None = Field(default=None, description="Only documents from this folder.")
    date_from: str | None = Field(default=None, description="Only documents dated this day (ISO) or later.")
    date_to: str | None = Field(default=None, description="Only documents dated this day (ISO) or earlier.")
    recompute: bool = Field(default=False, description="Also do documents whose result is up to date.")
    only_unfinished: bool = Field(default=False, description="Leave results of older versions or other settings.")
    retry_providers: bool = Field(default=True, description="Ask again where a provider could not be reached.")

    def scope(self, context: dg.AssetExecutionContext) -> Scope:
        start, end = (moment.replace(tzinfo=None) for moment in context.partition_time_window)
        return Scope(start, end, self._selection(), only_unfinished=self.only_unfinished)

    def _selection(self) -> DocumentFilter | None:
        if not (self.document_type or self.folder or self.date_from or self.date_to):
            return None
        document_type = find_type(self.document_type or "")
        if self.document_type and not document_type:
            raise InvalidValueError(f"{self.document_type!r} is not a document type.")
        return DocumentFilter(
            document_type=document_type,
            folder=Path(self.folder) if self.folder else None,
            date_from=date.fromisoformat(self.date_from) if self.date_from else None,
            date_to=date.fromisoformat(self.date_to) if self.date_to else None,
            status=None,
            include_superseded=True,
        )


def month_key(moment: datetime) -> str:
    return moment.strftime(MONTH_FORMAT)


def pipeline_resource(settings: Settings) -> dg.ResourceDefinition:
    @dg.resource(
        required_resource_keys={"duckdb", "ocr", "llm"},
        description="Runs the stages over the archive, on local worker processes or a Dask cluster.",
    )
    def pipeline(context: dg.InitResourceContext) -> Iterator[Pipeline]:
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, process_tag())
        ocr = context.resources.ocr
        configured = {
            "home": context.resources.duckdb.path.parent,
            "ocr": ocr.engine,
            "workers": ocr.workers,
            "worker_timeout": ocr.timeout,
        }
        with Pipeline(Archive(settings.model_copy(update=configured)), context.resources.llm) as opened:
            yield opened

    return pipeline
