"""Asks questions of an archive. The command, the web app and the standing questions all come through here."""

from collections.abc import Iterator

from docmind_assets.answering.graph import build_workflow, initial_state
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import iter_records, list_ids
from docmind_assets.model.answers import Answer
from docmind_assets.model.record import Record
from docmind_assets.providers import build_llm_service
from resources.llm.service import LlmService


class Asker:
    """Its questions share one token budget, and a provider that has failed is not asked again."""

    def __init__(self, archive: Archive, llm: LlmService | None = None) -> None:
        self._archive = archive
        shared = llm or build_llm_service(archive.settings)
        self._workflow = build_workflow(archive, lambda: shared)

    def ask(self, question: str, document_id: str | None = None) -> Answer:
        """An empty question or archive gives an abstention that says so."""
        return Answer.model_validate(self._workflow.invoke(initial_state(question, document_id)))

    def ask_each(self, question: str, selection: DocumentFilter) -> Iterator[tuple[Record, Answer]]:
        for record in iter_records(self._archive, list_ids(self._archive, selection)):
            yield record, self.ask(question, record.id)
