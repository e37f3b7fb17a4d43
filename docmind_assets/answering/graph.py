"""The question workflow: decompose > retrieve > generate > judge > output, and back to retrieve for a retry."""

import logging
from collections.abc import Callable
from typing import Any, Literal, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph

from docmind_assets.answering.inquiry import Inquiry
from docmind_assets.archive.archive import Archive
from docmind_assets.providers import build_llm_service
from docmind_assets.settings import Settings, load_settings
from resources.llm.service import LlmService
from resources.untraced import UntracedGraph, untraced

logger = logging.getLogger(__name__)

MAX_RETRIES = 2


class DocMindState(TypedDict):
    query: str
    decomposition: dict[str, Any] | None
    retrieved_sections: list[dict[str, Any]]
    generated_response: str | None
    judge_verdict: dict[str, Any] | None
    final_output: str | None
    retry_count: int
    node_history: list[str]
    document_id: NotRequired[str | None]  # asks this one document
    abstained: NotRequired[bool]
    citations: NotRequired[list[dict[str, Any]]]
    totals: NotRequired[dict[str, str] | None]
    count: NotRequired[int | None]


class _WorkingState(DocMindState):
    inquiry: Inquiry


Workflow = UntracedGraph[DocMindState]
Update = dict[str, Any]


def initial_state(query: str, document_id: str | None = None) -> DocMindState:
    return DocMindState(
        query=query,
        decomposition=None,
        retrieved_sections=[],
        generated_response=None,
        judge_verdict=None,
        final_output=None,
        retry_count=0,
        node_history=[],
        document_id=document_id,
    )


def build_graph_workflow(settings: Settings | None = None) -> Workflow:
    """Each question is a run of its own, with a full token budget and a new chance for a provider that was down."""
    archive = Archive(settings or load_settings())
    return build_workflow(archive, lambda: build_llm_service(archive.settings))


async def run_docmind(query: str, settings: Settings | None = None) -> str:
    """The answer with its references, or the reason why there is none."""
    state = await build_graph_workflow(settings).ainvoke(initial_state(query))
    return str(state["final_output"])


def build_workflow(archive: Archive, llm_for_question: Callable[[], LlmService | None]) -> Workflow:
    def decompose(state: _WorkingState) -> Update:
        inquiry = Inquiry(archive, llm_for_question(), state["query"], state.get("document_id"))
        return {"inquiry": inquiry, "decomposition": inquiry.decompose().model_dump(mode="json")}

    steps = {"decompose": decompose, "retrieve": _retrieve, "generate": _generate, "judge": _judge, "output": _output}
    graph = StateGraph(_WorkingState, input_schema=DocMindState, output_schema=DocMindState)
    for name, step in steps.items():
        graph.add_node(name, _recorded(name, step))
    graph.add_edge(START, "decompose")
    graph.add_edge("decompose", "retrieve")
    graph.add_edge("retrieve", "generate")
    graph.add_edge("generate", "judge")
    graph.add_conditional_edges("judge", _after_judging)
    graph.add_edge("output", END)
    return untraced(graph.compile())


def _recorded(name: str, step: Callable[[_WorkingState], Update]) -> Callable[..., Update]:
    def node(state: _WorkingState) -> Update:
        return step(state) | {"node_history": [*state.get("node_history", []), name]}

    return node


def _retrieve(state: _WorkingState) -> Update:
    inquiry = state["inquiry"]
    retry_count = state.get("retry_count", 0) + (inquiry.verdict is not None)
    if inquiry.verdict:
        logger.info("The judge did not pass the response: retry %d of %d", retry_count, MAX_RETRIES)
    sections = inquiry.retrieve(attempt=retry_count)
    return {"retrieved_sections": [section.model_dump(mode="json") for section in sections], "retry_count": retry_count}


def _generate(state: _WorkingState) -> Update:
    return {"generated_response": state["inquiry"].generate()}


def _judge(state: _WorkingState) -> Update:
    return {"judge_verdict": state["inquiry"].judge().model_dump(mode="json")}


def _after_judging(state: _WorkingState) -> Literal["retrieve", "output"]:
    return "retrieve" if state["inquiry"].is_worth_retrying() and state["retry_count"] < MAX_RETRIES else "output"


def _output(state: _WorkingState) -> Update:
    answer = state["inquiry"].conclude()
    return answer.model_dump(mode="json", include={"final_output", "abstained", "citations", "totals", "count"})
