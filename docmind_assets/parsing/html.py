"""HTML as a reader sees it: paragraphs, headings and tables. Nothing is fetched and no script runs."""

import re

from bs4.dammit import EncodingDetector
from lxml import etree

from docmind_assets.parsing.outcome import Content
from docmind_assets.parsing.plain_text import decode, visible
from docmind_assets.parsing.typeset import Block, Cell, Paragraph, Table, typeset

_UNSEEN = {"head", "script", "style", "template", "svg", "select", "title"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BOLD = {"b", "strong", "th", "dt"}
_PARAGRAPHS = {"p", "ul", "ol", "dl", "blockquote", "pre", "hr", "section", "article", "header", "footer", *_HEADINGS}
_LINES = {"div", "li", "dt", "tr", "address", "center", "caption", "form", "main", "nav", "aside", "figure"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_SPACES = re.compile(r"\s+")
_GAP = re.compile(r" {2,}")


def read_html(data: bytes) -> Content:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    return Content(typeset(html_blocks(decode(data, declared))))


def html_blocks(html: str) -> list[Block]:
    # An attribute may hold a whole picture, which is more than the parser accepts unless told to.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(visible(html).encode(), parser) if html.strip() else None
    return [] if root is None else _Flow().read(root, is_bold=False, depth=0)


class _Flow:
    """Gathers the text within one element into blocks."""

    _MAX_DEPTH = 150

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._is_all_bold = True

    def read(self, element: etree._Element, is_bold: bool, depth: int) -> list[Block]:
        self._visit(element, is_bold, depth)
        self._end_paragraph()
        return self._blocks

    def _visit(self, element: etree._Element, is_bold: bool, depth: int) -> None:
        tag, style = element.tag, element.get("style", "")
        if tag in _UNSEEN or element.get("hidden") is not None or _HIDDEN_STYLE.search(style):
            return
        is_bold = is_bold or tag in _BOLD or bool(_BOLD_STYLE.search(style))
        self._break_at(tag)
        if depth > self._MAX_DEPTH:  # tags left open nest without end
            self._add(" ".join(element.itertext()), is_bold)
        elif tag == "pre":
            self._pieces.append(_GAP.sub("\t", "".join(element.itertext())))
            self._is_all_bold = False
        elif tag == "table" and (rows := _table_cells(element, is_bold, depth)):
            self._end_paragraph()
            self._blocks += _table_blocks(element, rows)
        else:
            self._add(_marker(element) + (element.text or ""), is_bold)
            for child in element:
                self._visit(child, is_bold, depth + 1)
                self._add(child.tail or "", is_bold)
        if tag in _HEADINGS:
            self._end_paragraph(is_heading=True)
        elif tag not in ("br", "dt"):
            self._break_at("div" if tag == "dd" else tag)

    def _break_at(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self._end_paragraph()
        elif tag == "dd":
            self._pieces.append("\t")
        elif tag == "br" or (tag in _LINES and self._pieces and self._pieces[-1] != "\n"):
            self._pieces.append("\n")

    def _add(self, text: str, is_bold: bool) -> None:
        if text.strip():
            self._is_all_bold &= is_bold
        elif not self._pieces or self._pieces[-1] == "\n":
            return
        self._pieces.append(_SPACES.sub(" ", text))

    def _end_paragraph(self, is_heading: bool = False) -> None:
        if text := visible("".join(self._pieces)).strip():
            self._blocks.append(Paragraph(text, self._is_all_bold, is_heading))
        self._pieces, self._is_all_bold = [], True


def _marker(element: etree._Element) -> str:
    """The number that a browser puts before an item of an ordered list."""
    if element.tag == "ol":
        start = element.get("start", "")
        for number, item in enumerate(element.iterchildren("li"), int(start[:6]) if start.isdecimal() else 1):
            item.set("value", str(number))
    return f"{element.get('value')}. " if element.tag == "li" and element.get("value") else ""


def _table_cells(table: etree._Element, is_bold: bool, depth: int) -> list[list[Cell]]:
    """Broken markup puts text in a table but outside its cells; such a table is read as running text."""
    rows = table.xpath("tr | */tr[not(parent::table)]")
    if table.xpath("(. | thead | tbody | tfoot)/*[not(self::tr or self::caption or tr)][normalize-space()]"):
        return []
    return [
        [Cell(_Flow().read(cell, is_bold, depth + 3), _span(cell)) for cell in row.iterchildren(etree.Element)]
        for row in rows
        if not _HIDDEN_STYLE.search(row.get("style", ""))
    ]


def _table_blocks(table: etree._Element, rows: list[list[Cell]]) -> list[Block]:
    caption = [Paragraph(" ".join(visible(text).split())) for text in [table.xpath("string(caption)")] if text.strip()]
    if all(sum(bool(cell.blocks) for cell in row) < 2 for row in rows):  # a frame around the page, as mails have
        return [*caption, *(block for row in rows for cell in row for block in cell.blocks)]
    return [*caption, Table(rows)]


def _span(cell: etree._Element) -> int:
    span = cell.get("colspan", "")
    return int(span[:3]) if span.isdecimal() else 1
