"""The numbers of clauses, which word processors count as they show a document and do not store."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_PLACEHOLDER = re.compile(r"%([1-9])")
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Level(NamedTuple):
    template: str = ""  # "%1.%2" stands for the numbers of the first two levels
    style: str = "1"  # how the level writes one: 1, a, A, i or I
    start: int = 1


@dataclass(slots=True)
class Numbering:
    levels: dict[int, Level]  # from 0
    _counts: dict[int, int] = field(default_factory=dict)

    def next_label(self, depth: int) -> str:
        level = self.levels.get(depth, Level())
        self._counts = {above: count for above, count in self._counts.items() if above <= depth}
        self._counts[depth] = self._counts.get(depth, level.start - 1) + 1
        return _PLACEHOLDER.sub(lambda match: self._number(int(match[1]) - 1), level.template[:40])

    def _number(self, depth: int) -> str:
        level = self.levels.get(depth, Level())
        count = self._counts.get(depth, level.start)
        match level.style.lower():
            case "a":
                text = chr(ord("a") + (count - 1) % 26)
            case "i":
                text = _roman(count)
            case _:
                text = str(count)
        return text.upper() if level.style.isupper() else text


def _roman(count: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        times, count = divmod(count, value)
        text += letters * times
    return text
