"""The extraction workflow over one document, as a LangGraph graph of the same stages that the assets run."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypedDict

from langgraph.graph import END, START, StateGraph

from docmind_assets.model.record import Record
from docmind_assets.pipeline.dossier import Dossier
from docmind_assets.pipeline.stages import STAGES, Stage
from resources.untraced import untraced


class ExtractionState(TypedDict):
    dossier: Dossier


class AgenticDocumentIntelligenceService:
    """Takes a parsed document through the stages, in a fixed order. Each may ask the dossier's assistant."""

    def __init__(self) -> None:
        graph = StateGraph(ExtractionState)
        for name, stage in STAGES.items():
            graph.add_node(name, _node(stage))
        for earlier, later in pairwise([START, *STAGES, END]):
            graph.add_edge(earlier, later)
        self._graph = untraced(graph.compile())

    def analyze(self, dossier: Dossier) -> Record:
        self._graph.invoke({"dossier": dossier})
        return dossier[Record]


def _node(stage: Stage) -> Callable[..., ExtractionState]:
    def run(state: ExtractionState) -> ExtractionState:
        stage.apply(state["dossier"])
        return state

    return run
