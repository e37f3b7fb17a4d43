"""Gives a geometry to formats that have none, by setting their text in a fixed-width font."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from docmind_assets.model.pages import Line, Page
from docmind_assets.parsing.layout import spread_words
from docmind_assets.parsing.limits import check_pages

COLUMNS = 100

_LETTER_WIDTH, _ROW_HEIGHT, _MARGIN = 5.0, 12.0, 48.0
_BODY_SIZE, _HEADING_SIZE = 9.0, 12.0
_PAGE_WIDTH, _PAGE_HEIGHT, _PAGE_ROWS = 2 * _MARGIN + COLUMNS * _LETTER_WIDTH, 842.0, 62
_CELL_GAP = 3


class Run(NamedTuple):
    """Words that stand together in a row."""

    column: int
    text: str
    is_bold: bool = False
    is_heading: bool = False


Row = list[Run]  # empty for a blank row


@dataclass(slots=True)
class Paragraph:
    text: str  # a newline breaks the line, and a tab leaves a gap
    is_bold: bool = False
    is_heading: bool = False


@dataclass(slots=True)
class Table:
    rows: list[list["Cell"]]


Block = Paragraph | Table


class Cell(NamedTuple):
    blocks: list[Block]
    span: int = 1


def typeset(blocks: list[Block]) -> list[Page]:
    return paginate([block_rows(blocks)])


def block_rows(blocks: list[Block]) -> list[Row]:
    return [row for block in blocks for row in (*_rows(block, COLUMNS), [])]


def wrap(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def paginate(sheets: Iterable[Iterable[Row]]) -> list[Page]:
    """Each sheet starts a page. A long one goes on to the next at a blank row, so that paragraphs stay whole."""
    pages: list[Page] = []
    for sheet in sheets:
        for rows in _split_sheet(sheet):
            check_pages(len(pages) + 1)
            pages.append(_page(len(pages) + 1, rows))
    return pages or [_page(1, [])]


def _split_sheet(sheet: Iterable[Row]) -> Iterator[list[Row]]:
    rows: list[Row] = []
    for row in sheet:
        if len(rows) >= (2 * _PAGE_ROWS if row else _PAGE_ROWS):
            yield rows
            rows = []
        if row or (rows and any(rows[-2:])):
            rows.append(row)
    if rows:
        yield rows


def _page(number: int, rows: list[Row]) -> Page:
    lines = []
    for row_number, (place, row) in enumerate((place, row) for place, row in enumerate(rows) if row):
        top = _MARGIN + place * _ROW_HEIGHT
        for run in row:
            edges = spread_words(run.text, _MARGIN + run.column * _LETTER_WIDTH, _LETTER_WIDTH)
            size = _HEADING_SIZE if run.is_heading else _BODY_SIZE
            box = (edges[0], top, edges[-1], top + _ROW_HEIGHT - 2)
            lines.append(Line(run.text, box, edges, row_number, size, run.is_bold or run.is_heading))
    width = max([_PAGE_WIDTH, *(line.box[2] + _MARGIN for line in lines)])
    return Page(number, width, max(_PAGE_HEIGHT, 2 * _MARGIN + len(rows) * _ROW_HEIGHT), lines)


def _rows(block: Block, width: int) -> list[Row]:
    if isinstance(block, Table):
        return _table_rows(block, width)
    return [row for line in block.text.strip().split("\n") for row in _line_rows(line, block, width)]


def _line_rows(line: str, style: Paragraph, width: int) -> list[Row]:
    parts = [" ".join(words) for part in line.split("\t") if (words := part.split())]
    if len(parts) > 1 and sum(map(len, parts)) < width:
        row, column = [], 0
        for part in parts:
            row.append(Run(column, part, style.is_bold, style.is_heading))
            column = (column + len(part) + _CELL_GAP + 7) // 8 * 8
        return [row]
    return [[Run(0, text, style.is_bold, style.is_heading)] if text else [] for text in wrap(" ".join(parts), width)]


def _table_rows(table: Table, width: int) -> list[Row]:
    """Cells stand side by side, and each column is as wide as its widest cell."""
    grid = [list(_placed_cells(cells, width)) for cells in table.rows]
    ends = sorted((stop, first, _extent(rows)) for cells in grid for first, stop, rows in cells)
    starts, reached = {0: 0}, 0
    for stop, first, extent in ends:
        reached = starts[stop] = max(reached, starts[first] + (extent + _CELL_GAP if extent else 0))
    rows = []
    for cells in grid:
        for level in zip_longest(*(cell_rows for _, _, cell_rows in cells)):
            placed = zip(cells, level, strict=True)
            rows.append(
                [run._replace(column=run.column + starts[cell[0]]) for cell, row in placed for run in row or ()]
            )
    return rows


def _placed_cells(cells: list[Cell], width: int) -> Iterator[tuple[int, int, list[Row]]]:
    """The first column, the column after the last, and the rows of each cell."""
    filled = sum(bool(cell.blocks) for cell in cells)
    cell_width = width if filled < 2 else max(width * 3 // 5, 40)
    first = 0
    for cell in cells:
        stop = first + max(cell.span, 1)
        yield first, stop, [row for block in cell.blocks for row in _rows(block, cell_width)]
        first = stop


def _extent(rows: list[Row]) -> int:
    return max((row[-1].column + len(row[-1].text) for row in rows if row), default=0)
