"""A program that traces its own work with LangSmith, and runs one of our graphs."""

import asyncio
import os
from typing import TypedDict

import langsmith
import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers import langchain as tracers
from langchain_core.tracers.context import tracing_v2_enabled
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from resources.untraced import untraced


class State(TypedDict):
    text: str


def private(state: State, runtime: Runtime[str]):
    return {"text": state["text"] + langsmith.traceable(lambda: runtime.context, name="inner")()}


@pytest.fixture
def graph():
    builder = StateGraph(State, context_schema=str).add_node(private).add_edge(START, "private")
    return untraced(builder.add_conditional_edges("private", lambda state: END, [END]).compile(), lambda: "!")


@pytest.fixture
def uploads(monkeypatch, server):
    """The names of the runs that would be uploaded."""
    names = []
    monkeypatch.setattr(langsmith.Client, "create_run", lambda self, **run: names.append(run["name"]))
    monkeypatch.setattr(langsmith.Client, "update_run", lambda self, *given, **run: None)
    monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
    client = langsmith.Client(api_url=server.url, api_key="none", auto_batch_tracing=False)
    monkeypatch.setattr(tracers, "get_client", lambda: client)
    langsmith.utils.get_env_var.cache_clear()
    connections = []
    server.verify_request = lambda request, address: connections.append(address)
    yield names
    assert not connections
    langsmith.utils.get_env_var.cache_clear()


@pytest.fixture
def traced(uploads):
    with langsmith.tracing_context(enabled=True, client=tracers.get_client()):
        yield uploads


def host(step=lambda state: state):
    return RunnableLambda(lambda state: step(state), name="host")


async def last(chunks):
    return [chunk async for chunk in chunks][-1]


every_way_to_run = pytest.mark.parametrize(
    "run",
    [
        lambda graph, state: graph.invoke(state),
        lambda graph, state: asyncio.run(graph.ainvoke(state)),
        lambda graph, state: list(graph.stream(state))[-1]["private"],
        lambda graph, state: asyncio.run(last(graph.astream(state, stream_mode="values"))),
        lambda graph, state: asyncio.run(last(graph.astream_events(state)))["data"]["output"],
        lambda graph, state: graph.with_config(tags=["a"]).batch([state, state])[0],
        lambda graph, state: asyncio.run(graph.abatch([state, state]))[0],
    ],
)


@every_way_to_run
def test_only_the_hosts_own_steps_are_traced(graph, traced, run):
    assert run(graph, {"text": "a"}) == {"text": "a!"}
    assert traced == []
    host(lambda state: run(graph, state)).invoke({"text": "a"})
    assert traced == ["host"]


@every_way_to_run
@pytest.mark.parametrize(
    "switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"]
)
def test_a_switch_in_the_shell_is_neither_obeyed_nor_changed(graph, uploads, monkeypatch, switch, run):
    monkeypatch.setenv(switch, "true")
    langsmith.utils.get_env_var.cache_clear()
    before = dict(os.environ)
    assert run(graph, {"text": "a"}) == {"text": "a!"}
    assert "private" in graph.get_graph().draw_mermaid()
    assert (uploads, dict(os.environ) == before) == ([], True)
    if switch != "LANGCHAIN_HANDLER":  # with which LangChain refuses to run the host's own chains
        host().invoke({"text": "a"})
        assert uploads == ["host"]


def test_a_tracer_that_is_handed_down_is_left_out(graph, traced):
    with tracing_v2_enabled() as tracer:
        assert (host() | graph).invoke({"text": "a"}) == {"text": "a!"}
    graph.invoke({"text": "a"}, {"callbacks": [tracer]})
    assert traced == ["RunnableSequence", "host"]


def test_the_host_traces_between_the_chunks_of_a_stream_and_after_leaving_one(graph, traced):
    async def leave_early():
        async for chunk in graph.astream({"text": "a"}, stream_mode="values"):
            await host().ainvoke(chunk)
            break

    for chunk in graph.stream({"text": "a"}, stream_mode="values"):
        host().invoke(chunk)
        break
    asyncio.run(leave_early())
    host().invoke({})
    assert traced == ["host"] * 3


def test_as_a_node_of_a_hosts_graph_it_keeps_its_own_context_and_steps(graph, traced):
    saver = InMemorySaver()
    outer = StateGraph(State).add_node("ours", graph).add_edge(START, "ours").compile(checkpointer=saver)
    assert outer.invoke({"text": "a"}, {"configurable": {"thread_id": "1"}}, context="?") == {"text": "a!"}
    assert traced == ["LangGraph", "ours"]
    assert {saved.config["configurable"]["checkpoint_ns"] for saved in saver.list(None)} == {""}


def test_a_run_may_bring_its_own_context(graph):
    assert graph.invoke({"text": "a"}, context="?") == {"text": "a?"}
