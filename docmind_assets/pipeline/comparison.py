"""Settles versions and duplicates after records change. The outcome does not depend on the order of arrival."""

from collections.abc import Collection, Sequence

from docmind_assets.archive import comparisons
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import reopen
from docmind_assets.pipeline.duplicates import DuplicateFinder
from docmind_assets.pipeline.versions import settle_versions

# Large, because look-alikes are settled as a whole by each batch that holds one of them.
BATCH_SIZE = 10_000


def compare_versions(archive: Archive, ids: Sequence[str]) -> None:
    for start in range(0, len(ids), BATCH_SIZE):
        with archive.writing():
            reopen(archive, "duplicates", list(settle_versions(archive, ids[start : start + BATCH_SIZE])))


def compare_copies(archive: Archive, ids: Sequence[str]) -> None:
    for start in range(0, len(ids), BATCH_SIZE):
        with archive.writing():
            _settle_duplicates(archive, ids[start : start + BATCH_SIZE])


def _settle_duplicates(archive: Archive, changed: Collection[str]) -> None:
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
