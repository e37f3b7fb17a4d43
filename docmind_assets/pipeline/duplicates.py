"""Among documents that may be copies of each other, finds the copies and their originals."""

from collections import defaultdict
from collections.abc import Mapping

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import Comparable, Duplicate
from docmind_assets.archive.decisions import history, load_overrides
from docmind_assets.archive.projections import plain_reference
from docmind_assets.pipeline.likeness import as_duplicate, have_other_numbers

# Keeps thousands of look-alikes, such as one day's form letters, from being compared each with each.
MOST_RIVALS = 50

Block = tuple[object, ...]


def _blocks(document: Comparable) -> list[Block]:
    """Where its copies may be, the likeliest place first."""
    reference = plain_reference(document.reference_number)
    by_reference = [(document.value_key, reference), (document.reference_key or document.id,)] if reference else []
    return [(document.text_digest,), *by_reference, (document.value_key,)]


class DuplicateFinder:
    def __init__(self, archive: Archive, documents: Mapping[str, Comparable], edited: Mapping[str, Duplicate]) -> None:
        """`edited` holds the duplicates found before in which a person has since changed one of the two."""
        self._documents = documents
        self._overrides = load_overrides(archive, list(documents))
        self._families = {copy: found.duplicate_of for copy, found in edited.items()}
        self._members = {*self._families, *self._families.values()}
        self._doubted = {found.duplicate_of for found in edited.values() if not found.is_certain}
        self._told_apart = {
            frozenset((one, edit.old_value))
            for one in documents
            if self._overrides[one].get("duplicate_of", "") is None
            for edit in history(archive, one)
            if edit.field == "duplicate_of"
        }
        self._heads: dict[str, Comparable] = {}
        self._earlier: dict[Block, list[Comparable]] = defaultdict(list)
        self._found: dict[str, Duplicate] = {}

    def find(self) -> dict[str, Duplicate]:
        """The original is the copy that a person has worked on, or else the one that was read best."""
        for document in sorted(self._documents.values(), key=self._rank):
            decided = self._overrides[document.id]
            # What a person has called a copy is nobody's original, or two could be each other's.
            if document.superseded_by or document.status != "archived" or decided.get("duplicate_of"):
                continue
            if "duplicate_of" not in decided and (duplicate := self._in_family(document, self._by_likeness(document))):
                self._found[document.id] = duplicate
            for block in _blocks(document)[: 1 if document.id in self._found else None]:
                self._earlier[block].append(document)
        return self._found

    def _rank(self, document: Comparable) -> tuple[bool, bool, float, str]:
        # An edited document's known copies come next, so that later ones are led to it through them.
        return (
            not self._overrides[document.id],
            document.id not in self._members,
            -(document.confidence or 0),
            document.id,
        )

    def _by_likeness(self, document: Comparable) -> Duplicate | None:
        for block in _blocks(document):
            for rival in self._earlier[block][:MOST_RIVALS]:
                if frozenset((document.id, rival.id)) not in self._told_apart and (
                    found := as_duplicate(document, rival)
                ):
                    return self._found.get(rival.id, found)
        return None

    def _in_family(self, document: Comparable, by_likeness: Duplicate | None) -> Duplicate | None:
        """Correcting one copy must not make two documents of them, so those found together stay together."""
        family = self._families.get(document.id, document.id)
        head = self._heads.get(family)
        if head is None:
            self._heads[family] = self._documents[by_likeness.duplicate_of] if by_likeness else document
        if head is None or (by_likeness and by_likeness.is_certain):
            return by_likeness
        return Duplicate(head.id, is_certain=family not in self._doubted and not have_other_numbers(document, head))
