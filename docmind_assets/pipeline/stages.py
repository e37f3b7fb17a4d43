"""The stages after parsing. Each is written once, for the assets and for the graph.

Raise a stage's version when its result changes: it is then computed again, and so is everything after it.
"""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from docmind_assets.archive.projections import addressing_row, mention_row, record_row
from docmind_assets.archive.rows import Row
from docmind_assets.extraction.fields import extract_fields
from docmind_assets.extraction.routing.route import route
from docmind_assets.extraction.summary.writing import outline
from docmind_assets.extraction.tagging import reuse_tags, suggest_tags
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.record import Record
from docmind_assets.model.results import Extraction, Mention, Routing, Summary, Tagging
from docmind_assets.pipeline.assembly import build_record
from docmind_assets.pipeline.dossier import Dossier
from docmind_assets.pipeline.mentions import find_mention, resolve
from docmind_assets.pipeline.overrides import listed, with_overrides
from docmind_assets.providers import llm_stamp
from docmind_assets.settings import Settings


def stamp_of(version: str, *inputs: object) -> str:
    return f"{version}:{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Stage:
    name: str
    version: str
    run: Callable[[Dossier], BaseModel]
    result_type: type[BaseModel]
    needs: tuple[type[BaseModel], ...]
    outcome: Callable[[Any], str]  # what the asset counts its results by
    settings: frozenset[str] = frozenset()  # those that change the result
    can_ask_model: bool = False
    rows: Callable[[Dossier], dict[str, Row]] = lambda _: {}  # for the tables that span documents

    def stamp(self, settings: Settings) -> str:
        read = settings.model_dump(mode="json", include=set(self.settings))
        return stamp_of(self.version, read, llm_stamp(settings) if self.can_ask_model else None)

    def apply(self, dossier: Dossier) -> BaseModel:
        started = time.perf_counter()
        result = dossier.results[self.result_type] = self.run(dossier)
        dossier.note(self.name, self.version, (time.perf_counter() - started) * 1000)
        return result


def _route(dossier: Dossier) -> Routing:
    parsed, overrides = dossier[ParsedDocument], dossier.overrides
    routing = route(parsed)
    if chosen := overrides.get("document_type"):
        subtype = routing.subtype if chosen == routing.document_type else None
        manual = {"document_type": chosen, "subtype": subtype, "confidence": 1.0, "provider": "manual"}
        routing = routing.model_copy(update=manual)
    elif dossier.assistant:
        routing = dossier.assistant.route(parsed, routing)
    return routing.model_copy(update={name: overrides[name] for name in ("subtype", "language") if name in overrides})


def _summarize(dossier: Dossier) -> Summary:
    parsed, routing = dossier[ParsedDocument], dossier[Routing]
    summary = outline(parsed, routing)
    return dossier.assistant.summarize(parsed, routing, summary) if dossier.assistant else summary


def _extract(dossier: Dossier) -> Extraction:
    parsed, routing = dossier[ParsedDocument], dossier[Routing]
    extraction = extract_fields(parsed, routing, dossier.settings.own_names)
    if dossier.assistant:
        extraction = dossier.assistant.extract(parsed, routing, extraction)
    return with_overrides(extraction, dossier.overrides)


def _find_correspondent(dossier: Dossier) -> Mention:
    return find_mention(dossier[Extraction], dossier.own_names, dossier.overrides)


def _tag(dossier: Dossier) -> Tagging:
    if "tags" in dossier.overrides:
        return Tagging(provider="manual", tags=dict.fromkeys(listed(dossier.overrides, "tags"), 1.0))
    parsed, routing, settings = dossier[ParsedDocument], dossier[Routing], dossier.settings
    correspondent = resolve(dossier[Mention], dossier.identity).name
    tagging = suggest_tags(
        parsed,
        routing,
        dossier[Extraction],
        correspondent=correspondent,
        rules=settings.tag_rules,
        language=settings.language,
    )
    tagging.tags = reuse_tags(tagging.tags, dossier.known_tags)
    return dossier.assistant.tag(parsed, routing, tagging, dossier.known_tags) if dossier.assistant else tagging


ROUTING = Stage(
    "routed_types",
    "1",
    _route,
    Routing,
    needs=(ParsedDocument,),
    outcome=lambda routing: routing.document_type,
    can_ask_model=True,
)
SUMMARY = Stage(
    "document_summaries",
    "1",
    _summarize,
    Summary,
    needs=(ParsedDocument, Routing),
    outcome=lambda summary: f"by {summary.provider}",
    settings=frozenset({"language"}),
    can_ask_model=True,
)
EXTRACTION = Stage(
    "extracted_fields",
    "1",
    _extract,
    Extraction,
    needs=(ParsedDocument, Routing),
    outcome=lambda extraction: f"by {extraction.provider}",
    settings=frozenset({"own_names"}),
    can_ask_model=True,
    rows=lambda dossier: {"addressings": addressing_row(dossier.document_id, dossier[Extraction])},
)
CORRESPONDENT = Stage(
    "resolved_correspondents",
    "1",
    _find_correspondent,
    Mention,
    needs=(Extraction,),
    outcome=lambda mention: "unnamed" if mention.found is None else "outgoing" if mention.is_outgoing else "incoming",
    rows=lambda dossier: {"mentions": mention_row(dossier.document_id, dossier[Mention], dossier[Extraction])},
)
TAGGING = Stage(
    "tags",
    "1",
    _tag,
    Tagging,
    needs=(ParsedDocument, Routing, Extraction, Mention),
    outcome=lambda tagging: "tagged" if tagging.tags else "untagged",
    settings=frozenset({"language", "tag_rules"}),
    can_ask_model=True,
)
VALIDATION = Stage(
    "validated_records",
    "1",
    build_record,
    Record,
    needs=(ParsedDocument, Routing, Summary, Extraction, Mention, Tagging),
    outcome=lambda record: "for review" if record.review_reasons else "accepted",
    rows=lambda dossier: {"records": record_row(dossier[Record])},
)
STAGES = {stage.name: stage for stage in (ROUTING, SUMMARY, EXTRACTION, CORRESPONDENT, TAGGING, VALIDATION)}
