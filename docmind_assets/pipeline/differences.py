"""Lines two texts up, and lists the places where each says something else."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from docmind_assets.pipeline.printed_text import Kind, Token

_PASSES = 3  # each lines up what the one before left over, which finds blocks that moved


class Difference(NamedTuple):
    ours: Sequence[Token]
    theirs: Sequence[Token]

    @property
    def kind(self) -> Kind:
        kinds = {token.kind for token in (*self.ours, *self.theirs)}
        return kinds.pop() if len(kinds) == 1 else "number"


@dataclass(frozen=True)
class Alignment:
    differences: list[Difference]
    additions: set[Token]  # what either has where the other has nothing
    insertions: set[Token]  # those of them in a cell that both have, as a second forename is
    overlap: float  # the share of the longer text that the other has too


def align(ours: Sequence[Token], theirs: Sequence[Token]) -> Alignment:
    partners: dict[int, int] = {}
    _match_in_order(ours, theirs, partners)
    swaps = [*_swapped_values(ours, theirs, partners), *_reordered_cells(ours, theirs)]
    for _ in range(_PASSES - 1):
        _match_in_order(ours, theirs, partners)
    _match_anywhere(ours, theirs, partners)
    facing = list(_facing_gaps(ours, theirs, partners))
    left, right = _unmatched(ours, theirs, partners)
    unmatched = {*(ours[place] for place in left), *(theirs[place] for place in right)}
    additions = unmatched.difference(*(side for difference in facing for side in difference))
    inserted = _in_matched_cells(ours, partners.keys()) | _in_matched_cells(theirs, partners.values())
    return Alignment(
        differences=[*swaps, *(part for difference in facing for part in _split(difference))],
        additions=additions,
        insertions=additions & inserted,
        overlap=len(partners) / max(len(ours), len(theirs), 1),
    )


def _in_matched_cells(tokens: Sequence[Token], matched: Iterable[int]) -> set[Token]:
    cells = {(tokens[place].row, tokens[place].cell) for place in matched}
    return {token for token in tokens if (token.row, token.cell) in cells}


def _unmatched(ours: Sequence[Token], theirs: Sequence[Token], partners: dict[int, int]) -> tuple[list[int], list[int]]:
    taken = set(partners.values())
    return [one for one in range(len(ours)) if one not in partners], [
        one for one in range(len(theirs)) if one not in taken
    ]


def _match_in_order(ours: Sequence[Token], theirs: Sequence[Token], partners: dict[int, int]) -> None:
    left, right = _unmatched(ours, theirs, partners)
    steps = Levenshtein.opcodes([ours[one].key for one in left], [theirs[one].key for one in right])
    for block in steps.as_matching_blocks():
        partners.update(zip(left[block.a : block.a + block.size], right[block.b : block.b + block.size], strict=True))


def _match_anywhere(ours: Sequence[Token], theirs: Sequence[Token], partners: dict[int, int]) -> None:
    left, right = _unmatched(ours, theirs, partners)
    free: dict[str, deque[int]] = defaultdict(deque)
    for place in right:
        free[theirs[place].key].append(place)
    partners.update({place: free[ours[place].key].popleft() for place in left if free[ours[place].key]})


def _facing_gaps(ours: Sequence[Token], theirs: Sequence[Token], partners: dict[int, int]) -> Iterator[Difference]:
    """Unmatched runs face each other between the same two tokens, or beside one if they are about as long."""
    left, right = (_runs(places) for places in _unmatched(ours, theirs, partners))
    neighbours = partners | {-1: -1, len(ours): len(theirs)}
    by_start, by_stop = {run.start: run for run in right}, {run.stop: run for run in right}
    for run in left:
        following, preceding = by_start.get(neighbours[run.start - 1] + 1), by_stop.get(neighbours[run.stop])
        other = following or preceding
        if other and (following == preceding or max(len(run), len(other)) <= 2 * min(len(run), len(other)) + 1):
            del by_start[other.start], by_stop[other.stop]
            yield Difference(ours[run.start : run.stop], theirs[other.start : other.stop])


def _runs(places: list[int]) -> list[range]:
    runs = [[place for _, place in run] for _, run in groupby(enumerate(places), key=lambda one: one[1] - one[0])]
    return [range(run[0], run[-1] + 1) for run in runs]


def _split(difference: Difference) -> list[Difference]:
    """Token by token where both have the same shape, so that a misread word does not hide the number beside it."""
    ours, theirs = difference
    if [token.kind for token in ours] == [token.kind for token in theirs]:
        return [Difference([one], [other]) for one, other in zip(ours, theirs, strict=True)]
    return [difference]


def _cells(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(cell) for _, cell in groupby(tokens, key=lambda token: (token.row, token.cell))]


def _swapped_values(ours: Sequence[Token], theirs: Sequence[Token], partners: dict[int, int]) -> list[Difference]:
    """As in "From Leeds" and "To Hull" against "From Hull" and "To Leeds", which would pass for moved words."""
    facing = {
        (tuple(token.key for token in one.ours), tuple(token.key for token in one.theirs)): one
        for one in _facing_gaps(ours, theirs, partners)
    }
    return [one for (left, right), one in facing.items() if (right, left) in facing]


def _reordered_cells(ours: Sequence[Token], theirs: Sequence[Token]) -> Iterator[Difference]:
    """As in "Leeds to Hull" against "Hull to Leeds". A layout moves whole cells, and not the words in one."""
    left, right = ({tuple(token.key for token in cell): cell for cell in _cells(text)} for text in (ours, theirs))
    only_right = {tuple(sorted(keys)): cell for keys, cell in right.items() if keys not in left}
    for keys, cell in left.items():
        if keys not in right and (other := only_right.get(tuple(sorted(keys)))):
            yield from (Difference([a], [b]) for a, b in zip(cell, other, strict=True) if a.key != b.key)
