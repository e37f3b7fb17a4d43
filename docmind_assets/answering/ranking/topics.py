"""What people ask about, and the words by which a document shows that it speaks of it.

Each topic in data/topics/ has `cues` for a sentence and one more for its `heading`. The cue "late|overdue + fee"
is met by a text with "late" or "overdue", and with "fee". Each alternative matches the start of a word, in any
letter case; "fee." matches only that word, and "*frist" also matches inside a compound. A topic that
`comes_first` has no wording of its own, and is known by standing in one of the first sections.
"""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DATA_FOLDER = Path(__file__).parents[1] / "data"
NO_TOPIC = "general"

_TOKEN = re.compile(r"[^\W_]+|[%$€£]")

Cue = list[list[str]]  # one string of every group must occur


@dataclass(frozen=True)
class Topic:
    name: str
    group: str  # the file that lists it
    intent: str
    heading: list[Cue]
    cues: list[Cue]
    comes_first: bool = False


@cache
def topics() -> list[Topic]:
    """In the order of the models' weights."""
    listed = [
        Topic(
            name,
            path.stem,
            entry.get("intent", name),
            [_parse_cue(entry["heading"])] if "heading" in entry else [],
            [_parse_cue(cue) for cue in entry["cues"]],
            entry.get("comes_first", False),
        )
        for path in (DATA_FOLDER / "topics").glob("*.toml")
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]
    return [*sorted(listed, key=lambda topic: topic.name), Topic(NO_TOPIC, NO_TOPIC, NO_TOPIC, [], [])]


def _parse_cue(cue: str) -> Cue:
    return [[_search_string(alternative) for alternative in group.split("|")] for group in cue.split(" + ")]


def _search_string(alternative: str) -> str:
    start = alternative[1:] if alternative.startswith("*") else f" {alternative}"
    return start.replace(".", " ").casefold()


class CueFinder:
    """Searches many texts at once, as one string."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = [f" {' '.join(_TOKEN.findall(text.casefold()))} \n" for text in texts]
        self._text = "".join(lines)
        self._ends = list(accumulate(map(len, lines)))

    def count(self, cues: list[Cue]) -> NDArray[np.float32]:
        """How many of the cues each text meets."""
        counts = np.zeros(len(self._ends), dtype=np.float32)
        for cue in cues:
            counts[list(set.intersection(*(self._texts_with(group) for group in cue)))] += 1
        return counts

    def _texts_with(self, strings: list[str]) -> set[int]:
        found = set()
        for string in strings:
            at = self._text.find(string)
            while at >= 0:
                line = bisect_right(self._ends, at)
                found.add(line)
                at = self._text.find(string, self._ends[line])
        return found
