"""A page's lines as cells that know their values and their neighbours."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from docmind_assets.extraction.candidates.labels import Concepts, Kind, concepts_of
from docmind_assets.extraction.candidates.slips import repair_figures
from docmind_assets.model.pages import Line, Page
from docmind_assets.model.values import Evidence
from docmind_assets.text.amounts import FoundAmount, find_amounts
from docmind_assets.text.dates import FoundDate, find_dates

WORD = re.compile(r"[^\W\d_]{4}")
_DIGIT = re.compile(r"\d")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_SAME_ROW = 0.6  # of a line's height, between middles
_LEVEL = 0.25
_REACH = 3.6  # line heights within which a heading belongs to the value under it
_MOST_NEIGHBOURS = 40


class Cell:
    __slots__ = (
        "amounts",
        "dates",
        "has_digit",
        "has_word",
        "height",
        "index",
        "left",
        "line",
        "middle",
        "right",
        "roles",
        "text",
    )

    def __init__(self, line: Line) -> None:
        self.line, self.text = line, line.text
        self.left, top, self.right, bottom = line.box
        self.middle, self.height = (top + bottom) / 2, max(bottom - top, 1e-6)
        self.has_digit, self.has_word = bool(_DIGIT.search(line.text)), bool(WORD.search(line.text))
        self.index = 0  # among the page's cells, from the top
        self.roles: dict[Kind, str | None] = {}  # as a label of what stands to its right, once worked out
        self.dates: list[FoundDate] = []
        self.amounts: list[FoundAmount] = []
        if self.has_digit:
            text = repair_figures(line.text) if line.confidence < 1 else line.text
            self.dates = find_dates(text)
            self.amounts = find_amounts(_without(self.dates, text))

    def concepts(self, start: int = 0, end: int | None = None) -> Concepts:
        return concepts_of(self.text[start:end], self.line.confidence < 1)


class Sheet:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.cells = sorted(map(Cell, page.lines), key=attrgetter("middle"))
        self._middles = [cell.middle for cell in self.cells]
        self._headings: dict[Cell, Cell | None] = {}
        self._rows: dict[Cell, tuple[list[Cell], list[Cell]]] = {}
        for index, cell in enumerate(self.cells):
            cell.index = index
        for row in self._straight_rows():
            row.sort(key=attrgetter("left"))
            for place, cell in enumerate(row):
                self._rows[cell] = (row[:place][::-1], row[place + 1 :])

    def beside(self, cell: Cell) -> tuple[list[Cell], list[Cell]]:
        """The cells to the left and to the right on the same row, nearest first."""
        if cell not in self._rows:
            row = sorted(self._crooked_row(cell), key=attrgetter("left"))
            place = row.index(cell)
            self._rows[cell] = (row[:place][::-1], row[place + 1 :])
        return self._rows[cell]

    def above(self, cell: Cell, left: float, right: float) -> Cell | None:
        nearest_first = self.cells[max(0, cell.index - _MOST_NEIGHBOURS) : cell.index][::-1]
        return _first_in_column(nearest_first, cell, left, right)

    def below(self, cell: Cell, left: float, right: float) -> Cell | None:
        return _first_in_column(self.cells[cell.index + 1 : cell.index + _MOST_NEIGHBOURS], cell, left, right)

    def column_heading(self, cell: Cell | None, left: float, right: float) -> Cell | None:
        """The first cell from this one upwards that is not just a figure."""
        climbed = []
        while cell and cell.amounts and not cell.has_word:
            if cell in self._headings:
                cell = self._headings[cell]
                break
            climbed += [cell] if len(cell.amounts) == 1 else []
            cell = self.above(cell, left, right)
        self._headings.update(dict.fromkeys(climbed, cell))
        return cell

    def evidence(self, cell: Cell, start: int, end: int) -> Evidence:
        return Evidence(page=self.page.number, box=cell.line.box_of(start, end), quote=cell.text)

    def _straight_rows(self) -> Iterator[list[Cell]]:
        """Cells that are level with each other and clear of all others, as nearly all on a digital page are."""
        row: list[Cell] = []
        for cell in (*self.cells, None):
            if row and (cell is None or cell.middle - row[-1].middle > _SAME_ROW * max(cell.height, row[-1].height)):
                if row[-1].middle - row[0].middle < _LEVEL * row[0].height and len(row) < _MOST_NEIGHBOURS:
                    yield row
                row = []
            if cell:
                row.append(cell)

    def _crooked_row(self, cell: Cell) -> list[Cell]:
        """Where two cells of one column are both about level with this one, the closer counts."""
        reach = cell.height * 1.2
        first = max(bisect_left(self._middles, cell.middle - reach), cell.index - _MOST_NEIGHBOURS)
        last = min(bisect_right(self._middles, cell.middle + reach), cell.index + _MOST_NEIGHBOURS)
        row = [cell]
        for other in sorted(self.cells[first:last], key=lambda other: abs(other.middle - cell.middle)):
            is_level = abs(other.middle - cell.middle) <= _SAME_ROW * max(cell.height, other.height)
            if is_level and other is not cell and not any(share_a_column(other, taken) for taken in row):
                row.append(other)
        return row


def share_a_column(one: Cell, other: Cell) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > one.height


def _first_in_column(others: list[Cell], cell: Cell, left: float, right: float) -> Cell | None:
    reach = _REACH * cell.height
    for other in others:
        distance = abs(cell.middle - other.middle)
        if distance > reach:
            break
        if (
            other.left < right
            and other.right > left
            and distance > cell.height / 2
            and _ALPHANUMERIC.search(other.text)
        ):
            return other
    return None


def _without(dates: list[FoundDate], text: str) -> str:
    """So that the year of "30.05.2025 119,57" or "1 May 25 EUR" is no part of an amount."""
    for found in dates:
        text = text[: found.start] + "_" * (found.end - found.start) + text[found.end :]
    return text
