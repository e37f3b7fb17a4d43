"""Asks questions of an archive. The command, the web app and the standing questions all come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from docmind_assets.answering.graph import build_workflow
from docmind_assets.answering.snapshot import FromRecords
from docmind_assets.answering.state import QuestionContext, WorkingState, initial_state
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import Entry, get_entries
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import iter_records, list_ids
from docmind_assets.errors import NotFoundError
from docmind_assets.model.answers import Answer
from docmind_assets.model.record import Record
from docmind_assets.providers import build_llm_service
from resources.llm.service import LlmService


class Asker:
    """Its questions share one token budget, and a provider that has failed is not asked again."""

    def __init__(self, archive: Archive, llm: LlmService | None = None) -> None:
        self._archive = archive
        self._context = context = QuestionContext(archive, llm or build_llm_service(archive.settings))
        self._workflow = build_workflow(lambda: context)

    def ask(self, question: str, document_id: str | None = None) -> Answer:
        """An empty question or archive gives an abstention that says so."""
        return Answer.model_validate(self._workflow.invoke(initial_state(question, document_id)))

    def ask_with_entries(self, question: str, document_id: str | None = None) -> tuple[Answer, Sequence[Entry]]:
        """With the rows of the cited documents. Those behind a sum are as they were when it was added up."""
        state = self._workflow.invoke(
            initial_state(question, document_id),
            context=replace(self._context, with_entries=True),
            output_keys=list(WorkingState.__annotations__),
        )
        answer = Answer.model_validate(state)
        if isinstance(snapshot := state["snapshot"], FromRecords):
            return answer, snapshot.entries
        return answer, get_entries(self._archive, list({citation.document_id for citation in answer.citations}))

    def ask_each(self, question: str, selection: DocumentFilter) -> Iterator[tuple[Record, Answer]]:
        for record in iter_records(self._archive, list_ids(self._archive, selection)):
            try:
                answer = self.ask(question, record.id)
            except NotFoundError as error:  # superseded or removed while the others were asked
                answer = Answer(query=question, final_output=str(error), abstained=True)
            yield record, answer
