"""One service over all providers: stored replies first, then each provider in turn."""

import hashlib
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from pydantic import BaseModel, ValidationError

from resources.llm.budget import BudgetSpentError, TokenBudget
from resources.llm.calls import ChatClient, Endpoint, Prompt, ProviderName, Reply, ReplyStore
from resources.llm.faults import ProviderError, TooLongError
from resources.llm.gate import Gate
from resources.llm.schema import Shape, parse_reply, strict_schema

_COUNTS = ("calls", "stored_replies", "unusable_replies", "unanswered", "input_tokens", "output_tokens", "call_ms")


@dataclass(frozen=True)
class Request(Generic[Shape]):
    name: str
    instructions: str
    content: str
    shape: type[Shape]
    # With the name and the model, this identifies a stored reply. The prompt's text does not.
    version: str = ""


@dataclass(frozen=True)
class Completion(Generic[Shape]):
    value: Shape
    provider: ProviderName
    model: str
    input_tokens: int
    output_tokens: int
    seconds: float


class NoCompletionError(Exception):
    """No provider gave a usable reply. `is_temporary` says that one of them might, on a later run."""

    def __init__(self, reasons: Sequence[str], *, is_temporary: bool) -> None:
        super().__init__("; ".join(reasons))
        self.is_temporary = is_temporary


class _Outcome(BaseModel):
    """What a call came to. Unusable ones are stored too, since asking again would cost the same and end the same."""

    text: str = ""
    problem: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


class LlmService:
    """Thread-safe. Make one for each run: it holds the run's budget and remembers which providers are down."""

    def __init__(self, endpoints: Sequence[Endpoint], *, concurrency: int, retries: int, token_budget: int) -> None:
        self.endpoints = tuple(endpoints)
        self._gates = {endpoint: Gate(endpoint, concurrency=concurrency, retries=retries) for endpoint in endpoints}
        self._clients: dict[Endpoint, ChatClient] = {}
        self._slots = threading.Semaphore(concurrency)
        self._budget = TokenBudget(token_budget)
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()

    def complete(self, request: Request[Shape], store: ReplyStore | None = None) -> Completion[Shape]:
        """The first valid reply, or `NoCompletionError`."""
        stored = {
            endpoint: _load(store, stored_name(request.name, request.version, endpoint)) for endpoint in self.endpoints
        }
        for endpoint, outcome in stored.items():
            if outcome and (completion := _completion(outcome, request, endpoint)):
                self._count(stored_replies=1)
                return completion
        reasons, is_temporary = [], False
        for endpoint in self.endpoints:
            try:
                outcome = stored[endpoint] or self._ask(endpoint, request, store)
            except (ProviderError, BudgetSpentError) as fault:
                reasons.append(f"{endpoint.provider}: {fault}")
                is_temporary = True
                continue
            if completion := _completion(outcome, request, endpoint):
                return completion
            reasons.append(f"{endpoint.provider}: {outcome.problem or 'the reply does not fit the schema'}")
            self._count(unusable_replies=1)
        self._count(unanswered=1)
        raise NoCompletionError(reasons, is_temporary=is_temporary)

    def usage(self) -> dict[str, int]:
        """Totals so far. They are counts only, so they may go into logs and Dagster's metadata."""
        with self._lock:
            return {f"llm_{name}": self._counts[name] for name in _COUNTS}

    def close(self) -> None:
        for gate in self._gates.values():
            gate.close()

    def _ask(self, endpoint: Endpoint, request: Request[Shape], store: ReplyStore | None) -> _Outcome:
        prompt = Prompt(request.name, request.instructions, request.content, strict_schema(request.shape))
        try:
            with self._slots:
                outcome = self._gates[endpoint].call(lambda: self._attempt(endpoint, prompt))
        except TooLongError as fault:
            outcome = _Outcome(problem=str(fault))
        if store is not None:
            store.put(stored_name(request.name, request.version, endpoint), outcome.model_dump_json().encode())
        return outcome

    def _attempt(self, endpoint: Endpoint, prompt: Prompt) -> _Outcome:
        # The gate lets only one call through at first, so the client is made once.
        if endpoint not in self._clients:
            self._clients[endpoint] = connect(endpoint)

        def call() -> Reply:
            self._count(calls=1)
            return self._clients[endpoint].complete(prompt)

        started = time.perf_counter()
        reply = self._budget.spend(prompt, call)
        seconds = time.perf_counter() - started
        self._count(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens, call_ms=round(seconds * 1000))
        return _outcome_of(reply, seconds)

    def _count(self, **amounts: int) -> None:
        with self._lock:
            self._counts.update(amounts)


def connect(endpoint: Endpoint) -> ChatClient:
    """Each SDK takes half a second to import, so only the one that is called gets imported."""
    match endpoint.provider:
        case "mistral":
            from resources.llm.mistral import MistralClient

            return MistralClient(endpoint)
        case "gemini":
            from resources.llm.gemini import GeminiClient

            return GeminiClient(endpoint)
        case "openai":
            from resources.llm.openai import OpenAiClient

            return OpenAiClient(endpoint)


def fenced(tag: str, text: str) -> str:
    """`text` between tags that it cannot close, to mark it as data in a prompt."""
    return f"<{tag}>\n{text.replace('<', '‹')}\n</{tag}>"


def stored_name(step: str, version: str, endpoint: Endpoint) -> str:
    """A name that is safe for a file, whatever characters the model's name has."""
    digest = hashlib.sha256(f"{version}\n{endpoint.provider}\n{endpoint.model}".encode()).hexdigest()
    return f"{step}-{digest[:16]}"


def _load(store: ReplyStore | None, name: str) -> _Outcome | None:
    data = None if store is None else store.get(name)
    try:
        return _Outcome.model_validate_json(data) if data else None
    except ValidationError:
        return None  # a damaged file is asked for again


def _outcome_of(reply: Reply, seconds: float) -> _Outcome:
    return _Outcome(
        text=reply.text.encode(errors="replace").decode(),  # JSON can carry half a surrogate pair
        problem=None if reply.ending == "complete" else f"the reply was {reply.ending}",
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        seconds=seconds,
    )


def _completion(outcome: _Outcome, request: Request[Shape], endpoint: Endpoint) -> Completion[Shape] | None:
    value = parse_reply(outcome.text, request.shape)
    if value is None:
        return None
    tokens = (outcome.input_tokens, outcome.output_tokens)
    return Completion(value, endpoint.provider, endpoint.model, *tokens, outcome.seconds)
