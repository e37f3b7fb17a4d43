"""The providers as Dagster resources. Keys travel in `endpoint`, which is not config, so no run or page shows them."""

from dataclasses import replace
from typing import Any

from dagster import ConfigurableResource, InitResourceContext, ResourceDependency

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
    order: list[str]
    concurrency: int
    retries: int
    token_budget: int

    def create_resource(self, context: InitResourceContext) -> LlmService | None:
        by_name = {"mistral": self.mistral, "gemini": self.gemini, "openai": self.openai}
        endpoints = [endpoint for name in dict.fromkeys(self.order) if (endpoint := by_name[name])]
        if not endpoints:
            return None
        return LlmService(endpoints, concurrency=self.concurrency, retries=self.retries, token_budget=self.token_budget)


def llm_resources(endpoints: list[Endpoint], *, concurrency: int, retries: int, token_budget: int) -> dict[str, Any]:
    """The resources `mistral`, `gemini`, `openai` and `llm`, for `Definitions`."""
    by_name: dict[ProviderName, Endpoint] = {endpoint.provider: endpoint for endpoint in endpoints}
    # Only a resource that is configured at launch passes its run config on to one that nests it.
    providers: dict[str, Any] = {
        "mistral": MistralResource.configure_at_launch(endpoint=by_name.get("mistral")),
        "gemini": GeminiResource.configure_at_launch(endpoint=by_name.get("gemini")),
        "openai": OpenAiResource.configure_at_launch(endpoint=by_name.get("openai")),
    }
    service = LlmResource(
        **providers, order=list(by_name), concurrency=concurrency, retries=retries, token_budget=token_budget
    )
    return {**providers, "llm": service}
