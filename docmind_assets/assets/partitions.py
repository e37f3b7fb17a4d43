"""Assets are partitioned by the month in which a document was ingested."""

from datetime import datetime

import dagster as dg

from docmind_assets.archive.progress import Scope
from docmind_assets.pipeline.lineage import with_downstream
from docmind_assets.pipeline.step import Step

MONTH_FORMAT = "%Y-%m"
# The start is fixed because partition keys are stored; `end_offset` adds the month that is still running.
MONTHS = dg.MonthlyPartitionsDefinition(start_date="2026-01", fmt=MONTH_FORMAT, timezone="UTC", end_offset=1)


def month_key(moment: datetime) -> str:
    return moment.strftime(MONTH_FORMAT)


def is_monthly(step: Step) -> bool:
    """So are the steps before one that works on each document, or any new file would mark every month as stale."""
    return any(later.is_per_document for later in with_downstream([step.name]))


def months_of(context: dg.AssetExecutionContext) -> Scope:
    start, end = (moment.replace(tzinfo=None) for moment in context.partition_time_window)
    return Scope(start, end)
