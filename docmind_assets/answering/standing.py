"""Answers the standing questions whose stored answer is out of date."""

import logging
from collections.abc import Sequence

from docmind_assets.answering.indexing import update_index
from docmind_assets.archive import answers
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import archive_state
from docmind_assets.errors import DocMindError
from docmind_assets.model.answers import Answer
from resources.errors import ResourceError
from resources.llm.service import LlmService

logger = logging.getLogger(__name__)


def renew_standing_answers(
    archive: Archive, llm: LlmService | None, questions: Sequence[str] | None = None
) -> dict[str, int]:
    """`questions` stand beside those of the settings, until others are given. Returns counts."""
    if questions is not None:
        answers.set_run_questions(archive, questions)
    renewed = answer_standing_questions(archive, llm)
    abstained = sum(answer.abstained for answer in renewed)
    return {"answered": len(renewed) - abstained, "abstained": abstained}


def answer_standing_questions(archive: Archive, llm: LlmService | None = None) -> list[Answer]:
    """Returns the answers that were renewed."""
    update_index(archive)
    with archive.writing():
        answers.delete_answers(archive, keep=answers.standing_questions(archive))
        state, questions = archive_state(archive), answers.unanswered_questions(archive)
    if not questions:
        return []
    from docmind_assets.answering.ask import Asker  # a second's import, which most ingests do not need

    asker, renewed = Asker(archive, llm), []
    for question in questions:
        try:
            answer = asker.ask(question)
        except (DocMindError, ResourceError) as error:  # a missing model must not fail the ingest
            logger.warning("A standing question was not answered: %s", error)
            answer = Answer(query=question, final_output=str(error), abstained=True)
        answers.store_answer(archive, answer, state)
        renewed.append(answer)
    return renewed
