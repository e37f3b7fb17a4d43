"""Settles versions and duplicates after records change. The outcome does not depend on the order of arrival."""

from collections.abc import Collection

from docmind_assets.archive import comparisons
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import Duplicate
from docmind_assets.archive.progress import Scope, due_tickets, mark_done
from docmind_assets.pipeline.duplicates import DuplicateFinder
from docmind_assets.pipeline.versions import settle_versions

STEP = "comparison"
VERSION = "1"
# Large, because look-alikes are settled as a whole by each batch that holds one of them.
BATCH_SIZE = 10_000


def compare_records(archive: Archive, scope: Scope) -> int:
    """Returns how many of the documents compared are duplicates."""
    found = 0
    while tickets := due_tickets(archive, STEP, [VERSION], scope, BATCH_SIZE):
        with archive.writing():
            changed = mark_done(archive, STEP, VERSION, tickets)
            found += len(_settle_duplicates(archive, changed | settle_versions(archive, changed)).keys() & changed)
    return found


def _settle_duplicates(archive: Archive, changed: Collection[str]) -> dict[str, Duplicate]:
    """Returns the copies that are left out of totals."""
    comparisons.forget_likenesses(archive, changed)
    affected = {*changed, *comparisons.duplicates_of(archive, changed)}
    sharing, edited = comparisons.sharing_a_key(archive, affected), comparisons.edited_pairs(archive)
    originals = sharing | {original for copy, original in edited.items() if copy in affected or copy in sharing}
    edited = {copy: original for copy, original in edited.items() if original in originals}
    sharing |= {*edited, *edited.values()}
    found = {}
    if sharing:
        rivals = comparisons.comparables(archive, sharing | comparisons.sharing_a_key(archive, sharing))
        duplicates = DuplicateFinder(archive, rivals, edited).find()
        found = {copy: duplicate for copy, duplicate in duplicates.items() if copy in sharing}
    comparisons.store_duplicates(archive, list(affected | sharing), found)
    return {copy: duplicate for copy, duplicate in found.items() if duplicate.likeness.counts_once}
