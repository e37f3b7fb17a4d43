"""Among documents that may be copies of each other, finds the copies and their originals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache
from heapq import nlargest
from operator import itemgetter

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.comparisons import KEYS, Comparable, Duplicate, Likeness, known_likenesses
from docmind_assets.archive.decisions import history, load_overrides
from docmind_assets.archive.projections import plain_reference
from docmind_assets.pipeline.likeness import likeness
from docmind_assets.pipeline.papers import Paper, load_paper, sketch_similarity

# These keep thousands of look-alikes, such as one day's form letters, from being compared each with each.
MOST_RIVALS = 50  # of one block, by their sketches
MOST_READ = 8  # of one block, by their texts
PAPERS_IN_MEMORY = 64
# Documents without a total share little but their words, and may be long: only those alike by their sketches are read.
LEAST_SIMILARITY = 0.3

Block = tuple[object, ...]


class DuplicateFinder:
    def __init__(self, archive: Archive, documents: Mapping[str, Comparable], edited: Mapping[str, str]) -> None:
        """`edited` maps copy to original for the pairs found before in which a person has since changed one."""
        self._archive, self._documents = archive, documents
        self._overrides = load_overrides(archive, list(documents))
        self._families = {**{original: original for original in edited.values()}, **edited}
        self._told_apart = {
            frozenset((one, edit.old_value))
            for one in documents
            if self._is_declared_single(one)
            for edit in history(archive, one)
            if edit.field == "duplicate_of"
        }
        self._known = known_likenesses(archive, list(documents))
        self.learned: dict[tuple[str, str], Likeness] = {}  # of the pairs that the archive did not know
        self._paper = lru_cache(PAPERS_IN_MEMORY)(self._load_paper)
        self._earlier: dict[Block, list[Comparable]] = defaultdict(list)
        self._copies: dict[str, list[str]] = defaultdict(list)
        self._originals: dict[str, Duplicate] = {}

    def find(self) -> dict[str, Duplicate]:
        found = {}
        for document in sorted(self._documents.values(), key=self._rank):
            decided = self._overrides[document.id]
            # What a person has called a copy is nobody's original, or two could be each other's.
            if document.superseded_by or document.status != "archived" or decided.get("duplicate_of"):
                continue
            if "duplicate_of" not in decided and (duplicate := self._likest(document)):
                found[document.id] = duplicate
                if duplicate.likeness.counts_once:
                    self._originals[document.id] = duplicate
                    self._copies[duplicate.duplicate_of].append(document.id)
            for block in self._blocks(document):
                self._earlier[block].append(document)
        return found

    def learn_from(self, earlier: "DuplicateFinder") -> None:
        """Takes over what it found of the pairs that nobody has changed since."""
        unchanged = {
            one
            for one, values in earlier._documents.items()
            if values == self._documents.get(one) and earlier._overrides[one] == self._overrides[one]
        }
        for pair, found in earlier.learned.items():
            if unchanged.issuperset(pair) and pair not in self._known:
                self._known[pair] = self.learned[pair] = found

    def _rank(self, document: Comparable) -> tuple[bool, bool, bool, int, float, str]:
        """The original is the copy that a person has worked on, or else one read without doubt, the latest first."""
        return (
            not self._overrides[document.id],
            # An edited document's known copies come next, so that later ones are led to it through them.
            document.id not in self._families,
            document.is_in_doubt,
            -(document.issue_date or date.min).toordinal(),
            -(document.confidence or 0),
            document.id,
        )

    def _blocks(self, document: Comparable) -> list[Block]:
        """Where its copies may be. A correction changes keys, so a family is one too."""
        blocks: list[Block] = [
            ("family", self._families.get(document.id)),
            # Narrower than a key, for a crowd that shares one.
            ("values and number", document.value_key, plain_reference(document.reference_number)),
            ("values and time", document.value_key, document.clock_time),
            *((key, *(getattr(document, column) for column in key)) for key in KEYS),
        ]
        return [block for block in blocks if None not in block]

    def _rivals(self, document: Comparable) -> Iterator[Comparable]:
        seen: set[str] = set()
        for block in self._blocks(document):
            unseen = [rival for rival in self._earlier[block][:MOST_RIVALS] if rival.id not in seen]
            seen.update(rival.id for rival in unseen)
            rivals = [(sketch_similarity(document, rival), rival) for rival in unseen]
            for similarity, rival in nlargest(MOST_READ, rivals, key=itemgetter(0)):
                if document.amount is not None or similarity >= LEAST_SIMILARITY:
                    yield rival

    def _likest(self, document: Comparable) -> Duplicate | None:
        best = None
        for rival in self._rivals(document):
            found = self._as_copy(document, rival)
            if found.likeness > (best.likeness if best else Likeness.DIFFERENT):
                best = found
            if found.likeness is Likeness.SAME:
                break
        return best

    def _as_copy(self, document: Comparable, rival: Comparable) -> Duplicate:
        """Of the rival's original. A poor scan may fit two tickets, and must not make one of them."""
        found, original = self._likeness(document.id, rival.id), rival.id
        if through := self._originals.get(rival.id):
            found, original = min(found, through.likeness), through.duplicate_of
        if found.counts_once:
            group = [original, *self._copies[original][:MOST_READ]]
            if any(self._likeness(document.id, member) is Likeness.DIFFERENT for member in group):
                found = Likeness.PROBABLY_DIFFERENT
        if frozenset((document.id, original)) in self._told_apart or (
            not found.counts_once and self._is_declared_single(original)
        ):
            found = Likeness.DIFFERENT
        return Duplicate(original, found)

    def _likeness(self, one: str, other: str) -> Likeness:
        pair = (min(one, other), max(one, other))
        if pair not in self._known:
            self._known[pair] = self.learned[pair] = likeness(self._paper(one), self._paper(other))
        return self._known[pair]

    def _load_paper(self, document_id: str) -> Paper:
        return load_paper(self._archive, self._documents[document_id], self._overrides[document_id])

    def _is_declared_single(self, document_id: str) -> bool:
        return self._overrides[document_id].get("duplicate_of", "") is None
