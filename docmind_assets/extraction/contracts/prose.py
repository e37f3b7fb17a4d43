"""A document as running text, in which any stretch can be traced back to its page and box."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from docmind_assets.model.pages import Line, Page
from docmind_assets.model.values import Evidence
from docmind_assets.text.sentences import sentence_spans

_SHORT_LINE = 45  # characters; a shorter line is a heading, a form's row or the end of a paragraph
_LONGEST_SENTENCE = 700
_STOPS = (". ", ": ", "; ", "\t")
_WIDEST_ROW = 10  # cells


class Span(NamedTuple):
    start: int
    end: int


class Prose:
    """In `text`, a tab separates the cells of a row and a newline ends a paragraph. `lowered` has the same offsets."""

    def __init__(self, pages: list[Page]) -> None:
        self._lines = [(page.number, line) for page in pages for line in page.lines if line.text]
        self._starts = [0]
        parts: list[str] = []
        for (_, line), (_, following) in zip(self._lines, self._lines[1:] + self._lines[-1:], strict=True):
            is_mid_sentence = bool(parts) and len(parts[-1]) > _SHORT_LINE and not parts[-1].endswith(_STOPS)
            parts.append(_with_separator(line, following, is_mid_sentence))
            self._starts.append(self._starts[-1] + len(parts[-1]))
        self.text = "".join(parts)
        self.lowered = self.text.replace("İ", "I").lower()  # İ alone becomes two characters

    def sentence(self, start: int, end: int) -> Span:
        """The sentence around a stretch; of an endless one, the part nearby."""
        first = self._sentences[max(0, bisect_right(self._sentences, (start, len(self.text))) - 1)]
        last = self._sentences[max(0, bisect_right(self._sentences, (end, 0)) - 1)]
        return Span(
            max(min(first[0], start), start - _LONGEST_SENTENCE), min(max(last[1], end), end + _LONGEST_SENTENCE)
        )

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return sentence_spans(self.text)

    def place(self, offset: int) -> tuple[int, Line]:
        """The page number and the line at this offset."""
        return self._lines[self._index(offset)]

    def heading(self, offset: int) -> str:
        """The short line right above a value that opens its own line, as a form's label stands, in lower case."""
        index = self._index(offset)
        left, top, right, bottom = self._lines[index][1].box
        for _, line in reversed(
            self._lines[max(0, index - _WIDEST_ROW) : index] if offset == self._starts[index] else []
        ):
            if line.box[0] < right and left < line.box[2] and 0 < top - line.box[1] < 2.6 * (bottom - top):
                return line.text.lower() + ":" if len(line.text) < _SHORT_LINE else ""
        return ""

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


def _with_separator(line: Line, following: Line, is_mid_sentence: bool) -> str:
    text = line.text
    if following.row == line.row and following is not line:
        return text + "\t"
    if following.text[0].islower():
        return text[:-1] if text.endswith("-") and text[-2:-1].islower() else text + " "
    if text.endswith(".") and following.text.startswith("§") and len(following.text) < _SHORT_LINE:
        return text + "\n"
    goes_on = text.endswith(",") or (is_mid_sentence and text.rpartition(" ")[2].isalnum())
    return text + ("\n" if len(text) < _SHORT_LINE and not goes_on else " ")
