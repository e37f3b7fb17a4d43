"""Sets the Markdown that an OCR service returns into the place on the page where it was read."""

import html
import re
from itertools import groupby

from docmind_assets.model.pages import Line
from docmind_assets.model.values import Box
from docmind_assets.parsing.layout import spread_words
from docmind_assets.parsing.plain_text import visible
from docmind_assets.parsing.typeset import Block, Cell, Paragraph, Table, block_rows

_LETTER_WIDTH, _ROW_HEIGHT, _HEADING_SCALE = 5.0, 12.0, 1.3
_INK_SHARE = 0.8  # of a row's height

_HEADING = re.compile(r"#{1,6} +")
_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_BOLD = re.compile(r"(?<![*\\])\*\*(?=[^\s*])([^*]+)\*\*(?!\*)")
_ESCAPE = re.compile(r"\\([^\w\s])")
_RULE = re.compile(r"[-:| ]{3,}")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BREAK = re.compile(r"<br ?/?>")


def place_markdown(markdown: str, box: Box | None) -> list[Line]:
    """Rows share the box's height evenly, so a word's own box is approximate. With no box, the text sets its size."""
    rows = block_rows(_blocks(visible(markdown)))
    runs = [(place, run) for place, row in enumerate(rows) for run in row]
    if not runs:
        return []
    columns, row_count = max(run.column + len(run.text) for _, run in runs), runs[-1][0] + 1
    left, top, right, bottom = box or (0, 0, columns * _LETTER_WIDTH, row_count * _ROW_HEIGHT)
    letter_width, row_height = (right - left) / columns, (bottom - top) / row_count
    lines = []
    for place, run in runs:
        edges = spread_words(run.text, left + run.column * letter_width, letter_width)
        line_box = (edges[0], top + place * row_height, edges[-1], top + (place + _INK_SHARE) * row_height)
        size = _ROW_HEIGHT * _INK_SHARE * (_HEADING_SCALE if run.is_heading else 1)
        lines.append(Line(run.text, line_box, edges, place, size, run.is_bold or run.is_heading))
    return lines


def _blocks(markdown: str) -> list[Block]:
    blocks: list[Block] = []
    lines = (line.strip() for line in _PICTURE.sub("", markdown).splitlines() if not _RULE.fullmatch(line))
    for kind, group in groupby(lines, key=_kind_of):
        if kind == "table":
            blocks.append(Table([_cells(line) for line in group]))
        elif kind == "heading":
            blocks += (Paragraph(_plain(line.lstrip("# ")), is_heading=True) for line in group)
        elif kind == "text":
            blocks.append(Paragraph("\n".join(map(_plain, group))))
    return blocks


def _kind_of(line: str) -> str:
    if line.startswith("|"):
        return "table"
    if _HEADING.match(line):
        return "heading"
    return "text" if line else "blank"


def _cells(line: str) -> list[Cell]:
    texts = (_plain(text) for text in _CELL_BORDER.split(line.removeprefix("|").removesuffix("|")))
    return [Cell([Paragraph(text)] if text else []) for text in texts]


def _plain(text: str) -> str:
    return html.unescape(_ESCAPE.sub(r"\1", _BOLD.sub(r"\1", _BREAK.sub("\n", text)))).strip()
