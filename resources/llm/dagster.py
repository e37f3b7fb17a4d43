"""The providers as Dagster resources. Keys travel in `endpoint`, which is not config, so no run or page shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from dagster import ConfigurableResource, InitResourceContext, ResourceDependency

from resources.errors import ResourceError
from resources.lasting import Lasting, shared_or_own
from resources.llm.calls import Endpoint, ProviderName
from resources.llm.service import LlmService


class ProviderResource(ConfigurableResource[Endpoint | None]):
    """A run may choose another model or timeout, but cannot move the key to another address or turn a provider on."""

    endpoint: ResourceDependency[Endpoint | None]
    model: str | None = None
    timeout: float | None = None

    def create_resource(self, context: InitResourceContext) -> Endpoint | None:
        if self.endpoint is None:
            return None
        return replace(
            self.endpoint, model=self.model or self.endpoint.model, timeout=self.timeout or self.endpoint.timeout
        )


class MistralResource(ProviderResource):
    """Mistral's chat models."""


class GeminiResource(ProviderResource):
    """Google's Gemini models."""


class OpenAiResource(ProviderResource):
    """OpenAI's chat models, or a local server that speaks its protocol."""


class LlmResource(ConfigurableResource[LlmService | None]):
    """The providers behind one service, in `order`. Assets receive the service, or None when no provider is on."""

    mistral: ResourceDependency[Endpoint | None]
    gemini: ResourceDependency[Endpoint | None]
    openai: ResourceDependency[Endpoint | None]
    lasting: ResourceDependency[Lasting | None]
    order: list[str]
    concurrency: int
    retries: int
    token_budget: int

    @contextmanager
    def yield_for_execution(self, context: InitResourceContext) -> Iterator[LlmService | None]:
        by_name = {"mistral": self.mistral, "gemini": self.gemini, "openai": self.openai}
        if unknown := set(self.order) - by_name.keys():
            raise ResourceError(f"`llm.order` names {', '.join(sorted(unknown))}. It takes {', '.join(by_name)}.")
        endpoints = tuple(endpoint for name in dict.fromkeys(self.order) if (endpoint := by_name[name]))
        limits = {"concurrency": self.concurrency, "retries": self.retries, "token_budget": self.token_budget}
        with shared_or_own(self.lasting) as lasting:
            yield lasting.keep(LlmService, endpoints, **limits) if endpoints else None


def llm_resources(endpoints: list[Endpoint], lasting: Lasting | None = None, **limits: Any) -> dict[str, Any]:
    """The resources `mistral`, `gemini`, `openai` and `llm`, for `Definitions`."""
    by_name: dict[ProviderName, Endpoint] = {endpoint.provider: endpoint for endpoint in endpoints}
    # Only a resource that is configured at launch passes its run config on to one that nests it.
    providers: dict[str, Any] = {
        "mistral": MistralResource.configure_at_launch(endpoint=by_name.get("mistral")),
        "gemini": GeminiResource.configure_at_launch(endpoint=by_name.get("gemini")),
        "openai": OpenAiResource.configure_at_launch(endpoint=by_name.get("openai")),
    }
    service = LlmResource.configure_at_launch(**providers, **limits, lasting=lasting, order=list(by_name))
    return {**providers, "llm": service}
