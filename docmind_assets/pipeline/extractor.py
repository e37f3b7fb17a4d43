"""The record of one file, without an archive."""

import hashlib
import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from docmind_assets.archive.records import with_notice_deadline
from docmind_assets.archive.sources import path_text
from docmind_assets.errors import NotFoundError, UnreadableFileError
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.record import Record
from docmind_assets.parsing.limits import check_file_size
from docmind_assets.parsing.parse import parse
from docmind_assets.pipeline import parse_runner
from docmind_assets.pipeline.dossier import Dossier, assistant_for
from docmind_assets.pipeline.mistral_parsing import parse_remotely
from docmind_assets.pipeline.parse_tasks import ocr_engine
from docmind_assets.pipeline.stages import STAGES
from docmind_assets.providers import build_llm_service, build_ocr_service
from docmind_assets.settings import Settings, load_settings

if TYPE_CHECKING:
    from docmind_assets.pipeline.graph import AgenticDocumentIntelligenceService


class _UnstoredReplies(dict[str, bytes]):
    put = dict.__setitem__


class HybridMetadataExtractor:
    """Makes the record of one file and stores nothing: by rules, and with a model when the settings name one.

    Each file is a run of its own, with a full token budget and a new chance for a provider that was down.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()

    def extract(self, path: str | Path) -> Record:
        """A file that cannot be read gives a quarantined record, as it would in an archive."""
        file = Path(path).expanduser().resolve()
        # Until the bytes are read, the path stands in for them.
        document_id = hashlib.sha256(path_text(file).encode()).hexdigest()
        try:
            data = _read(file)
            document_id = hashlib.sha256(data).hexdigest()
            dossier = Dossier(document_id, self.settings, own_names=tuple(self.settings.own_names))
            self._parse(data, dossier)
        except UnreadableFileError as error:
            record = Record(id=document_id, status="quarantined", error=str(error))
        else:
            record = self._analyze(dossier)
        record.paths = [path_text(file)]
        return with_notice_deadline(record)

    def _parse(self, data: bytes, dossier: Dossier) -> None:
        started = time.perf_counter()
        passwords = parse_runner.passwords_of(self.settings)
        parsed = parse(data, passwords=passwords, readings={}, ocr=None).document
        if ocr := build_ocr_service(self.settings):
            parsed = parse_remotely(data, parsed, ocr, self.settings, _UnstoredReplies()).document or parsed
        parsed = parsed or parse(data, passwords=passwords, readings={}, ocr=ocr_engine()).document
        assert parsed, "with an engine, no page is left unread"
        dossier.results[ParsedDocument] = parsed
        dossier.note(parse_runner.STEP, parse_runner.VERSION, (time.perf_counter() - started) * 1000)

    def _analyze(self, dossier: Dossier) -> Record:
        dossier.assistant = assistant_for(build_llm_service(self.settings), self.settings, _UnstoredReplies())
        if dossier.assistant:
            return self._service.analyze(dossier)
        for stage in STAGES.values():
            stage.apply(dossier)
        return dossier[Record]

    @cached_property
    def _service(self) -> "AgenticDocumentIntelligenceService":
        """LangGraph takes a second to import, which rules alone can do without."""
        from docmind_assets.pipeline.graph import AgenticDocumentIntelligenceService

        return AgenticDocumentIntelligenceService()


def _read(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise NotFoundError(f"There is no file at {file}. Give the path of one document.")
        check_file_size(file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise UnreadableFileError(f"The file cannot be read ({error.strerror}): check its permissions.") from None
