"""The one place where assets, checks, the job and resources come together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import dagster as dg

from docmind_assets.archive.archive import Archive
from docmind_assets.assets import automation, staleness
from docmind_assets.assets.checks import archive_health
from docmind_assets.assets.plan import JOB_NAME
from docmind_assets.assets.resources import ArchiveResource, OcrResource, WorkersResource
from docmind_assets.assets.step_assets import step_asset
from docmind_assets.pipeline.steps import STEPS
from docmind_assets.pipeline.watcher import Watcher
from docmind_assets.providers import build_ocr_service, llm_endpoints
from docmind_assets.settings import Settings, load_settings
from resources.lasting import Lasting
from resources.llm.dagster import llm_resources


def build_definitions(
    settings: Settings | None = None, resources: Mapping[str, object] | None = None
) -> dg.Definitions:
    """DocMind's assets, checks, job, schedule, sensors and resources, to merge with your own.

    `settings` are by default those of the environment. `resources` replace the ones that the settings would give.
    They name no executor and no IO manager, so yours stay in force.
    """
    return assemble(settings or load_settings(), resources or {}, Caller())


@dataclass(frozen=True)
class Caller:
    """What a command that does a series of runs keeps from one to the next."""

    archive: Archive | None = None
    lasting: Lasting | None = None
    watcher: Watcher = field(default_factory=Watcher)


def assemble(settings: Settings, resources: Mapping[str, object], caller: Caller) -> dg.Definitions:
    assets = [step_asset(step, settings, caller.watcher) for step in STEPS.values()]
    job = dg.define_asset_job(
        JOB_NAME,
        # The checks for stale results are left to their sensor: each would add to the cost of every run.
        dg.AssetSelection.assets(*assets).without_checks() | dg.AssetSelection.checks(archive_health),
        description="Takes in new files and brings every step up to date.",
        # A process for each asset costs twenty times as much; the heavy steps have workers of their own.
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(
        assets=assets,
        asset_checks=[archive_health, staleness.build_staleness_checks()],
        jobs=[job],
        schedules=[automation.build_schedule(settings)],
        sensors=[automation.build_sensor(), staleness.build_staleness_sensor()],
        resources={**_resources_of(settings, caller), **resources},
    )


def _resources_of(settings: Settings, caller: Caller) -> dict[str, object]:
    llm, ocr, lasting = settings.llm, build_ocr_service(settings), caller.lasting
    # Configured at launch, a resource takes run config that names some of its fields and keeps the rest.
    return {
        "archive": ArchiveResource(home=str(settings.home), settings=settings, shared=caller.archive),
        "workers": WorkersResource.configure_at_launch(
            count=settings.workers, timeout=settings.worker_timeout, settings=settings, lasting=lasting
        ),
        "ocr": OcrResource.configure_at_launch(
            engine=settings.ocr,
            model=settings.mistral_ocr_model,
            concurrency=llm.concurrency,
            retries=llm.retries,
            endpoint=ocr.endpoint if ocr else None,
            lasting=lasting,
        ),
        **llm_resources(
            llm_endpoints(settings),
            lasting,
            concurrency=llm.concurrency,
            retries=llm.retries,
            token_budget=llm.token_budget,
        ),
    }
