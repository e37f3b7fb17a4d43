"""The wording of contracts, from wording.toml, and where it stands around a date or a period."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from docmind_assets.extraction.contracts.prose import Prose, Span

_REACH = 110  # characters before or after a value in which its cue must lie


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


@cache
def wording(name: str, ending: str = "") -> re.Pattern[str]:
    """Any phrase of this name, in any language."""
    phrases = [phrase for language in _phrases()[name].values() for phrase in language]
    return re.compile(f"(?:{'|'.join(phrases)}){ending}")


class Mention:
    """A stretch of a contract, with the sentence around it."""

    def __init__(self, prose: Prose, start: int, end: int, sentence: Span | None = None) -> None:
        self.prose, self.start, self.end = prose, start, end
        self.sentence = sentence or prose.sentence(start, end)

    def follows(self, name: str) -> bool:
        reach = max(self.sentence.start, self.start - _REACH)
        return bool(wording(name, r"[\s:]*$").search(self.prose.lowered, reach, self.start))

    def is_labelled(self, name: str) -> bool:
        """Whether the wording stands right before it or right above it."""
        return self.follows(name) or bool(wording(name, r"[\s:]*$").search(self.prose.heading(self.start)))

    def precedes(self, name: str) -> bool:
        return bool(wording(name).match(self.prose.lowered, self.end, min(self.sentence.end, self.end + 2 * _REACH)))

    def comes_after(self, name: str) -> bool:
        """Whether the wording stands anywhere earlier in the sentence."""
        return bool(wording(name).search(self.prose.lowered, self.sentence.start, self.start))

    def is_near(self, name: str) -> bool:
        return bool(wording(name).search(self.prose.lowered, *self.sentence))
