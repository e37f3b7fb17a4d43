"""A PDF's pages: from the text layer where there is one, and by OCR where there is none."""

import math
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2

from docmind_assets.errors import UnreadableFileError
from docmind_assets.model.pages import EmbeddedInvoice, Line, Page
from docmind_assets.model.values import Box
from docmind_assets.parsing.layout import arrange
from docmind_assets.parsing.outcome import Content
from docmind_assets.parsing.pdf.document import attached_xml, open_pdf
from docmind_assets.parsing.pdf.forms import typed_lines
from docmind_assets.parsing.pdf.frame import Frame
from docmind_assets.parsing.pdf.pictures import mentions_pictures, unread_regions
from docmind_assets.parsing.pdf.text import TextLayer
from docmind_assets.parsing.scans import OCR_PIXELS, Scanner, lines_within, scanned_page

if TYPE_CHECKING:
    from PIL.Image import Image

_MAX_REGION_SCALE = 300 / 72


def read_pdf(data: bytes, passwords: Sequence[str], scanner: Scanner) -> Content:
    with open_pdf(data, passwords) as pdf:
        has_pictures = mentions_pictures(data)
        content = Content([_read_page(pdf, number, scanner, has_pictures) for number in range(1, len(pdf) + 1)])
        try:
            content.embedded_invoice = _embedded_invoice(pdf)
        except UnreadableFileError as error:
            content.warnings = [f"The XML attached to the PDF was not used. {error}"]
        return content


def scan_pdf_page(data: bytes, number: int, passwords: Sequence[str], scanner: Scanner) -> None:
    with open_pdf(data, passwords) as pdf:
        _read_page(pdf, number, scanner, has_pictures=True)


def _read_page(pdf: pypdfium2.PdfDocument, number: int, scanner: Scanner, has_pictures: bool) -> Page:
    with closing(pdf[number - 1]) as page:
        shown_turns = page.get_rotation() // 90
        with closing(page.get_textpage()) as text_page:
            layer = TextLayer(text_page.raw)
            turns = layer.turns()
            frame = Frame(page.get_bbox(), shown_turns if turns is None else turns)
            lines, turned_lines = layer.lines(frame)
        result = Page(number, *frame.size, [], rotation=(shown_turns - frame.turns) % 4 * 90)
        regions = unread_regions(page, frame, lines, has_pictures)
        lines += typed_lines(page, frame)
        for region in regions:
            reading = scanner.read(number, region, partial(_draw_for_ocr, page, frame, region))
            if reading and region is None:
                return scanned_page(number, reading, math.prod(frame.size))
            if reading and region and (found := lines_within(region, reading, lines)):
                lines += found
                result.source = "mixed"
    result.lines = _append_rows(arrange(lines), turned_lines)
    return result


def _append_rows(lines: list[Line], more: list[Line]) -> list[Line]:
    for row, line in enumerate(more, lines[-1].row + 1 if lines else 0):
        line.row = row
    return lines + more


def _draw_for_ocr(page: pypdfium2.PdfPage, frame: Frame, region: Box | None) -> "Image":
    width, height = frame.size
    left, top, right, bottom = region or (0, 0, width, height)
    scale = math.sqrt(OCR_PIXELS / max((right - left) * (bottom - top), 1))
    bitmap = page.render(
        scale=min(scale, _MAX_REGION_SCALE) if region else scale,
        rotation=(frame.turns * 90 - page.get_rotation()) % 360 if region else 0,
        crop=(left, height - bottom, width - right, top),
        grayscale=True,
    )
    picture: Image = bitmap.to_pil().convert("L")
    return picture


def _embedded_invoice(pdf: pypdfium2.PdfDocument) -> EmbeddedInvoice | None:
    for xml in attached_xml(pdf):
        from docmind_assets.parsing.einvoice.reader import read_attached_invoice

        if invoice := read_attached_invoice(xml):
            return invoice
    return None
