"""A document as running text, in which any stretch can be traced back to its page and box."""

import re
from bisect import bisect_right
from typing import NamedTuple

from docmind_assets.model.pages import Line, Page
from docmind_assets.model.values import Evidence

_FIRST_PAGES, _LAST_PAGES = 60, 4
_SHORT_LINE = 45  # characters; a shorter line is a heading, a form's row or the end of a paragraph
_LONGEST_SENTENCE = 700
# No sentence ends after "31." in "31. Dezember", nor after an initial or a short abbreviation.
_SENTENCE_END = re.compile(
    r"\n|\.(?<!\b\d\.)(?<!\b\d\d\.)(?<!\b[A-Za-z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b(?:Inc|Ltd|Abs|bzw)\.)[\"”)]?\s(?=[A-ZÄÖÜ§(\"“]|\d+\.)"
)


class Span(NamedTuple):
    start: int
    end: int


class Prose:
    """In `text`, a tab separates the cells of a row and a newline ends a paragraph. `lowered` has the same offsets."""

    def __init__(self, pages: list[Page]) -> None:
        if len(pages) > _FIRST_PAGES + _LAST_PAGES:
            pages = pages[:_FIRST_PAGES] + pages[-_LAST_PAGES:]
        self._lines = [(page.number, line) for page in pages for line in page.lines if line.text]
        self._starts = [0]
        parts = []
        for (_, line), (_, following) in zip(self._lines, self._lines[1:] + self._lines[-1:], strict=True):
            parts.append(_with_separator(line, following))
            self._starts.append(self._starts[-1] + len(parts[-1]))
        self.text = "".join(parts)
        self.lowered = self.text.replace("İ", "I").lower()  # İ alone becomes two characters

    def sentence(self, start: int, end: int) -> Span:
        earliest, latest = max(0, start - _LONGEST_SENTENCE), min(len(self.text), end + _LONGEST_SENTENCE)
        earliest = max(earliest, self.text.rfind("\n", earliest, start) + 1)
        before = [found.end() for found in _SENTENCE_END.finditer(self.text, earliest, start + 1)]
        after = _SENTENCE_END.search(self.text, end, latest)
        return Span(min(start, before[-1]) if before else earliest, after.start() + 1 if after else latest)

    def place(self, offset: int) -> tuple[int, Line]:
        """The page number and the line at this offset."""
        return self._lines[self._index(offset)]

    def evidence(self, start: int, end: int) -> Evidence:
        """The printed words, as far as they stand on the page where the stretch starts."""
        page, _ = self.place(start)
        quotes, boxes = [], []
        for index in range(self._index(start), self._index(end - 1) + 1):
            number, line = self._lines[index]
            left, right = max(0, start - self._starts[index]), min(len(line.text), end - self._starts[index])
            if number == page and left < right:
                quotes.append(line.text[left:right])
                boxes.append(line.box_of(left, right))
        lefts, tops, rights, bottoms = zip(*boxes or [self.place(start)[1].box], strict=True)
        return Evidence(page=page, box=(min(lefts), min(tops), max(rights), max(bottoms)), quote=" ".join(quotes))

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _with_separator(line: Line, following: Line) -> str:
    text = line.text
    if following.row == line.row and following is not line:
        return text + "\t"
    if following.text[0].islower():
        return text[:-1] if text.endswith("-") and text[-2:-1].islower() else text + " "
    return text + ("\n" if len(text) < _SHORT_LINE and not text.endswith(",") else " ")
