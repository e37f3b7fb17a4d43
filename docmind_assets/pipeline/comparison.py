"""Settles versions and duplicates after records change. The outcome does not depend on the order of arrival."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from docmind_assets.archive import comparisons
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import Comparable, Duplicate
from docmind_assets.archive.decisions import Overrides, load_overrides
from docmind_assets.archive.progress import Scope, due_tickets, mark_done
from docmind_assets.archive.projections import plain_reference
from docmind_assets.pipeline.likeness import as_duplicate
from docmind_assets.pipeline.versions import settle_versions

STEP = "comparison"
VERSION = "1"
BATCH_SIZE = 5000
# Keeps thousands of look-alikes, such as one day's form letters, from being compared each with each.
MOST_RIVALS = 50


def compare_records(archive: Archive, scope: Scope) -> int:
    """Returns how many of the documents compared are duplicates."""
    found = 0
    while tickets := due_tickets(archive, STEP, [VERSION], scope, BATCH_SIZE):
        with archive.writing():
            changed = mark_done(archive, STEP, VERSION, tickets)
            found += len(_settle_duplicates(archive, changed | settle_versions(archive, changed)).keys() & changed)
    return found


def _settle_duplicates(archive: Archive, changed: Collection[str]) -> dict[str, Duplicate]:
    affected = {*changed, *comparisons.duplicates_of(archive, changed)}
    sharing, edited = comparisons.sharing_a_key(archive, affected), comparisons.edited_pairs(archive)
    originals = {found.duplicate_of for copy, found in edited.items() if copy in affected or copy in sharing}
    edited = {copy: found for copy, found in edited.items() if found.duplicate_of in originals | sharing}
    sharing |= {*edited, *(found.duplicate_of for found in edited.values())}
    found = {}
    if sharing:
        rivals = comparisons.comparables(archive, sharing | comparisons.sharing_a_key(archive, sharing))
        duplicates = _find_duplicates(rivals.values(), load_overrides(archive, list(rivals)), edited)
        found = {copy: duplicate for copy, duplicate in duplicates.items() if copy in sharing}
    comparisons.store_duplicates(archive, list(affected | sharing), found)
    return found


def _find_duplicates(
    documents: Iterable[Comparable], overrides: Mapping[str, Overrides], edited: Mapping[str, Duplicate]
) -> dict[str, Duplicate]:
    """The original is the copy that a person has worked on, or else the one that was read best."""
    # Correcting one copy must not make two documents of them, so those found together before stay together.
    families = {copy: found.duplicate_of for copy, found in edited.items()}
    doubted = {found.duplicate_of for found in edited.values() if not found.is_certain}
    heads: dict[str, str] = {}
    earlier: dict[tuple[object, ...], list[Comparable]] = defaultdict(list)
    duplicates: dict[str, Duplicate] = {}
    for document in sorted(documents, key=lambda one: (not overrides[one.id], -(one.confidence or 0), one.id)):
        # Where a person has said what it is a copy of, or that it is none, it is nobody's original either.
        if document.superseded_by or document.status != "archived" or "duplicate_of" in overrides[document.id]:
            continue
        blocks, family = _blocks(document), families.get(document.id, document.id)
        rivals = (rival for block in blocks for rival in earlier[block][:MOST_RIVALS])
        duplicate = next(filter(None, (as_duplicate(document, rival) for rival in rivals)), None)
        if family in heads and not (duplicate and duplicate.is_certain):
            duplicate = Duplicate(heads[family], is_certain=family not in doubted)
        heads.setdefault(family, duplicate.duplicate_of if duplicate else document.id)
        if duplicate:
            duplicates[document.id] = duplicate
        else:
            for block in blocks:
                earlier[block].append(document)
    return duplicates


def _blocks(document: Comparable) -> list[tuple[object, ...]]:
    """Where its copies may be, the likeliest place first."""
    reference = plain_reference(document.reference_number)
    by_reference = [(document.value_key, reference), (document.reference_key or document.id,)] if reference else []
    return [(document.text_digest,), *by_reference, (document.value_key,)]
