"""Standing questions and their stored answers."""

from collections.abc import Sequence

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import archive_state
from docmind_assets.archive.rows import fetch_column, insert_rows, replace_rows
from docmind_assets.archive.sources import now
from docmind_assets.model.answers import Answer


def standing_questions(archive: Archive) -> list[str]:
    with archive.reading() as connection:
        from_runs = fetch_column(connection, "SELECT question FROM run_questions ORDER BY rowid")
    questions = (question.strip() for question in [*archive.settings.standing_questions, *from_runs])
    return list(dict.fromkeys(filter(None, questions)))


def set_run_questions(archive: Archive, questions: Sequence[str]) -> None:
    with archive.writing() as connection:
        connection.execute("DELETE FROM run_questions")
        insert_rows(connection, "run_questions", [{"question": question} for question in questions])


def unanswered_questions(archive: Archive) -> list[str]:
    """The standing questions with no answer from the archive as it is now."""
    with archive.reading() as connection:
        if not (questions := standing_questions(archive)):
            return []
        query = "SELECT question FROM query_answers WHERE archive_state = ?"
        answered = set(fetch_column(connection, query, [archive_state(archive)]))
    return [question for question in questions if question not in answered]


def store_answer(archive: Archive, answer: Answer, state: str) -> None:
    """Does nothing if the archive has changed since `state`: the answer may quote a document that is gone."""
    row = {
        "question": answer.query,
        "archive_state": state,
        "answered_at": now(),
        "final_output": answer.final_output,
        "abstained": answer.abstained,
        "answer": answer.model_dump_json(),
    }
    with archive.writing() as connection:
        if archive_state(archive) == state:
            replace_rows(connection, "query_answers", [row], key="question")


def stored_answers(archive: Archive) -> list[Answer]:
    with archive.reading() as connection:
        stored = dict(connection.execute("SELECT question, answer FROM query_answers").fetchall())
        questions = standing_questions(archive)
    return [Answer.model_validate_json(stored[question]) for question in questions if question in stored]


def delete_answers(archive: Archive, *, keep: Sequence[str] = ()) -> None:
    with archive.writing() as connection:
        connection.execute("DELETE FROM query_answers WHERE NOT list_contains(?::VARCHAR[], question)", [list(keep)])
