"""A question's way to an answer: its parts, the sections found, the statements made and the judge's verdict."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

REFUSAL = "Unable to provide a confident response. Please rephrase your query."
EMPTY_ARCHIVE = "The archive is empty. Fill it with `docmind ingest FOLDER`."
EMPTY_QUESTION = "The question is empty. Type what you want to know."
STILL_INDEXING = "An ingest is still adding the text to the search index. Ask again in a moment."

_CONTRADICTION_PENALTY = 0.8
_NO_SUPPORT_PENALTY = 0.3
_LEAST_CONFIDENCE = 0.5

Verdict = Literal["supported", "contradicted", "unsupported"]


class Decomposition(BaseModel):
    intent: str
    entities: list[str] = []
    constraints: dict[str, Any] = {}
    temporals: list[str] = []
    subject: str = Field(default="", exclude=True)  # the question without the words that pick its document


class Quote(BaseModel):
    text: str
    score: float
    position: int


class RetrievedSection(BaseModel):
    document: str  # the file name
    document_id: str
    title: str
    page_num: int
    content: str
    score: float = 0
    quotes: list[Quote] = Field(default=[], exclude=True)  # the sentences of `content` that answer, if any do


class Citation(BaseModel):
    document: str  # the file name
    document_id: str
    page: int
    section: str
    quote: str

    @classmethod
    def of(cls, section: RetrievedSection, quote: str) -> Self:
        return cls(
            document=section.document,
            document_id=section.document_id,
            page=section.page_num,
            section=section.title,
            quote=quote,
        )


class Statement(BaseModel):
    """One part of a response, which the judge keeps or drops as a whole."""

    claim: str  # what it asserts, without the reference to its source
    text: str  # as the reader sees it, with that reference
    citations: list[Citation] = []

    @classmethod
    def citing(cls, claim: str, citation: Citation, *, name_document: bool) -> Self:
        source = [citation.document if name_document else "", citation.section, f"page {citation.page}"]
        return cls(claim=claim, text=f"{claim} (See {', '.join(filter(None, source))})", citations=[citation])


class JudgedClaim(BaseModel):
    text: str
    verdict: Verdict
    quote: str | None = None  # the source's words that support or contradict it
    reason: str | None = None
    document: str | None = None
    page: int | None = None


class JudgeVerdict(BaseModel):
    confidence_score: float
    is_hallucinated: bool
    should_return: bool
    claims: list[JudgedClaim] = []

    @classmethod
    def of(cls, claims: Sequence[JudgedClaim]) -> Self:
        verdicts = [claim.verdict for claim in claims]
        contradicted, unsupported = verdicts.count("contradicted"), verdicts.count("unsupported")
        penalty = contradicted * _CONTRADICTION_PENALTY + unsupported * _NO_SUPPORT_PENALTY
        score = round(1 - penalty / len(claims), 2) if claims else 0.0
        is_hallucinated = bool(claims) and (contradicted > 0 or score < _LEAST_CONFIDENCE)
        # The score alone would pass a wholly unsupported response, at 0.7.
        should_return = not is_hallucinated and "supported" in verdicts
        return cls(
            confidence_score=score, is_hallucinated=is_hallucinated, should_return=should_return, claims=list(claims)
        )


class Answer(BaseModel):
    id: str | int | None = None
    query: str
    final_output: str
    abstained: bool
    citations: list[Citation] = []
    retrieved_sections: list[RetrievedSection] = []
    decomposition: Decomposition | None = None
    judge_verdict: JudgeVerdict | None = None
    retry_count: int = 0
    node_history: list[str] = []
    totals: dict[str, str] | None = None
    count: int | None = None
