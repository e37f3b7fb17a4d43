"""What the question graph's nodes read and write."""

from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from docmind_assets.answering.snapshot import Snapshot
from docmind_assets.archive.archive import Archive
from docmind_assets.model.answers import Decomposition, RetrievedSection, Statement
from resources.llm.service import LlmService


class DocMindState(TypedDict):
    """What the graph takes and returns: JSON values only."""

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


class WorkingState(DocMindState):
    """With what one node leaves for the next. Nodes replace these values, and never change them in place."""

    snapshot: Snapshot
    question: Decomposition  # `decomposition`, with the subject to search for
    sections: list[RetrievedSection]  # `retrieved_sections`, with the sentences that answer
    statements: list[Statement]  # the parts of `generated_response`
    is_by_model: bool
    rejected: NotRequired[list[str]]  # the claims that the judge has failed; absent until it has run


@dataclass(frozen=True)
class QuestionContext:
    archive: Archive
    llm: LlmService | None
    with_entries: bool = False  # also read the rows of the documents that an answer from the records cites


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
