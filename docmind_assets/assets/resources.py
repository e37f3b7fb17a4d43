"""The archive, OCR and the workers as Dagster resources. A step works with what these give it alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import dagster as dg
from pydantic import Field, PrivateAttr, SecretStr

from docmind_assets.archive.archive import Archive, require_archive
from docmind_assets.assets.liveness import tagged_with_process
from docmind_assets.assets.plan import JOB_NAME
from docmind_assets.errors import DocMindError
from docmind_assets.pipeline.workers import Workers
from docmind_assets.providers import build_ocr_service, llm_endpoints
from docmind_assets.settings import ProviderSettings, Settings, load_settings
from resources.lasting import Lasting, shared_or_own
from resources.llm.calls import Endpoint
from resources.llm.service import LlmService
from resources.ocr.mistral import MistralOcr

_NOT_GIVEN: Any = None  # to a type checker, a dependency is the resource and not the value that it gives


class ArchiveResource(dg.ConfigurableResource["ArchiveResource"]):
    """A DocMind archive. Your own assets read it with `sql`."""

    home: str = Field(description="The folder that holds the archive.")
    # Not config, so that no run or page shows a key or a password. By default, the settings in `home`.
    settings: dg.ResourceDependency[Settings | None] = _NOT_GIVEN
    shared: dg.ResourceDependency[Archive | None] = _NOT_GIVEN  # one that the caller keeps open
    _of_run: Archive | None = PrivateAttr(default=None)

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
        """The rows of one SELECT. It changes nothing, and waits its turn while a run or a command is writing."""
        require_archive(self._settings())
        return self.open().database.select(query, parameters)

    def open(self) -> Archive:
        """For DocMind's own assets. It makes the archive if there is none."""
        if self.shared and str(self.shared.home) == self.home:
            return self.shared
        return self._of_run or Archive(self._settings())

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["ArchiveResource"]:
        with ExitStack() as stack:
            # Any other job may hold an asset that opens the DuckDB file itself, so there it is closed between assets.
            if context.run and context.run.job_name == JOB_NAME:
                self._of_run = self.open()
                stack.enter_context(self._of_run.database.kept_open())
            yield self

    def _settings(self) -> Settings:
        if self.settings and str(self.settings.home) == self.home:
            return self.settings
        found = load_settings(home=self.home)
        return self.settings if self.settings and self.settings.home == found.home else found


class OcrResource(dg.ConfigurableResource[MistralOcr | None]):
    """How scans are read. A run may choose the local engine or another model, but cannot turn Mistral's on."""

    # Not a Literal: for one, Dagster ignores the value that `configure_at_launch` was given.
    engine: str = Field(default="local", description="`local` or `mistral`.")
    model: str = "mistral-ocr-latest"
    concurrency: int = 32
    retries: int = 2
    endpoint: dg.ResourceDependency[Endpoint | None] = _NOT_GIVEN
    lasting: dg.ResourceDependency[Lasting | None] = _NOT_GIVEN

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[MistralOcr | None]:
        if self.engine == "local":
            yield None
            return
        if self.engine != "mistral":
            raise DocMindError(f"`ocr.engine` is {self.engine!r}. It takes local or mistral.")
        if self.endpoint is None:
            raise DocMindError('Only the settings can send scans to Mistral: set `ocr = "mistral"` there.')
        with shared_or_own(self.lasting) as lasting:
            endpoint = replace(self.endpoint, model=self.model)
            yield lasting.keep(MistralOcr, endpoint, concurrency=self.concurrency, retries=self.retries)


class WorkersResource(dg.ConfigurableResource[Workers]):
    """The processes that parse documents and apply the rules: local ones, or the Dask cluster of the settings."""

    count: int | None = Field(default=None, description="Local processes; by default one for each core.")
    timeout: float = Field(default=300, description="Seconds after which a worker counts as hung.")
    # The cluster's address comes from here, so that no run config can send documents elsewhere.
    settings: dg.ResourceDependency[Settings | None] = _NOT_GIVEN
    lasting: dg.ResourceDependency[Lasting | None] = _NOT_GIVEN

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Workers]:
        scheduler = self.settings.dask_scheduler if self.settings else None
        with tagged_with_process(context), shared_or_own(self.lasting) as lasting:
            yield lasting.keep(Workers, self.count, self.timeout, scheduler)


def require_consent(own: Settings, llm: LlmService | None, ocr: MistralOcr | None, workers: Workers) -> None:
    """For an archive that is run with the resources of another: its documents go only where its `own` settings say."""
    own_ocr = build_ocr_service(own)
    allowed = {one.base_url for one in llm_endpoints(own)}
    consents = {
        "llm": all(one.base_url in allowed for one in (llm.endpoints if llm else ())),
        "ocr": not ocr or (own_ocr and own_ocr.endpoint.base_url == ocr.endpoint.base_url),
        "workers": workers.dask_scheduler in (None, own.dask_scheduler),
    }
    if refused := [name for name, has_consent in consents.items() if not has_consent]:
        raise DocMindError(
            f"The resource `{refused[0]}` would send documents where the settings of {own.home} do not."
            " Turn it off for this run, or build the definitions from those settings."
        )


def settings_of_run(settings: Settings, llm: LlmService | None, ocr: MistralOcr | None) -> Settings:
    """The settings as a run's resources have them. Stamps are made from these."""
    providers: dict[str, ProviderSettings] = {
        one.provider: ProviderSettings(
            model=one.model,
            base_url=one.base_url,
            api_key=SecretStr(one.api_key) if one.api_key else None,
            timeout=one.timeout,
            context_tokens=one.context_tokens,
        )
        for one in (llm.endpoints if llm else ())
    }
    return settings.model_copy(
        update={
            "llm": settings.llm.model_copy(update={"order": list(providers), **providers}),
            "ocr": "mistral" if ocr else "local",
            "mistral_ocr_model": ocr.endpoint.model if ocr else settings.mistral_ocr_model,
        }
    )
