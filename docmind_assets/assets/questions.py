"""The assets from records to answers."""

import time

import dagster as dg
from pydantic import Field

from docmind_assets.answering import indexing
from docmind_assets.answering.standing import answer_standing_questions
from docmind_assets.archive.answers import set_run_questions
from docmind_assets.assets.runs import PipelineResource


class QuestionsConfig(dg.Config):
    questions: list[str] | None = Field(
        default=None, description="Standing questions besides those in the settings. They stand until replaced."
    )


@dg.asset(deps=["validated_records"], group_name="answering", code_version=indexing.VERSION, kinds={"python"})
def search_index(pipeline: PipelineResource) -> dg.MaterializeResult[None]:
    """One entry for each readable document in its latest version: its text, sections, title, names and reference."""
    started = time.monotonic()
    count = indexing.update_index(pipeline.archive)
    return dg.MaterializeResult(metadata={"documents": count, "seconds": round(time.monotonic() - started, 2)})


@dg.asset(deps=[search_index], group_name="answering", code_version="1", kinds={"duckdb"})
def query_answers(config: QuestionsConfig, pipeline: PipelineResource) -> dg.MaterializeResult[None]:
    """One row for each standing question: its answer with citations, renewed when documents change."""
    started = time.monotonic()
    if config.questions is not None:
        set_run_questions(pipeline.archive, config.questions)
    pipeline.match_payments()  # an answer about unpaid bills needs them
    answers = answer_standing_questions(pipeline.archive, pipeline.llm)
    abstained = sum(answer.abstained for answer in answers)
    counts = {"answered": len(answers) - abstained, "abstained": abstained}
    return dg.MaterializeResult(metadata={**counts, "seconds": round(time.monotonic() - started, 2)})
