"""From settings to providers. A provider is on only when the settings name it."""

import os
from dataclasses import replace
from urllib.parse import urlsplit

from docmind_assets.errors import DocMindError
from docmind_assets.settings import ProviderSettings, Settings
from resources.llm.calls import KEY_VARIABLES, VENDOR_ADDRESSES, Endpoint, ProviderName, is_vendor_address
from resources.llm.service import LlmService
from resources.ocr.mistral import MistralOcr

# Raise it when a prompt or a schema changes: stored replies are then asked for again.
PROMPT_VERSION = "1"

DEFAULT_MODELS: dict[ProviderName, str] = {
    "mistral": "mistral-small-latest",
    "gemini": "gemini-flash-latest",
    "openai": "gpt-5.4-mini",
}


def llm_endpoints(settings: Settings) -> list[Endpoint]:
    """The providers that are on, in the order in which they are asked. One that `llm.order` leaves out is off."""
    named = ((name, getattr(settings.llm, name)) for name in dict.fromkeys(settings.llm.order))
    return [_endpoint(name, provider) for name, provider in named if provider is not None]


def llm_stamp(settings: Settings) -> dict[str, object] | None:
    """What a model's part in a record depends on, for the steps' versions. None when no provider is on."""
    models = [f"{endpoint.provider}/{endpoint.model}/{endpoint.setup}" for endpoint in llm_endpoints(settings)]
    return {"prompts": PROMPT_VERSION, "models": models, "when": settings.llm.when} if models else None


def build_llm_service(settings: Settings) -> LlmService | None:
    """A service for one run, or None when no provider is on."""
    llm, endpoints = settings.llm, llm_endpoints(settings)
    if not endpoints:
        return None
    return LlmService(endpoints, concurrency=llm.concurrency, retries=llm.retries, token_budget=llm.token_budget)


def build_ocr_service(settings: Settings) -> MistralOcr | None:
    """Mistral's OCR for one run, at the address and with the key of `llm.mistral`, or None when OCR is local."""
    if settings.ocr != "mistral":
        return None
    endpoint = replace(
        _endpoint("mistral", settings.llm.mistral or ProviderSettings()), model=settings.mistral_ocr_model
    )
    return MistralOcr(endpoint, concurrency=settings.llm.concurrency, retries=settings.llm.retries)


def _endpoint(name: ProviderName, provider: ProviderSettings) -> Endpoint:
    base_url = VENDOR_ADDRESSES[name] if provider.base_url is None else provider.base_url.strip()
    if not _is_web_address(base_url):
        raise DocMindError(f"Setting `llm.{name}.base_url` must be an address such as http://localhost:8080/v1.")
    key = provider.api_key.get_secret_value().strip() if provider.api_key else ""
    if not key and is_vendor_address(name, base_url):
        key = next(filter(None, (os.environ.get(variable, "").strip() for variable in KEY_VARIABLES[name])), "")
    if not (key.isascii() and key.isprintable()):
        raise DocMindError(f"The key for {name} holds a character that no key has: copy it again.")
    model = provider.model or DEFAULT_MODELS[name]
    return Endpoint(name, model, base_url, key or None, provider.timeout, provider.context_tokens)


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False
