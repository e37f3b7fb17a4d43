"""Shows on the asset graph which results are stale. Dagster does that itself only for assets without partitions."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import dagster as dg

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.assets.partitions import month_key
from docmind_assets.assets.resources import ArchiveResource
from docmind_assets.pipeline.backlog import stale_results
from docmind_assets.pipeline.lineage import names_of, upstream
from docmind_assets.pipeline.steps import STEPS

CHECK_NAME = "up_to_date"
SENSOR_SECONDS = 15


def _verdicts(archive: Archive) -> dict[str, dict[str, Any]]:
    """For each step, the arguments of its check's result."""
    steps = [step for step in STEPS.values() if step.is_per_document]
    stale, verdicts = stale_results(archive, steps, Scope()), {}
    for step in steps:
        causes = [count for count in stale if count.step in names_of([*upstream(step), step])]
        by_step: Counter[str] = Counter()
        for count in causes:
            by_step[f"stale in {count.step}"] += count.document_count
        months = ", ".join(sorted({month_key(count.month) for count in causes}))
        remedy = f"Another version, setting or provider made results of {months}. Backfill, or run `docmind ingest`."
        verdicts[step.name] = {"passed": not causes, "description": remedy if causes else None, "metadata": by_step}
    return verdicts


def build_staleness_checks() -> dg.AssetChecksDefinition:
    description = "Its results, and those that it reads, were made by the present versions, settings and providers."
    names = [step.name for step in STEPS.values() if step.is_per_document]

    @dg.multi_asset_check(
        specs=[dg.AssetCheckSpec(CHECK_NAME, asset=name, description=description) for name in names], can_subset=True
    )
    def results_are_up_to_date(
        context: dg.AssetCheckExecutionContext, archive: ArchiveResource
    ) -> Iterator[dg.AssetCheckResult]:
        verdicts = _verdicts(archive.open())
        for key in context.selected_asset_check_keys:
            verdict = verdicts[key.asset_key.path[-1]]
            yield dg.AssetCheckResult(
                asset_key=key.asset_key, check_name=CHECK_NAME, severity=dg.AssetCheckSeverity.WARN, **verdict
            )

    return results_are_up_to_date


def build_staleness_sensor() -> dg.SensorDefinition:
    @dg.sensor(
        name="stale_results", minimum_interval_seconds=SENSOR_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def report_staleness(context: dg.SensorEvaluationContext, archive: ArchiveResource) -> dg.SensorResult:
        """Keeps the checks `up_to_date` current without a run, so that a changed setting shows before any is made."""
        before, now, verdicts = json.loads(context.cursor or "{}"), {}, _verdicts(archive.open())
        for name, verdict in verdicts.items():
            # Dagster hides a check's result once its asset is materialised again.
            latest = context.instance.get_latest_materialization_event(dg.AssetKey(name))
            now[name] = [verdict, latest and latest.timestamp]
        events = [
            dg.AssetCheckEvaluation(dg.AssetKey(name), CHECK_NAME, severity=dg.AssetCheckSeverity.WARN, **verdict)
            for name, verdict in verdicts.items()
            if now[name] != before.get(name)
        ]
        return dg.SensorResult(asset_events=[*events], cursor=json.dumps(now))

    return report_staleness
