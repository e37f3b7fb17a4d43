"""OpenAI's chat completions, which Ollama, llama.cpp and vLLM also serve."""

import re
from typing import Any

import openai
from openai.types.chat import ChatCompletion

from resources.llm.calls import MAX_OUTPUT_TOKENS, Endpoint, Prompt, Reply
from resources.llm.faults import fault_for_status, not_the_api, timed_out, unreachable
from resources.llm.transport import http_client, translating_transport_errors

_UNSUPPORTED = re.compile(r"unsupported|not supported", re.IGNORECASE)
_ABOUT_THINKING = re.compile(r"reasoning|think", re.IGNORECASE)


class OpenAiClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        self._is_vendor = endpoint.is_vendor
        self._rejected: set[str] = set()
        self.sdk = openai.OpenAI(
            api_key=endpoint.key_or_placeholder,
            base_url=endpoint.base_url,
            timeout=endpoint.timeout,
            max_retries=0,
            http_client=http_client(endpoint),
            # Stated again, or an Authorization line in OPENAI_CUSTOM_HEADERS would replace the key.
            default_headers={"Authorization": f"Bearer {endpoint.key_or_placeholder}"},
        )

    def complete(self, prompt: Prompt) -> Reply:
        with translating_transport_errors():
            try:
                return _read(self._send(prompt))
            except openai.APIStatusError as error:
                raise fault_for_status(error.status_code, error.response.headers, error.response.text) from None
            except openai.APITimeoutError:
                raise timed_out() from None
            except openai.APIConnectionError:
                raise unreachable() from None
            except openai.APIError:
                raise not_the_api() from None

    def _send(self, prompt: Prompt) -> ChatCompletion:
        """Leaves out, for the rest of the run, each option that the model rejects."""
        while True:
            options = self._options(prompt)
            try:
                return self._create(prompt, options)
            except openai.BadRequestError as error:
                if (name := _rejected_option(error)) not in options:
                    raise
                self._rejected.add(name)

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        # Ollama reads only `max_tokens`. OpenAI's reasoning models reject it, also through Azure or a proxy.
        options: dict[str, Any] = {"temperature": 0}
        if self._is_vendor:
            options["max_completion_tokens"] = prompt.max_output_tokens
        elif "max_tokens" in self._rejected:
            options["max_completion_tokens"] = MAX_OUTPUT_TOKENS
        else:
            options["max_tokens"] = prompt.max_output_tokens
        if prompt.should_think_less:
            # Only "none" curbs most local models, and not all of OpenAI's take it.
            options["reasoning_effort"] = "none" if "max_tokens" in options else "low"
        return {name: value for name, value in options.items() if name not in self._rejected}

    def _create(self, prompt: Prompt, options: dict[str, Any]) -> ChatCompletion:
        completion: ChatCompletion = self.sdk.chat.completions.create(
            model=self._model,
            messages=[{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.content}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": prompt.name, "schema": prompt.schema, "strict": True},
            },
            store=False,
            **options,
        )
        return completion


def _rejected_option(error: openai.BadRequestError) -> str:
    """vLLM names `max_tokens` also when it is merely too large, and Ollama names no parameter."""
    if error.param == "temperature":
        return "temperature"
    if "max_tokens" in error.response.text and _UNSUPPORTED.search(error.response.text):
        return "max_tokens"
    return "reasoning_effort" if _ABOUT_THINKING.search(error.response.text) else ""


def _read(completion: ChatCompletion) -> Reply:
    """The SDK validates nothing, and returns an HTML page as a `str`."""
    choice, usage = completion.choices[0], completion.usage
    tokens = (int(usage.prompt_tokens or 0), int(usage.completion_tokens or 0)) if usage else (0, 0)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply("", *tokens, ending="refused")
    if choice.finish_reason == "length":
        return Reply("", *tokens, ending="cut off", has_thought=_has_thought(completion))
    return Reply(str(choice.message.content or ""), *tokens)


def _has_thought(completion: ChatCompletion) -> bool:
    """OpenAI counts the thinking; Ollama returns it as `reasoning`, and llama.cpp as `reasoning_content`."""
    details = completion.usage.completion_tokens_details if completion.usage else None
    others = completion.choices[0].message.model_extra or {}
    return bool((details and details.reasoning_tokens) or others.get("reasoning") or others.get("reasoning_content"))
