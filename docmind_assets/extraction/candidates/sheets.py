"""A page's lines as cells that know their values and their neighbours."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from docmind_assets.extraction.candidates.labels import Concepts, concepts_of
from docmind_assets.extraction.candidates.slips import repair_figures
from docmind_assets.model.pages import Line, Page
from docmind_assets.model.values import Evidence
from docmind_assets.text.amounts import FoundAmount, find_amounts
from docmind_assets.text.dates import FoundDate, find_dates

_DIGIT = re.compile(r"\d")
_SHORTEST_DATE = 6
_SAME_ROW = 0.6  # of a line's height, between middles
_REACH = 3.6  # line heights within which a heading belongs to the value under it
_MOST_NEIGHBOURS = 40


@dataclass(slots=True, eq=False)
class Cell:
    line: Line
    text: str
    middle: float
    height: float
    has_digit: bool
    dates: list[FoundDate] = field(default_factory=list)
    amounts: list[FoundAmount] = field(default_factory=list)
    index: int = 0  # among the page's cells, from the top

    def concepts(self, start: int = 0, end: int | None = None) -> Concepts:
        return concepts_of(self.text[start:end], self.line.confidence < 1)


class Sheet:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.cells = sorted(map(_read_cell, page.lines), key=lambda cell: cell.middle)
        self._middles = [cell.middle for cell in self.cells]
        self._rows: dict[Cell, tuple[list[Cell], list[Cell]]] = {}
        for index, cell in enumerate(self.cells):
            cell.index = index

    def beside(self, cell: Cell) -> tuple[list[Cell], list[Cell]]:
        """The cells to the left and to the right on the same row, nearest first."""
        if cell not in self._rows:
            row = sorted(self._row_of(cell), key=lambda other: other.line.box[0])
            place = row.index(cell)
            self._rows[cell] = (row[:place][::-1], row[place + 1 :])
        return self._rows[cell]

    def above(self, cell: Cell, left: float, right: float) -> Cell | None:
        nearest_first = self.cells[max(0, cell.index - _MOST_NEIGHBOURS) : cell.index][::-1]
        return _first_in_column(nearest_first, cell, left, right)

    def below(self, cell: Cell, left: float, right: float) -> Cell | None:
        return _first_in_column(self.cells[cell.index + 1 : cell.index + _MOST_NEIGHBOURS], cell, left, right)

    def evidence(self, cell: Cell, start: int, end: int) -> Evidence:
        return Evidence(page=self.page.number, box=cell.line.box_of(start, end), quote=cell.text)

    def _row_of(self, cell: Cell) -> list[Cell]:
        """Where two cells of one column are both level with this one, as on a crooked scan, the closer counts."""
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
    overlap = min(one.line.box[2], other.line.box[2]) - max(one.line.box[0], other.line.box[0])
    return overlap > one.height


def _first_in_column(others: list[Cell], cell: Cell, left: float, right: float) -> Cell | None:
    for other in others:
        distance = abs(cell.middle - other.middle)
        if distance > _REACH * cell.height:
            break
        box = other.line.box
        if distance > cell.height / 2 and box[0] < right and box[2] > left and any(map(str.isalnum, other.text)):
            return other
    return None


def _read_cell(line: Line) -> Cell:
    _, top, _, bottom = line.box
    cell = Cell(line, line.text, (top + bottom) / 2, max(bottom - top, 1e-6), bool(_DIGIT.search(line.text)))
    if cell.has_digit:
        text = repair_figures(cell.text) if line.confidence < 1 else cell.text
        cell.dates = find_dates(text) if len(text) >= _SHORTEST_DATE else []
        cell.amounts = find_amounts(_without(cell.dates, text))
    return cell


def _without(dates: list[FoundDate], text: str) -> str:
    """So that the year of "30.05.2025 119,57" or "1 May 25 EUR" is no part of an amount."""
    for found in dates:
        text = text[: found.start] + "_" * (found.end - found.start) + text[found.end :]
    return text
