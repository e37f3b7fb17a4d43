"""The question workflow: decompose > retrieve > generate > judge > output, and back to retrieve for a retry."""

from collections.abc import Callable

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from docmind_assets.answering import nodes
from docmind_assets.answering.state import DocMindState, QuestionContext, WorkingState, initial_state
from docmind_assets.archive.archive import Archive
from docmind_assets.providers import build_llm_service
from docmind_assets.settings import Settings, load_settings
from resources.untraced import UntracedGraph, untraced

__all__ = ["DocMindState", "build_graph_workflow", "build_workflow", "run_docmind"]

Node = Callable[[WorkingState, QuestionContext], nodes.Update]

_NODES: dict[str, Node] = {
    "decompose": nodes.decompose_node,
    "retrieve": nodes.retrieve_node,
    "generate": nodes.generate_node,
    "judge": nodes.judge_node,
    "output": nodes.output_node,
}


def build_graph_workflow(settings: Settings | None = None) -> UntracedGraph[DocMindState]:
    """Each question is a run of its own, with a full token budget and a new chance for a provider that was down."""
    archive = Archive(settings or load_settings())
    return build_workflow(lambda: QuestionContext(archive, build_llm_service(archive.settings)))


async def run_docmind(query: str, settings: Settings | None = None) -> str:
    """The answer with its references, or the reason why there is none."""
    state = await build_graph_workflow(settings).ainvoke(initial_state(query))
    return str(state["final_output"])


def build_workflow(new_context: Callable[[], QuestionContext]) -> UntracedGraph[DocMindState]:
    graph = StateGraph(WorkingState, QuestionContext, input_schema=DocMindState, output_schema=DocMindState)
    for name, node in _NODES.items():
        graph.add_node(name, _recorded(name, node))
    graph.add_edge(START, "decompose")
    graph.add_edge("decompose", "retrieve")
    graph.add_edge("retrieve", "generate")
    graph.add_edge("generate", "judge")
    graph.add_conditional_edges("judge", nodes.after_judging)
    graph.add_edge("output", END)
    return untraced(graph.compile(), new_context)


def _recorded(name: str, node: Node) -> Callable[..., nodes.Update]:
    def run(state: WorkingState, runtime: Runtime[QuestionContext]) -> nodes.Update:
        return node(state, runtime.context) | {"node_history": [*state.get("node_history", []), name]}

    return run
