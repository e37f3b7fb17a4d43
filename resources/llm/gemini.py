"""Google's Gemini API."""

import json
import re
from dataclasses import replace
from typing import Any

from google import genai
from google.genai import errors, types
from google.genai.client import DebugConfig

from resources.llm.calls import Endpoint, Prompt, Reply
from resources.llm.faults import ProviderError, RejectedError, fault_for_status, not_the_api
from resources.llm.transport import http_client, translating_transport_errors

# The SDK's default version has no "-latest" model names.
_API_VERSION = "v1beta"
# Thinking counts against the output cap, so this much is added to it. Each 2.5 model takes it as a budget.
_THINKING_TOKENS = 1024
_BY_LEVEL = types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)
_BY_BUDGET = types.ThinkingConfig(thinking_budget=_THINKING_TOKENS)


class GeminiClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        self._takes_schema = True
        self._thinking_bounds = _thinking_bounds(endpoint.model)
        self.sdk = genai.Client(
            # Both stated, or environment variables could switch to Vertex AI or record calls to disk.
            vertexai=False,
            debug_config=DebugConfig(client_mode=None),
            api_key=endpoint.key_or_placeholder,
            http_options=types.HttpOptions(
                base_url=endpoint.base_url.rstrip("/").removesuffix(f"/{_API_VERSION}"),
                api_version=_API_VERSION,
                timeout=round(endpoint.timeout * 1000),
                httpx_client=http_client(endpoint),
            ),
        )

    def complete(self, prompt: Prompt) -> Reply:
        with translating_transport_errors():
            try:
                return _read(self._send(prompt))
            except errors.APIError as error:
                raise _fault(error) from None

    def _send(self, prompt: Prompt) -> types.GenerateContentResponse:
        """Schema mode where the model takes it, else plain JSON mode with the schema in the instructions."""
        if self._takes_schema:
            try:
                return self._generate(prompt, _without_lengths(prompt.schema))
            except errors.ClientError as error:
                if not isinstance(_fault(error), RejectedError):
                    raise
        instructions = f"{prompt.instructions}\nThe reply must fit this JSON schema: {json.dumps(prompt.schema)}"
        response = self._generate(replace(prompt, instructions=instructions), None)
        self._takes_schema = False
        return response

    def _generate(self, prompt: Prompt, schema: Any) -> types.GenerateContentResponse:
        while True:
            bounds = self._thinking_bounds
            config = types.GenerateContentConfig(
                system_instruction=prompt.instructions,
                response_mime_type="application/json",
                response_json_schema=schema,
                max_output_tokens=prompt.max_output_tokens + (_THINKING_TOKENS if bounds else 0),
                thinking_config=bounds[0] if bounds else None,
                automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            )
            try:
                return self.sdk.models.generate_content(model=self._model, contents=prompt.content, config=config)
            except errors.ClientError as error:
                if not (bounds and error.code == 400 and "thinking" in json.dumps(error.details).lower()):
                    raise
                self._thinking_bounds = bounds[1:]


def _thinking_bounds(model: str) -> list[types.ThinkingConfig]:
    """The forms to try, in order. A name such as gemini-flash-latest does not tell its family."""
    if re.search(r"gemini-(1\.|2\.0)|gemini-2\.5-flash-lite", model):
        return []  # these do not think unless asked to
    return [_BY_BUDGET] if "gemini-2.5" in model else [_BY_LEVEL, _BY_BUDGET]


def _fault(error: errors.APIError) -> ProviderError:
    return fault_for_status(error.code, getattr(error.response, "headers", {}), json.dumps(error.details))


def _without_lengths(schema: Any) -> Any:
    """`maxLength` is not among the keywords that `response_json_schema` takes."""
    if isinstance(schema, dict):
        return {key: _without_lengths(value) for key, value in schema.items() if key != "maxLength"}
    return [_without_lengths(item) for item in schema] if isinstance(schema, list) else schema


def _read(response: types.GenerateContentResponse) -> Reply:
    if not response.candidates and not response.prompt_feedback:
        raise not_the_api()
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    tokens = (usage.prompt_token_count or 0, (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0))
    ending = response.candidates[0].finish_reason if response.candidates else None
    if ending == types.FinishReason.MAX_TOKENS:
        return Reply("", *tokens, ending="cut off")
    if response.text is None or ending not in (None, types.FinishReason.STOP):
        return Reply("", *tokens, ending="refused")
    return Reply(response.text, *tokens)
