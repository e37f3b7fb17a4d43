"""The one place where assets, checks, the job and resources come together."""

from collections.abc import Mapping

import dagster as dg

from docmind_assets.archive.archive import DATABASE_FILE
from docmind_assets.assets import automation, checks, documents, ledger, questions
from docmind_assets.assets.plan import JOB_NAME
from docmind_assets.assets.runs import pipeline_resource
from docmind_assets.providers import llm_endpoints
from docmind_assets.settings import Settings
from resources.dagster import DuckDbResource, OcrResource
from resources.llm.dagster import llm_resources

INGEST_JOB = dg.define_asset_job(JOB_NAME, description="Takes in new files and brings every stage up to date.")


def build_definitions(settings: Settings, resources: Mapping[str, object] | None = None) -> dg.Definitions:
    """`resources` replace those that the settings would give."""
    llm = settings.llm
    return dg.Definitions(
        assets=dg.load_assets_from_modules([documents, ledger, questions]),
        asset_checks=[checks.archive_health],
        jobs=[INGEST_JOB],
        schedules=[automation.build_schedule(settings)],
        sensors=[automation.build_sensor(settings)],
        # A process for each asset costs twenty times as much; the heavy steps have workers of their own.
        executor=dg.in_process_executor,
        resources={
            "duckdb": DuckDbResource(path=str(settings.home / DATABASE_FILE)),
            "ocr": OcrResource(engine=settings.ocr, workers=settings.workers, timeout=settings.worker_timeout),
            **llm_resources(
                llm_endpoints(settings), concurrency=llm.concurrency, retries=llm.retries, token_budget=llm.token_budget
            ),
            "pipeline": pipeline_resource(settings),
            # Assets hand nothing to each other but through the archive, so Dagster stores no content.
            "io_manager": dg.mem_io_manager,
            **(resources or {}),
        },
    )
