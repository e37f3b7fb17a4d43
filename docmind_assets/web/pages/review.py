"""The review queue."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import get_records, list_ids
from docmind_assets.model.record import Record
from docmind_assets.pipeline.edit_values import EDITABLE_FIELDS, typed_form
from docmind_assets.web.rendering import label, render
from docmind_assets.web.services import TheArchive
from docmind_assets.web.sheets import sheets_of

router = APIRouter()

LISTED = 30
MOST_CHOICES = 5


@dataclass(frozen=True)
class Choice:
    value: str
    text: str
    quote: str | None = None


def _choices(record: Record, field: str) -> list[Choice]:
    """The present value first."""
    present, intelligence = typed_form(record, field), record.metadata.intelligence
    if field == "duplicate_of":
        return [Choice(present, "The same document: count it once"), Choice("", "Different documents: count both")]
    if field == "document_type" and intelligence.routing:
        return [Choice(kind, label(kind)) for kind in dict.fromkeys([present, *intelligence.routing.alternatives])]
    choices = {present: Choice(present, present or "Leave it empty")}
    if found := record.findings.get(field):
        quote = found.evidence.quote if found.evidence else None
        choices |= {value: Choice(value, value, quote) for value in (present, *(found.by_day_order or {}).values())}
        for other in found.alternatives:
            choices.setdefault(
                other.value, Choice(other.value, other.value, other.evidence.quote if other.evidence else None)
            )
    if field == "correspondent_name" and intelligence.correspondent_resolution:
        similar = [Choice(name, name) for name in intelligence.correspondent_resolution.candidates]
        return [choices.pop(present), *similar, *choices.values()]
    return list(choices.values())


@router.get("/review")
def review(request: Request, archive: TheArchive, doc: str = "") -> Response:
    with archive.reading():
        ids = list_ids(archive, DocumentFilter(needs_review=True))
        position = ids.index(doc) if doc in ids else 0
        first = position // LISTED * LISTED
        queue = get_records(archive, ids[first : first + LISTED])
        record = next((one for one in queue if one.id == ids[position]), None)
        is_copy = record is not None and "possible_duplicate" in record.review_reasons
        originals = get_records(archive, [record.duplicate_of or ""]) if record and is_copy else []
        quarantined = get_records(archive, list_ids(archive, DocumentFilter(status="quarantined"), limit=LISTED))
    doubtful = [concern.field for concern in record.concerns if concern.field in EDITABLE_FIELDS] if record else []
    return render(
        request,
        "review.html",
        queue=queue,
        record=record,
        position=position,
        previous_id=ids[position - 1] if ids else None,
        next_id=ids[(position + 1) % len(ids)] if ids else None,
        choices={field: _choices(record, field)[:MOST_CHOICES] for field in doubtful if record and field},
        viewers=[(one, sheets_of(archive, one)) for one in (record, *originals) if one],
        quarantined=quarantined,
    )
