"""Settles versions and duplicates after records change. The outcome does not depend on the order of arrival."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from docmind_assets.archive import comparisons
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.progress import reopen
from docmind_assets.pipeline.duplicates import DuplicateFinder
from docmind_assets.pipeline.versions import settle_versions

# Large, because look-alikes are settled as a whole by each batch that holds one of them.
BATCH_SIZE = 10_000
# Comparing texts takes long, and readers wait for a transaction. More copies than this are first compared outside one.
COMPARED_AT_ONCE = 50


def compare_versions(archive: Archive, ids: Sequence[str]) -> None:
    replaced = [new for _, new, _ in comparisons.replacements_of(archive, ids)]
    for start in range(0, len(replaced), COMPARED_AT_ONCE):
        with archive.writing():
            reopen(archive, "duplicates", list(settle_versions(archive, replaced[start : start + COMPARED_AT_ONCE])))


def compare_copies(archive: Archive, ids: Sequence[str]) -> None:
    for start in range(0, len(ids), BATCH_SIZE):
        batch, rehearsal = ids[start : start + BATCH_SIZE], None
        comparisons.forget_likenesses(archive, batch)
        if len(batch) > COMPARED_AT_ONCE:
            with archive.reading():
                rehearsal = _contest(archive, batch).finder
            rehearsal.find()
        with archive.writing():
            finder, settled = _contest(archive, batch)
            if rehearsal:
                finder.learn_from(rehearsal)
            found = {copy: duplicate for copy, duplicate in finder.find().items() if copy in settled}
            comparisons.store_likenesses(archive, finder.learned)
            comparisons.store_duplicates(archive, list(settled), found)


class _Contest(NamedTuple):
    finder: DuplicateFinder
    settled: set[str]  # the documents all of whose rivals the finder has


def _contest(archive: Archive, changed: Collection[str]) -> _Contest:
    affected = {*changed, *comparisons.duplicates_of(archive, changed)}
    sharing, edited = comparisons.sharing_a_key(archive, affected), comparisons.edited_pairs(archive)
    originals = sharing | {original for copy, original in edited.items() if copy in affected or copy in sharing}
    edited = {copy: original for copy, original in edited.items() if original in originals}
    sharing |= {*edited, *edited.values()}
    rivals = comparisons.comparables(archive, sharing | comparisons.sharing_a_key(archive, sharing)) if sharing else {}
    return _Contest(DuplicateFinder(archive, rivals, edited), affected | sharing)
