"""LangGraph graphs that LangSmith never sees, while the program around them goes on tracing as it likes.

A graph's state holds whole documents, and LANGSMITH_TRACING alone would upload it.
"""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar, cast

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import RunnableConfig, var_child_runnable_config
from langchain_core.tracers.context import tracing_v2_callback_var
from langchain_core.tracers.langchain import LangChainTracer
from langgraph.graph.state import CompiledStateGraph
from langsmith import tracing_context

Graph = TypeVar("Graph", bound=CompiledStateGraph[Any, Any, Any, Any])

_ENDED = object()


def untraced(graph: Graph) -> Graph:
    # The same way that LangGraph copies a graph.
    return cast(Graph, _UntracedGraph(**{name: value for name, value in vars(graph).items() if name[:2] != "__"}))


class _UntracedGraph(CompiledStateGraph[Any, Any, Any, Any]):
    """Every way to run a graph ends in these two methods. Between chunks, the caller's tracing is back on."""

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        chunks = super().stream(input, _without_tracers(config), **options)
        while True:
            with _tracing_off():
                chunk = next(chunks, _ENDED)
            if chunk is _ENDED:
                return
            yield chunk

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        chunks = super().astream(input, _without_tracers(config), **options)
        while True:
            with _tracing_off():
                chunk = await anext(chunks, _ENDED)
            if chunk is _ENDED:
                return
            yield chunk


@contextmanager
def _tracing_off() -> Iterator[None]:
    """For this thread or task only. A traced caller hands its tracer down through the two variables."""
    _retire_old_switches()
    with tracing_context(enabled=False, parent=False), ExitStack() as restore:
        restore.callback(var_child_runnable_config.reset, var_child_runnable_config.set(None))
        restore.callback(tracing_v2_callback_var.reset, tracing_v2_callback_var.set(None))
        yield


def _without_tracers(config: RunnableConfig | None) -> RunnableConfig | None:
    """A graph that is a step of a traced chain is given that chain's tracer."""
    if not config or not (callbacks := config.get("callbacks")):
        return config
    if not isinstance(callbacks, BaseCallbackManager):
        return config | {"callbacks": [handler for handler in callbacks if not isinstance(handler, LangChainTracer)]}
    kept = callbacks.copy()
    for handler in (*callbacks.handlers, *callbacks.inheritable_handlers):
        if isinstance(handler, LangChainTracer):
            kept.remove_handler(handler)
    return config | {"callbacks": kept}


def _retire_old_switches() -> None:
    """With tracing off, LangChain raises an error when it finds either. The first lives on under its newer name."""
    if switch := os.environ.pop("LANGCHAIN_TRACING", None):
        os.environ.setdefault("LANGSMITH_TRACING", switch)
    os.environ.pop("LANGCHAIN_HANDLER", None)
