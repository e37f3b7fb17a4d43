"""What a materialisation tells Dagster: counts, columns, versions and a preview, but no document's content."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import dagster as dg

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.archive.row_summary import RowSummary, summarize_rows
from docmind_assets.assets.partitions import MONTH_FORMAT, is_monthly
from docmind_assets.pipeline.backlog import stale_across, stale_results
from docmind_assets.pipeline.lineage import code_version, upstream
from docmind_assets.pipeline.step import EachDocument, Parsing, Step

CODE_VERSION_TAG = "dagster/code_version"
_RESULT_COLUMNS = ("document_id", "version", "outcome")
_LONG_ID = re.compile(r"\b([0-9a-f]{10})[0-9a-f]{54}\b")


def materialization(
    context: dg.AssetExecutionContext, archive: Archive, step: Step, months: Scope, counts: Mapping[str, float]
) -> dg.MaterializeResult[None]:
    results = f"SELECT {', '.join(_RESULT_COLUMNS)}, digest FROM step_results WHERE step = '{step.name}'"
    shown = step.shown if step.rows else _RESULT_COLUMNS
    with archive.reading():
        rows = summarize_rows(archive, step.rows or results, shown, months if is_monthly(step) else None)
        tags = {CODE_VERSION_TAG: _version_of_results(archive, step, months)}
    metadata: dict[str, Any] = {
        **counts,
        "dagster/row_count": rows.count,
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(*column) for column in _columns(step, rows).items()]),
    }
    if rows.preview:
        metadata["preview"] = dg.MetadataValue.md(_as_markdown(shown, rows))
    if is_monthly(step) and "document_id" in rows.columns:
        for key in context.partition_keys:
            count = rows.count_by_month.get(datetime.strptime(key, MONTH_FORMAT), 0)
            context.add_asset_metadata({"dagster/partition_row_count": count}, partition_key=key)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(rows.digest), tags=tags)


def _version_of_results(archive: Archive, step: Step, months: Scope) -> str:
    """Dagster would record the definition's version, even for a run that had other resources or left stale results."""
    steps = [*upstream(step), step]
    is_stale = stale_results(archive, steps, months) or stale_across(archive, steps)
    return code_version(step, archive.settings) + ("-partly" if is_stale else "")


def _columns(step: Step, rows: RowSummary) -> dict[str, str]:
    if step.rows or not isinstance(step.work, Parsing | EachDocument):
        return rows.columns
    fields = step.work.result_type.model_fields
    return {"document_id": "str"} | {name: _type_name(field.annotation) for name, field in fields.items()}


def _type_name(annotation: Any) -> str:
    return annotation.__name__ if type(annotation) is type else re.sub(r"\w+\.|<class '|'>", "", str(annotation))


def _as_markdown(columns: tuple[str, ...], rows: RowSummary) -> str:
    lines = [columns, ["---"] * len(columns), *rows.preview]
    table = "\n".join(f"| {' | '.join('' if cell is None else str(cell) for cell in line)} |" for line in lines)
    return _LONG_ID.sub(r"\1", table)
