"""One service over all providers: stored replies first, then each provider in turn."""

import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from resources.llm.budget import BudgetSpentError, TokenBudget
from resources.llm.calls import ChatClient, Endpoint, Prompt, ProviderName, Reply, ReplyStore
from resources.llm.context import LOCAL_CONTEXT_TOKENS, SMALLEST_CONTEXT_TOKENS, Context, was_truncated
from resources.llm.faults import ProviderError, TooLongError
from resources.llm.gate import Gate
from resources.llm.outcomes import MOST_FAILED_RUNS, REFUSED, Outcome, load_outcome, stored_name
from resources.llm.schema import Shape, parse_reply, strict_schema

_COUNTS = ("calls", "stored_replies", "unusable_replies", "unanswered", "input_tokens", "output_tokens", "call_ms")
_SHARES = tuple(round(0.8**step, 2) for step in range(12))
_REMEDY = "give the server a larger context, or state its size as context_tokens"


@dataclass(frozen=True)
class Request(Generic[Shape]):
    name: str
    instructions: str
    content: str
    shape: type[Shape]
    # With the name and the model, this identifies a stored reply. The prompt's text does not.
    version: str = ""
    # The same request with about the given share of its text, for a model that cannot take all of it.
    shortened: Callable[[float], "Request[Shape]"] | None = None


@dataclass(frozen=True)
class Completion(Generic[Shape]):
    value: Shape
    provider: ProviderName
    model: str
    input_tokens: int
    output_tokens: int
    seconds: float
    share: float  # as given to `shortened`


class NoCompletionError(Exception):
    """No provider gave a usable reply. `is_temporary` says that one of them might, on a later run."""

    def __init__(self, reasons: Sequence[str], *, is_temporary: bool) -> None:
        super().__init__("; ".join(reasons))
        self.is_temporary = is_temporary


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
        self._run = uuid.uuid4().hex[:8]

    def complete(self, request: Request[Shape], store: ReplyStore | None = None) -> Completion[Shape]:
        """The first valid reply, or `NoCompletionError`."""
        stored = {endpoint: _stored(endpoint, request, store) for endpoint in self.endpoints}
        for endpoint, outcome in stored.items():
            if outcome and (completion := _completion(outcome, request, endpoint)):
                self._count(stored_replies=1)
                return completion
        reasons, is_temporary = [], False
        for endpoint in self.endpoints:
            try:
                outcome = self._stored_or_asked(endpoint, request, stored[endpoint], store)
            except (ProviderError, BudgetSpentError) as fault:
                reasons.append(f"{endpoint.provider}: {fault}")
                is_temporary = True
                continue
            if completion := _completion(outcome, request, endpoint):
                return completion
            reasons.append(f"{endpoint.provider}: {outcome.problem or 'the reply does not fit the schema'}")
            is_temporary |= outcome.may_fit_later(endpoint)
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

    def _stored_or_asked(
        self, endpoint: Endpoint, request: Request[Shape], stored: Outcome | None, store: ReplyStore | None
    ) -> Outcome:
        failed_runs = stored.failed_runs_at(endpoint) if stored else []
        if stored and (self._run in failed_runs or not stored.may_fit_later(endpoint)):
            return stored
        outcome = self._ask_within_context(endpoint, request)
        outcome.setup = endpoint.setup
        if outcome.did_not_fit:
            outcome.failed_runs = [*failed_runs, self._run][-MOST_FAILED_RUNS:]
        if store is not None:
            store.put(stored_name(request.name, request.version, endpoint), outcome.model_dump_json().encode())
        return outcome

    def _ask_within_context(self, endpoint: Endpoint, request: Request[Shape]) -> Outcome:
        """Assumes half the context each time that the prompt proves too long."""
        context = Context(endpoint.context_tokens or (LOCAL_CONTEXT_TOKENS if endpoint.is_local else None))
        outcome = Outcome(problem=f"the request is too long for the model: {_REMEDY}")
        overflowed = None
        while fitting := _fitting(request, context):
            share, prompt = fitting
            context = context.halved(prompt.text)
            if prompt.text == overflowed:
                continue  # a lower cap helps only with a server that refuses beforehand
            try:
                reply, seconds = self._ask(endpoint, prompt)
            except TooLongError as fault:
                outcome = Outcome(problem=f"{fault}: {_REMEDY}")
                continue
            if not endpoint.is_vendor and was_truncated(prompt.text, reply.input_tokens):
                outcome = Outcome(problem=f"the request is too long, and the server read only part of it: {_REMEDY}")
            else:
                outcome = _outcome_of(reply, seconds, share)
                outcome.reached_cap = reply.output_tokens >= 0.9 * prompt.max_output_tokens
                # If a reply is cut off short of the cap, it is the context that was full.
                if reply.ending != "cut off" or outcome.reached_cap:
                    break
            overflowed = prompt.text
        return outcome

    def _ask(self, endpoint: Endpoint, prompt: Prompt) -> tuple[Reply, float]:
        with self._slots:
            reply, seconds = self._gates[endpoint].call(lambda: self._attempt(endpoint, prompt))
        if reply.ending == "cut off" and reply.has_thought and not prompt.should_think_less:
            return self._ask(endpoint, replace(prompt, should_think_less=True))
        return reply, seconds

    def _attempt(self, endpoint: Endpoint, prompt: Prompt) -> tuple[Reply, float]:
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
        return reply, seconds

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


def _prompt(request: Request[Shape]) -> Prompt:
    return Prompt(request.name, request.instructions, request.content, strict_schema(request.shape))


def _fitting(request: Request[Shape], context: Context) -> tuple[float, Prompt] | None:
    """The largest share of the request that leaves room for a reply, and its prompt."""
    if context.tokens is not None and context.tokens < SMALLEST_CONTEXT_TOKENS:
        return None
    for share in _SHARES if request.shortened else (1,):
        prompt = _prompt(request.shortened(share) if request.shortened and share < 1 else request)
        if context.holds(prompt.text):
            return share, replace(prompt, max_output_tokens=context.room_after(prompt.text))
    return None


def _stored(endpoint: Endpoint, request: Request[Shape], store: ReplyStore | None) -> Outcome | None:
    outcome = load_outcome(store, stored_name(request.name, request.version, endpoint))
    # One without a setup was stored by a version that did not look for truncation.
    if outcome and not outcome.setup and not endpoint.is_vendor:
        return None if was_truncated(_prompt(request).text, outcome.input_tokens) else outcome
    return outcome


def _outcome_of(reply: Reply, seconds: float, share: float) -> Outcome:
    return Outcome(
        text=reply.text.encode(errors="replace").decode(),  # JSON can carry half a surrogate pair
        problem={"complete": None, "refused": REFUSED, "cut off": "the reply was cut off"}[reply.ending],
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        seconds=seconds,
        share=share,
    )


def _completion(outcome: Outcome, request: Request[Shape], endpoint: Endpoint) -> Completion[Shape] | None:
    value = parse_reply(outcome.text, request.shape)
    if value is None:
        return None
    tokens = (outcome.input_tokens, outcome.output_tokens)
    return Completion(value, endpoint.provider, endpoint.model, *tokens, outcome.seconds, outcome.share)
