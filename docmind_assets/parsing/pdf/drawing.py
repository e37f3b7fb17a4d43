"""Pictures of pages for people to look at."""

import ctypes
from collections.abc import Sequence
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from docmind_assets.model.pages import Line, Page
from docmind_assets.parsing.pdf.document import PDFIUM_LOCK, open_page, open_pdf

_COURIER_WIDTH = 0.6  # of each letter, in font sizes


def draw_pdf_page(data: bytes, number: int, passwords: Sequence[str], long_side: int) -> Image:
    with open_pdf(data, passwords) as pdf, open_page(pdf, number) as page:
        return _draw(page, long_side / max(page.get_size()))


def draw_typeset_page(page: Page, scale: float) -> Image:
    """Drawn from its lines with PDFium's own Courier, so that no font needs to be installed."""
    with PDFIUM_LOCK, closing(pypdfium2.PdfDocument.new()) as pdf:
        sheet = pdf.new_page(page.width, page.height)
        for line in page.lines:
            _write(pdf, sheet, line, page.height)
        return _draw(sheet, scale)


def _write(pdf: pypdfium2.PdfDocument, sheet: pypdfium2.PdfPage, line: Line, page_height: float) -> None:
    left, top, right, bottom = line.box
    item = pdfium.FPDFPageObj_NewTextObj(pdf.raw, b"Courier-Bold" if line.is_bold else b"Courier", 1)
    text = ctypes.create_string_buffer(line.text.encode("utf-16-le", "replace") + b"\0\0")
    pdfium.FPDFText_SetText(item, ctypes.cast(text, pdfium.FPDF_WIDESTRING))
    stretch, height = (right - left) / (_COURIER_WIDTH * len(line.text)), bottom - top
    pdfium.FPDFPageObj_Transform(item, stretch, 0, 0, height, left, page_height - bottom + 0.22 * height)
    pdfium.FPDFPage_InsertObject(sheet.raw, item)


def _draw(page: pypdfium2.PdfPage, scale: float) -> Image:
    with closing(page.render(scale=scale)) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")
        return picture
