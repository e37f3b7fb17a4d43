"""Mistral's chat completions, and the connection that its OCR shares."""

from collections.abc import Iterator
from contextlib import contextmanager

from mistralai.client import Mistral, errors, models
from mistralai.client.utils.logger import NoOpLogger

from resources.llm.calls import Endpoint, Prompt, Reply
from resources.llm.faults import TransientError, fault_for_status, unreachable
from resources.llm.transport import http_client, translating_transport_errors


def connect(endpoint: Endpoint) -> Mistral:
    sdk = Mistral(
        api_key=endpoint.key_or_placeholder,
        # The SDK adds /v1 itself, and local servers are usually named with it.
        server_url=endpoint.base_url.rstrip("/").removesuffix("/v1"),
        client=http_client(endpoint),
        timeout_ms=round(endpoint.timeout * 1000),
        debug_logger=NoOpLogger(),  # with MISTRAL_DEBUG set, the default one logs whole documents
    )
    # Outranks MISTRAL_SDK_TELEMETRY, which would export each prompt as a trace (mistralai 3.14).
    vars(sdk.sdk_configuration)["telemetry"] = False
    return sdk


@contextmanager
def translating_errors() -> Iterator[None]:
    with translating_transport_errors():
        try:
            yield
        except errors.MistralError as error:
            raise fault_for_status(error.status_code, error.headers, error.body) from None
        except errors.NoResponseError:
            raise unreachable() from None


def response_format(prompt: Prompt) -> models.ResponseFormat:
    schema = models.JSONSchema(name=prompt.name, schema_definition=prompt.schema, strict=True)
    return models.ResponseFormat(type="json_schema", json_schema=schema)


class MistralClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        self.sdk = connect(endpoint)

    def complete(self, prompt: Prompt) -> Reply:
        messages: list[models.SystemMessage | models.UserMessage] = [
            models.SystemMessage(content=prompt.instructions),
            models.UserMessage(content=prompt.content),
        ]
        with translating_errors():
            response = self.sdk.chat.complete(
                model=self._model,
                messages=messages,
                response_format=response_format(prompt),
                max_tokens=prompt.max_output_tokens,
                temperature=0,
            )
            return _read(response)


def _read(response: models.ChatCompletionResponse) -> Reply:
    choice = response.choices[0]
    tokens = (response.usage.prompt_tokens or 0, response.usage.completion_tokens or 0)
    if choice.finish_reason == "error":
        raise TransientError("the server failed while writing its reply")
    if choice.finish_reason in ("length", "model_length"):
        return Reply("", *tokens, ending="cut off")
    content = choice.message.content if choice.message else None
    if isinstance(content, list):  # a reasoning model's thinking comes in chunks of another kind
        content = "".join(chunk.text for chunk in content if isinstance(chunk, models.TextChunk))
    # Mistral has no field for a refusal: it comes as no text, or as prose that fails validation.
    return Reply(content, *tokens) if content else Reply("", *tokens, ending="refused")
