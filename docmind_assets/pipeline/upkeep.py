"""Adding one upload, doing documents again, and removing them."""

from collections.abc import Sequence
from pathlib import PurePath, PureWindowsPath

from docmind_assets.answering import indexing
from docmind_assets.archive import progress, removal
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import Scope
from docmind_assets.archive.sources import Arrival, path_text, register
from docmind_assets.ledger.payments import match_payments
from docmind_assets.parsing.limits import check_file_size
from docmind_assets.pipeline import parse_runner
from docmind_assets.pipeline.correspondents import settle_correspondents, settle_owner
from docmind_assets.pipeline.intake import keep_bytes
from docmind_assets.pipeline.pipeline import Pipeline


def add_upload(pipeline: Pipeline, name: str, data: bytes) -> str:
    """Returns the document's id once its record is finished. The name is only ever a label."""
    check_file_size(len(data))
    archive = pipeline.archive
    document_id = keep_bytes(archive, data)
    with pipeline.catching_up():
        with archive.writing():
            removal.readmit(archive, [document_id])
            label = path_text(PurePath("uploads", PureWindowsPath(name).name or "upload"))
            register(archive, [Arrival(document_id, label, len(data))])
        _finish(pipeline, [document_id])
    return document_id


def redo(pipeline: Pipeline, ids: Sequence[str]) -> None:
    """Parses and extracts these documents again, quarantined or not. Overrides stay, and no OCR is repeated."""
    with pipeline.catching_up():
        with pipeline.archive.writing():
            removal.forget_signatures(pipeline.archive, ids)
            progress.reopen(pipeline.archive, parse_runner.STEP, ids)
        _finish(pipeline, ids)


def _finish(pipeline: Pipeline, ids: Sequence[str]) -> None:
    family: list[str] = []
    while family != (grown := removal.with_their_attachments(pipeline.archive, family or ids)):
        family = grown
        pipeline.parse(Scope(ids=tuple(family)))
    pipeline.rebuild_records(family)


def remove_documents(archive: Archive, ids: Sequence[str]) -> list[str]:
    """Removes them, their earlier versions and the attachments that came only with them. Returns all the ids."""
    with Pipeline(archive).catching_up(), archive.writing():
        removed = removal.with_their_attachments(archive, removal.with_earlier_versions(archive, ids))
        removal.delete_documents(archive, removed)
        settle_owner(archive)
        settle_correspondents(archive)
        match_payments(archive)
    purge_removed(archive)
    return removed


def purge_removed(archive: Archive) -> None:
    """Wipes what removed documents left outside the tables. An ingest finishes this if it was interrupted."""
    if ids := removal.unpurged_ids(archive):
        for document_id in ids:
            archive.store.folder(document_id).delete()
        indexing.forget(archive, ids)
        archive.database.compact()
        removal.mark_purged(archive, ids)
