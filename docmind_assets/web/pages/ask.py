"""Questions and their answers."""

from fastapi import APIRouter, Request, Response

from docmind_assets.answering.ask import Asker
from docmind_assets.archive.answers import stored_answers
from docmind_assets.archive.records import find_document, get_record
from docmind_assets.web.dependencies import TheArchive
from docmind_assets.web.rendering import render

router = APIRouter()


@router.get("/ask")
def ask(request: Request, archive: TheArchive, q: str = "", doc: str = "") -> Response:
    record = get_record(archive, find_document(archive, doc)) if doc else None
    # A link on another site may fill in a question, but not ask it: with a provider, that would cost money.
    is_asked = bool(q.strip()) and request.headers.get("sec-fetch-site") != "cross-site"
    answer, entries = Asker(archive).ask_with_entries(q, record.id if record else None) if is_asked else (None, ())
    return render(
        request,
        "ask.html",
        question=q,
        record=record,
        answer=answer,
        entries={entry.id: entry for entry in entries},
        standing=[] if answer else stored_answers(archive),
    )
