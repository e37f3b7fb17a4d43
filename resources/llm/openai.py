"""OpenAI's chat completions, which Ollama, llama.cpp and vLLM also serve."""

import openai
from openai.types.chat import ChatCompletion

from resources.llm.calls import MAX_OUTPUT_TOKENS, Endpoint, Prompt, Reply
from resources.llm.faults import fault_for_status, not_the_api, timed_out, unreachable
from resources.llm.transport import http_client, translating_transport_errors


class OpenAiClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        self._takes_temperature = True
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
        if self._takes_temperature:
            try:
                return self._create(prompt, temperature=0)
            except openai.BadRequestError as error:
                # Reasoning models reject any temperature but their own.
                if error.param != "temperature":
                    raise
                self._takes_temperature = False
        return self._create(prompt, temperature=openai.omit)

    def _create(self, prompt: Prompt, temperature: float | openai.Omit) -> ChatCompletion:
        return self.sdk.chat.completions.create(
            model=self._model,
            messages=[{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.content}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": prompt.name, "schema": prompt.schema, "strict": True},
            },
            max_completion_tokens=MAX_OUTPUT_TOKENS,
            temperature=temperature,
            store=False,
        )


def _read(completion: ChatCompletion) -> Reply:
    """The SDK validates nothing, and returns an HTML page as a `str`."""
    choice, usage = completion.choices[0], completion.usage
    tokens = (int(usage.prompt_tokens or 0), int(usage.completion_tokens or 0)) if usage else (0, 0)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply("", *tokens, ending="refused")
    if choice.finish_reason == "length":
        return Reply("", *tokens, ending="cut off")
    return Reply(str(choice.message.content or ""), *tokens)
