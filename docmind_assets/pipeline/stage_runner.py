"""Runs one stage over the documents that need it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from docmind_assets.archive.archive import PAGES_FILE, Archive
from docmind_assets.archive.correspondents import document_identities
from docmind_assets.archive.decisions import load_overrides
from docmind_assets.archive.owner import stored_owner
from docmind_assets.archive.packing import unpack_pages
from docmind_assets.archive.progress import (
    FAILED,
    PROVISIONAL,
    STEPS,
    Scope,
    StepResult,
    Ticket,
    due_tickets,
    load_results,
)
from docmind_assets.archive.records import list_tags
from docmind_assets.errors import UnreadableFileError
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.results import Mention, StageResult
from docmind_assets.pipeline.commits import Commits, OnProgress, StepReport
from docmind_assets.pipeline.dossier import Dossier, assistant_for, without_secrets
from docmind_assets.pipeline.stages import STAGES, TAGGING, VALIDATION, Stage
from docmind_assets.pipeline.tasks import CHUNK_ITEMS, Failure, Task, TaskQueue, chunked
from docmind_assets.settings import Settings
from resources.llm.service import LlmService

LOADED_AT_ONCE = 1000


@dataclass(frozen=True)
class StageInput:
    """Stored results stay packed until they reach the worker, so the one writing process does little."""

    ticket: Ticket
    dossier: Dossier
    packed_results: dict[str, str]
    packed_pages: bytes | None


def fresh_stamps(stage: Stage, settings: Settings) -> list[str]:
    return [stage.stamp(settings) + suffix for suffix in ("", FAILED, PROVISIONAL)]


def apply_stage(name: str, stamp: str, given: StageInput) -> tuple[StepResult, str]:
    """Returns the result to store, and the outcome to count."""
    stage, dossier = STAGES[name], given.dossier
    if ParsedDocument in stage.needs:
        if not given.packed_pages:
            raise UnreadableFileError("The stored text of this document is missing: run `docmind retry`.")
        dossier.results[ParsedDocument] = unpack_pages(given.packed_pages)
    for earlier, packed in given.packed_results.items():
        kind = STAGES[earlier].result_type
        dossier.results[kind] = kind.model_validate_json(packed)
    result = stage.apply(dossier)
    stored = StepResult(given.ticket, stamp, dossier.durations_ms[name], rows=stage.rows(dossier))
    if isinstance(result, StageResult):
        stored.result = result.model_dump_json(exclude_defaults=True)
        stored.stamp += PROVISIONAL if result.is_provisional else ""
    outcome = stage.outcome(result)
    dossier.results.clear()
    return stored, outcome


class StageRunner:
    def __init__(self, archive: Archive, stage: Stage, llm: LlmService | None, on_progress: OnProgress) -> None:
        self._archive, self._stage, self._llm = archive, stage, llm
        self._stamp = stage.stamp(archive.settings)
        self._commits = Commits(archive, stage.name, stage.version, on_progress)

    def run(self, queue: TaskQueue, scope: Scope) -> StepReport:
        fresh = fresh_stamps(self._stage, self._archive.settings)
        while tickets := due_tickets(self._archive, self._stage.name, fresh, scope, 10 * LOADED_AT_ONCE):
            queue.run(self._tasks(tickets))
            self._commits.commit()
        return self._commits.report

    def _tasks(self, tickets: Sequence[Ticket]) -> Iterator[Task[StageInput, tuple[StepResult, str]]]:
        function = partial(apply_stage, self._stage.name, self._stamp)
        for start in range(0, len(tickets), LOADED_AT_ONCE):
            batch = tickets[start : start + LOADED_AT_ONCE]
            inputs = self._load(batch)
            for chunk in chunked(batch, 1 if self._llm else CHUNK_ITEMS):
                yield Task(function, [self._with_pages(inputs.pop(one.document_id)) for one in chunk], self._collect)

    def _load(self, tickets: Sequence[Ticket]) -> dict[str, StageInput]:
        archive, stage, ids = self._archive, self._stage, [ticket.document_id for ticket in tickets]
        needed = [name for name, earlier in STAGES.items() if earlier.result_type in stage.needs]
        with archive.reading():
            # The record reports the duration of every step before it.
            stored = load_results(archive, tickets, STEPS[: STEPS.index(stage.name)] if stage is VALIDATION else needed)
            overrides, owner = load_overrides(archive, ids), stored_owner(archive)
            identities = document_identities(archive, ids) if Mention in stage.needs else {}
            known_tags = tuple(list_tags(archive)) if stage is TAGGING else ()
        settings = without_secrets(archive.settings)
        dossiers = {
            one: Dossier(
                one,
                settings,
                overrides=overrides[one],
                own_names=owner.names,
                known_tags=known_tags,
                identity=identities.get(one),
                assistant=assistant_for(
                    self._llm, archive.settings if self._llm else settings, archive.store.folder(one)
                ),
            )
            for one in ids
        }
        packed: dict[str, dict[str, str]] = defaultdict(dict)
        for document_id, step, version, milliseconds, result in stored:
            dossiers[document_id].note(step, version, milliseconds)
            if step in needed:
                packed[document_id][step] = result
        return {
            one: StageInput(ticket, dossiers[one], packed[one], None) for one, ticket in zip(ids, tickets, strict=True)
        }

    def _with_pages(self, given: StageInput) -> StageInput:
        if ParsedDocument not in self._stage.needs:
            return given
        return replace(given, packed_pages=self._archive.store.folder(given.ticket.document_id).get(PAGES_FILE))

    def _collect(self, given: StageInput, done: tuple[StepResult, str] | Failure) -> None:
        if isinstance(done, Failure):
            self._commits.quarantine(given.ticket, self._stamp, done.message)
        else:
            self._commits.add(*done)
