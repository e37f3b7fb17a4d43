"""LangGraph graphs that LangSmith never sees, while the program around them goes on tracing as it likes.

A graph's state holds whole documents, and LANGSMITH_TRACING alone would upload it. A tracer reaches a run through
the caller's context variables, through the config, or from the environment. So a run gets an empty `Context`, a mute
tracer in place of any other, and LangSmith switched off.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Generator, Iterator
from contextlib import aclosing, contextmanager
from contextvars import Context
from typing import Any, TypeVar, cast

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.graph import Graph
from langchain_core.tracers import LangChainTracer
from langchain_core.tracers.context import tracing_v2_enabled
from langgraph.graph.state import CompiledStateGraph
from langsmith import Client, tracing_context

Input = TypeVar("Input")
Result = TypeVar("Result")

_ENDED = object()
_NO_CLIENT = cast(Client, object())  # a real one calls its server as soon as it is made


class _MuteTracer(LangChainTracer):
    """LangChain adds no tracer to a run that has one."""

    ignore_agent = ignore_chain = ignore_chat_model = ignore_custom_event = True
    ignore_llm = ignore_retriever = ignore_retry = True


class UntracedGraph(Runnable[Input, dict[str, Any]]):
    """Takes the options of a compiled graph. `Runnable` builds batches, events and pipes on these four methods."""

    def __init__(self, graph: CompiledStateGraph[Any, Any, Any, Any], new_context: Callable[[], object] | None) -> None:
        self._graph, self._new_context = graph, new_context
        self.name = graph.name

    def get_graph(self, config: RunnableConfig | None = None, **options: Any) -> Graph:
        return self._graph.get_graph(config, **options)

    def invoke(self, input: Input, config: RunnableConfig | None = None, **options: Any) -> dict[str, Any]:
        def run() -> Any:
            with _tracing_off():
                return self._graph.invoke(input, _own_config(config), **self._with_context(options))

        return cast(dict[str, Any], Context().run(run))

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **options: Any) -> dict[str, Any]:
        async def run() -> Any:
            with _tracing_off():
                return await self._graph.ainvoke(input, _own_config(config), **self._with_context(options))

        return cast(dict[str, Any], await _awaited_in(Context(), run()))

    def stream(self, input: Input, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        def run() -> Generator[Any]:
            with _tracing_off():
                yield from self._graph.stream(input, _own_config(config), **self._with_context(options))

        apart, chunks = Context(), run()
        try:
            while (chunk := apart.run(next, chunks, _ENDED)) is not _ENDED:
                yield chunk
        finally:
            apart.run(chunks.close)

    async def astream(self, input: Input, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        async def run() -> AsyncGenerator[Any]:
            with _tracing_off():
                inner = self._graph.astream(input, _own_config(config), **self._with_context(options))
                async with aclosing(cast(AsyncGenerator[Any], inner)):
                    async for chunk in inner:
                        yield chunk

        apart, chunks = Context(), run()
        try:
            while (chunk := await _awaited_in(apart, anext(chunks, _ENDED))) is not _ENDED:
                yield chunk
        finally:
            await _awaited_in(apart, chunks.aclose())

    def _with_context(self, options: dict[str, Any]) -> dict[str, Any]:
        if self._new_context and options.get("context") is None:
            return options | {"context": self._new_context()}
        return options


def untraced(
    graph: CompiledStateGraph[Any, Any, Any, Any], new_context: Callable[[], object] | None = None
) -> UntracedGraph[Any]:
    """`new_context` makes the runtime context of each run that is given none."""
    return UntracedGraph(graph, new_context)


async def _awaited_in(context: Context, step: Awaitable[Result]) -> Result:
    async def wait() -> Result:
        return await step

    return await asyncio.create_task(wait(), context=context)


@contextmanager
def _tracing_off() -> Iterator[None]:
    """LangChain must still take tracing for on, or it raises an error on LANGCHAIN_TRACING and LANGCHAIN_HANDLER."""
    with tracing_context(enabled=False), tracing_v2_enabled(client=_NO_CLIENT):
        yield


def _own_config(config: RunnableConfig | None) -> RunnableConfig:
    """Keeps the caller's other callbacks, but not `configurable`, where a host graph hands its checkpointer down."""
    config = config or {}
    given = config.get("callbacks") or []
    kept = given.copy() if isinstance(given, BaseCallbackManager) else BaseCallbackManager([*given], [*given])
    for handler in (*kept.handlers, *kept.inheritable_handlers):
        if isinstance(handler, LangChainTracer):
            kept.remove_handler(handler)
    kept.add_handler(_MuteTracer(client=_NO_CLIENT))
    return config | {"callbacks": kept, "configurable": {}}
