"""A server on the loopback address that speaks the protocols of OpenAI, Mistral (chat and OCR) and Gemini."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def is_gemini(self):
        return ":generateContent" in self.path

    @property
    def schema(self):
        if self.is_gemini:
            return self.body["generationConfig"].get("responseJsonSchema")
        wanted = self.body.get("response_format") or self.body.get("document_annotation_format")
        return wanted["json_schema"]["schema"] if wanted else None

    @property
    def step(self):
        """The name of the schema, which Gemini is not told."""
        return "ocr" if self.path.endswith("/ocr") else self.body["response_format"]["json_schema"]["name"]

    @property
    def content(self):
        return self.body["contents"][0]["parts"][0]["text"] if self.is_gemini else self.body["messages"][-1]["content"]


@dataclass
class Raw:
    """An HTTP response as it stands."""

    status: int
    body: str | dict = field(default_factory=lambda: {"error": {"message": "failed"}})
    headers: dict = field(default_factory=dict)


@dataclass
class Says:
    """A chat reply in the caller's protocol."""

    text: str | list | None
    ending: str = "complete"
    input_tokens: int = INPUT_TOKENS
    output_tokens: int = OUTPUT_TOKENS
    message: dict = field(default_factory=dict)  # further keys of a chat completion's message


HANG, TRICKLE = object(), object()
HTML = Raw(200, "<html><body>Sign in to the guest network</body></html>", {"Content-Type": "text/html"})


def blank(schema):
    """The emptiest value that fits a schema."""
    if "anyOf" in schema:
        return None
    if "enum" in schema:
        return schema["enum"][-1]
    if schema["type"] == "object":
        return {name: blank(child) for name, child in schema["properties"].items()}
    return {"array": [], "string": "", "number": 0, "integer": 0, "boolean": False}[schema["type"]]


def filled(schema, values):
    """A reply that fits the schema, with those of the values that it asks for."""
    reply = blank(schema)
    for name in reply.keys() & values.keys():
        is_nested = isinstance(reply[name], dict)
        reply[name] = filled(schema["properties"][name], values[name]) if is_nested else values[name]
    return reply


def ocr_reply(pages, annotation=None):
    pages = [{"markdown": page} if isinstance(page, str) else page for page in pages]
    return Raw(
        200,
        {
            "model": "ocr",
            "pages": [{"index": at, "images": [], "dimensions": None, **page} for at, page in enumerate(pages)],
            "usage_info": {"pages_processed": len(pages)},
            "document_annotation": annotation if isinstance(annotation, str | None) else json.dumps(annotation),
        },
    )


class Loopback(ThreadingHTTPServer):
    """`script` holds the next responses; when it is empty, `respond(call)` answers.

    A response is `Raw`, `Says`, `HANG`, `TRICKLE`, or a dict of values to fill into the schema that was asked for.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.script: list = []
        self.respond: Callable = lambda call: {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def always(self, response):
        self.respond = lambda call: response

    @property
    def steps(self):
        return [call.step for call in self.calls]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        response = self.server.script.pop(0) if self.server.script else self.server.respond(call)
        with suppress(ConnectionError):
            if response is HANG:
                self.server.closing.wait()
            elif response is TRICKLE:
                self._trickle()
            else:
                self._send(_as_raw(response, call))

    def _send(self, response):
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _trickle(self):
        self.send_response(200)
        self.end_headers()
        while not self.server.closing.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


def _as_raw(response, call):
    if isinstance(response, Raw):
        return response
    says = Says(json.dumps(filled(call.schema, response))) if isinstance(response, dict) else response
    return Raw(200, _gemini_body(says) if call.is_gemini else _chat_body(says, call))


def _chat_body(says, call):
    message = {"role": "assistant", "content": says.text, **says.message}
    if says.ending == "refused":
        is_openai = "store" in call.body
        message |= {"content": None, "refusal": says.text} if is_openai else {"content": ""}
    ending = {"cut off": "length", "complete": "stop", "refused": "stop"}.get(says.ending, says.ending)
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": says.input_tokens, "completion_tokens": says.output_tokens},
    }


def _gemini_body(says):
    usage = {"usageMetadata": {"promptTokenCount": says.input_tokens, "candidatesTokenCount": says.output_tokens}}
    if says.ending == "refused":
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, **usage}
    content = {"role": "model", "parts": [{"text": says.text}]}
    ending = {"cut off": "MAX_TOKENS", "complete": "STOP"}.get(says.ending, says.ending)
    return {"candidates": [{"content": content, "finishReason": ending}], **usage}
