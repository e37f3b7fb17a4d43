"""A program that traces its own work with LangSmith, and runs one of our graphs."""

import asyncio
from typing import TypedDict

import langsmith
import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers import langchain as tracers
from langchain_core.tracers.context import tracing_v2_enabled
from langgraph.graph import START, StateGraph

from resources.untraced import untraced


class State(TypedDict):
    text: str


@pytest.fixture
def graph():
    return untraced(StateGraph(State).add_node("private", lambda state: state).add_edge(START, "private").compile())


@pytest.fixture
def traced(monkeypatch, server):
    """The names of the runs that would be uploaded."""
    names = []
    monkeypatch.setattr(langsmith.Client, "create_run", lambda self, **run: names.append(run["name"]))
    monkeypatch.setattr(langsmith.Client, "update_run", lambda self, *given, **run: None)
    client = langsmith.Client(api_url=server.url, api_key="none", auto_batch_tracing=False)
    monkeypatch.setattr(tracers, "get_client", lambda: client)
    with langsmith.tracing_context(enabled=True, client=client):
        yield names


def host(step=lambda state: state):
    return RunnableLambda(lambda state: step(state), name="host")


async def events(graph, state):
    return [event async for event in graph.astream_events(state)]


@pytest.mark.parametrize(
    "run",
    [
        lambda graph, state: graph.invoke(state),
        lambda graph, state: asyncio.run(graph.ainvoke(state)),
        lambda graph, state: asyncio.run(events(graph, state)),
        lambda graph, state: graph.with_config(tags=["a"]).batch([state, state]),
    ],
)
def test_only_the_hosts_own_steps_are_traced(graph, traced, run):
    assert run(graph, {"text": "a"})
    assert traced == []
    host(lambda state: run(graph, state)).invoke({"text": "a"})
    assert traced == ["host"]


def test_a_tracer_that_is_handed_down_is_left_out(graph, traced):
    with tracing_v2_enabled():
        assert (host() | graph).invoke({"text": "a"}) == {"text": "a"}
    assert traced == ["RunnableSequence", "host"]


def test_the_host_traces_between_the_chunks_of_a_stream(graph, traced):
    for chunk in graph.stream({"text": "a"}):
        host().invoke(chunk)
    assert traced == ["host"]
