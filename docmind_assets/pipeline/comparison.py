"""Settles versions and duplicates after records change. The outcome does not depend on the order of arrival."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from docmind_assets.archive import comparisons
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import Comparable, Duplicate
from docmind_assets.archive.progress import Scope, due_tickets, mark_done
from docmind_assets.archive.projections import plain_reference
from docmind_assets.pipeline.likeness import as_duplicate, is_new_version

STEP = "comparison"
VERSION = "1"
BATCH_SIZE = 2000
# Keeps thousands of look-alikes, such as one day's form letters, from being compared each with each.
MOST_RIVALS = 50


def compare_records(archive: Archive, scope: Scope) -> int:
    """Returns how many of the documents compared are duplicates."""
    found = 0
    while tickets := due_tickets(archive, STEP, [VERSION], scope, BATCH_SIZE):
        with archive.writing():
            changed = mark_done(archive, STEP, VERSION, tickets)
            found += len(settle_links(archive, changed).keys() & changed)
    return found


def settle_links(archive: Archive, changed: Collection[str]) -> dict[str, Duplicate]:
    replaced = comparisons.replacements_of(archive, changed)
    versions = comparisons.comparables(archive, {one for pair in replaced for one in pair}) if replaced else {}
    for old, new in replaced:
        if old in versions and new in versions:
            comparisons.store_version(archive, old, new, is_new_version(versions[old], versions[new]))
    affected = {*changed, *versions}
    affected.update(comparisons.duplicates_of(archive, affected))
    sharing = comparisons.sharing_a_key(archive, affected)
    rivals = comparisons.comparables(archive, comparisons.sharing_a_key(archive, sharing)) if sharing else {}
    found = {one: duplicate for one, duplicate in _find_duplicates(rivals.values()).items() if one in sharing}
    comparisons.store_duplicates(archive, list(affected | sharing), found)
    return found


def _find_duplicates(documents: Iterable[Comparable]) -> dict[str, Duplicate]:
    """The copy that was read best is the original."""
    earlier: dict[tuple[object, ...], list[Comparable]] = defaultdict(list)
    found: dict[str, Duplicate] = {}
    for document in sorted(documents, key=lambda one: (-(one.confidence or 0), one.id)):
        if document.superseded_by:
            continue
        reference = plain_reference(document.reference_number)
        blocks: list[tuple[object, ...]] = [(document.value_key, document.text_digest), (document.value_key,)]
        if reference:
            blocks = [(document.value_key, reference), (document.reference_key or document.id,), *blocks]
        rivals = (rival for block in blocks for rival in earlier[block][:MOST_RIVALS])
        if duplicate := next(filter(None, (as_duplicate(document, rival) for rival in rivals)), None):
            found[document.id] = duplicate
        else:
            for block in blocks:
                earlier[block].append(document)
    return found
