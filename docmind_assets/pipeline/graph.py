"""The extraction workflow over one document, as a LangGraph graph of the same stages that the assets run."""

import hashlib
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from docmind_assets.archive.records import with_notice_deadline
from docmind_assets.archive.sources import path_text
from docmind_assets.errors import UnreadableFileError
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.record import Record
from docmind_assets.parsing.limits import check_file_size
from docmind_assets.parsing.parse import parse
from docmind_assets.pipeline import parse_runner
from docmind_assets.pipeline.dossier import Dossier, assistant_for
from docmind_assets.pipeline.mistral_parsing import parse_remotely
from docmind_assets.pipeline.parse_tasks import ocr_engine
from docmind_assets.pipeline.stages import STAGES, Stage
from docmind_assets.privacy import untraced
from docmind_assets.providers import build_llm_service, build_ocr_service
from docmind_assets.settings import Settings, load_settings


class ExtractionState(TypedDict):
    dossier: Dossier


def _node(stage: Stage) -> Callable[..., ExtractionState]:
    def run(state: ExtractionState) -> ExtractionState:
        stage.apply(state["dossier"])
        return state

    return run


def build_extraction_graph() -> CompiledStateGraph[ExtractionState]:
    graph = StateGraph(ExtractionState)
    for name, stage in STAGES.items():
        graph.add_node(name, _node(stage))
    for earlier, later in pairwise([START, *STAGES, END]):
        graph.add_edge(earlier, later)
    return untraced(graph.compile())


class _UnstoredReplies(dict[str, bytes]):
    put = dict.__setitem__


class HybridMetadataExtractor:
    """Makes the record of one file and stores nothing: by rules, and with a model when the settings name one."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self._llm = build_llm_service(self.settings)
        self._ocr = build_ocr_service(self.settings)
        self._graph = build_extraction_graph()

    def extract(self, path: str | Path) -> Record:
        """A file that cannot be read gives a quarantined record, as it would in an archive."""
        file = Path(path).resolve()
        check_file_size(file.stat().st_size)
        data = file.read_bytes()
        dossier = Dossier(hashlib.sha256(data).hexdigest(), self.settings, own_names=tuple(self.settings.own_names))
        dossier.assistant = assistant_for(self._llm, self.settings, _UnstoredReplies())
        try:
            self._parse(data, dossier)
        except UnreadableFileError as error:
            record = Record(id=dossier.document_id, status="quarantined", error=str(error))
        else:
            record = self._graph.invoke({"dossier": dossier})["dossier"][Record]
        record.paths = [path_text(file)]
        return with_notice_deadline(record)

    def _parse(self, data: bytes, dossier: Dossier) -> None:
        started = time.perf_counter()
        passwords = parse_runner.passwords_of(self.settings)
        parsed = parse(data, passwords=passwords, readings={}, ocr=None).document
        if self._ocr:
            parsed = parse_remotely(data, parsed, self._ocr, self.settings, _UnstoredReplies()).document or parsed
        parsed = parsed or parse(data, passwords=passwords, readings={}, ocr=ocr_engine()).document
        assert parsed, "with an engine, no page is left unread"
        dossier.results[ParsedDocument] = parsed
        dossier.note(parse_runner.STEP, parse_runner.VERSION, (time.perf_counter() - started) * 1000)
