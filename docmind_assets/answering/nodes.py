"""The question graph's nodes. Each returns what it found; only the first reads the database."""

import logging
from typing import Any, Literal

from docmind_assets.answering import assisted
from docmind_assets.answering.decompose import decompose
from docmind_assets.answering.generate import generate
from docmind_assets.answering.judge.claims import Judge
from docmind_assets.answering.judge.response import judge_statement
from docmind_assets.answering.records.check import check_answer
from docmind_assets.answering.retrieve import retrieve
from docmind_assets.answering.snapshot import FromPassages, FromRecords, Obstacle, take_snapshot
from docmind_assets.answering.state import QuestionContext, WorkingState
from docmind_assets.errors import InvalidValueError
from docmind_assets.model.answers import REFUSAL, Answer, Decomposition, JudgeVerdict, Statement

logger = logging.getLogger(__name__)

MAX_RETRIES = 2
LONGEST_QUESTION = 2000  # characters
SOME_CONTRACTS = "This quotes {quoted} of {count} contracts. To ask each one, add `--each --type contract`."

Update = dict[str, Any]


def decompose_node(state: WorkingState, context: QuestionContext) -> Update:
    query, archive = state["query"], context.archive
    if len(query) > LONGEST_QUESTION:
        raise InvalidValueError(f"The question is longer than {LONGEST_QUESTION} characters. Shorten it.")
    snapshot = take_snapshot(archive, query, state.get("document_id"), with_entries=context.with_entries)
    match snapshot:
        case FromRecords(answer):
            question = answer.decomposition
        case FromPassages(names=names):
            question = decompose(query, models_folder=archive.settings.models_folder, known_names=names)
        case Obstacle():
            question = Decomposition(intent="general")
    return {"snapshot": snapshot, "question": question, "decomposition": question.model_dump(mode="json")}


def retrieve_node(state: WorkingState, context: QuestionContext) -> Update:
    retry_count, snapshot, sections = state.get("retry_count", 0), state["snapshot"], []
    if "rejected" in state:
        retry_count += 1
        logger.info("The judge did not pass the response: retry %d of %d", retry_count, MAX_RETRIES)
    if isinstance(snapshot, FromPassages):
        sections = retrieve(
            context.archive,
            snapshot.index,
            state["question"],
            document_id=state.get("document_id"),
            attempt=retry_count,
        )
    shown = [section.model_dump(mode="json") for section in sections]
    return {"sections": sections, "retrieved_sections": shown, "retry_count": retry_count}


def generate_node(state: WorkingState, context: QuestionContext) -> Update:
    if isinstance(snapshot := state["snapshot"], FromRecords):
        return {"statements": [], "is_by_model": False, "generated_response": snapshot.answer.text}
    sections, rejected, name_documents = state["sections"], state.get("rejected", []), not state.get("document_id")
    written = None
    if context.llm and sections:
        written = assisted.write_answer(
            context.llm, state["query"], sections, name_documents=name_documents, rejected=rejected
        )
    if written:
        # A model that only repeats itself is judged again, and so uses up its retries.
        statements = [one for one in written if one.claim not in rejected] or written
    else:
        statements = generate(sections, name_documents=name_documents, rejected=rejected)
    return {"statements": statements, "is_by_model": bool(written), "generated_response": _joined(statements)}


def judge_node(state: WorkingState, context: QuestionContext) -> Update:
    if isinstance(snapshot := state["snapshot"], FromRecords):
        claims = check_answer(snapshot.answer, snapshot.rereading)
    else:
        judge, statements, sections = Judge(context.archive.settings), state["statements"], state["sections"]
        claims = [judge_statement(judge, statement, sections) for statement in statements]
        if context.llm and state["is_by_model"]:
            claims = assisted.second_opinion(context.llm, statements, claims, sections)
    rejected = [*state.get("rejected", []), *(claim.text for claim in claims if claim.verdict != "supported")]
    return {"rejected": rejected, "judge_verdict": JudgeVerdict.of(claims).model_dump(mode="json")}


def after_judging(state: WorkingState) -> Literal["retrieve", "output"]:
    """Finding nothing is no reason to retry: a wider search would only find something less fitting."""
    has_failed = state["statements"] and not _verdict(state).should_return
    return "retrieve" if has_failed and state["retry_count"] < MAX_RETRIES else "output"


def output_node(state: WorkingState, context: QuestionContext) -> Update:
    return _conclusion(state).model_dump(
        mode="json", include={"final_output", "abstained", "citations", "totals", "count"}
    )


def _conclusion(state: WorkingState) -> Answer:
    query, verdict = state["query"], _verdict(state)
    match state["snapshot"]:
        case Obstacle(message):
            return Answer(query=query, final_output=message, abstained=True)
        case FromRecords(found) if found.abstained:
            return Answer(query=query, final_output=found.text, abstained=True)
        case FromRecords(found) if verdict.should_return:
            return Answer(
                query=query,
                final_output=found.text,
                abstained=False,
                citations=found.citations,
                totals=found.totals,
                count=found.count,
            )
        case FromPassages(contract_count=count) if verdict.should_return:
            judged = zip(state["statements"], verdict.claims, strict=True)
            kept = [statement for statement, claim in judged if claim.verdict == "supported"]
            citations = [citation for statement in kept for citation in statement.citations]
            lines = [_joined(kept)]
            # Or the fees of two contracts would pass for those of all.
            if (quoted := len({citation.document_id for citation in citations})) < count:
                lines.append(SOME_CONTRACTS.format(quoted=quoted, count=count))
            return Answer(query=query, final_output="\n".join(lines), abstained=False, citations=citations)
    return Answer(query=query, final_output=REFUSAL, abstained=True)


def _verdict(state: WorkingState) -> JudgeVerdict:
    return JudgeVerdict.model_validate(state["judge_verdict"])


def _joined(statements: list[Statement]) -> str:
    return "\n".join(statement.text for statement in statements)
