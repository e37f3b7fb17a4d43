"""Picks a document's other party, and describes how it was matched to a correspondent."""

from collections.abc import Sequence

from docmind_assets.archive.decisions import Overrides
from docmind_assets.model.results import CorrespondentResolution, Extraction, Identity, MatchStrategy, Mention
from docmind_assets.model.values import Concern, FieldValue
from docmind_assets.pipeline.overrides import manual_value
from docmind_assets.text.names import is_own_name

MATCH_CONFIDENCE: dict[MatchStrategy, float] = {"identifier": 0.98, "fuzzy": 0.9, "llm": 0.8, "review": 0.5}


def find_mention(extraction: Extraction, own_names: Sequence[str], overrides: Overrides) -> Mention:
    issuer, holder = (extraction.fields.get(name) for name in ("correspondent_name", "holder_name"))
    is_own = issuer is not None and is_own_name(issuer.value, own_names)
    if "is_outgoing" in overrides:
        is_own = overrides["is_outgoing"] == "true"
    found = _first_stranger([*extraction.parties, holder], own_names) if is_own else issuer
    # The parties to a contract are equals: neither sends it to the other.
    is_outgoing = is_own and not extraction.parties
    identifiers = [] if is_own else extraction.issuer_identifiers
    if "correspondent_name" in overrides:
        name = overrides["correspondent_name"]
        found = manual_value(name, found) if name else None
        identifiers = []
    return Mention(found=found, identifiers=identifiers, is_outgoing=is_outgoing)


def _first_stranger(names: Sequence[FieldValue | None], own_names: Sequence[str]) -> FieldValue | None:
    return next((name for name in names if name and not is_own_name(name.value, own_names)), None)


def resolve(mention: Mention, identity: Identity | None) -> CorrespondentResolution:
    found = mention.found
    if found is None:
        return CorrespondentResolution(is_outgoing=mention.is_outgoing)
    identity = identity or Identity(name=found.value, strategy="new")
    strategy = "manual" if found.provenance == "manual" else identity.strategy
    concerns = []
    if strategy == "review":
        message = f"{identity.name} may be the same correspondent as {' or '.join(identity.candidates)}."
        concerns.append(
            Concern(code="similar_correspondent", message=message, field="correspondent_name", evidence=found.evidence)
        )
    return CorrespondentResolution(
        name=identity.name,
        printed_name=found.value,
        strategy=strategy,
        confidence=round(found.confidence * MATCH_CONFIDENCE.get(strategy, 1), 3),
        candidates=identity.candidates,
        is_outgoing=mention.is_outgoing,
        concerns=concerns,
    )
