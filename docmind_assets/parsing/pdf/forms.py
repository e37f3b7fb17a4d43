"""Text typed onto a PDF page, which is no part of its text layer: form values and typewriter notes."""

import ctypes
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from docmind_assets.model.pages import Line
from docmind_assets.model.values import Box
from docmind_assets.parsing.layout import spread_words
from docmind_assets.parsing.pdf.frame import Frame

_TYPED_FIELDS = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_TICKED_FIELDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_FONT_SIZE = 10


def take_typed_lines(page: pypdfium2.PdfPage, frame: Frame) -> list[Line]:
    """What is taken is no longer drawn on the open page, so that OCR does not read it a second time."""
    lines: list[Line] = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        rect = pdfium.FS_RECTF()
        if (text := _typed_text(annotation, page.formenv).strip()) and pdfium.FPDFAnnot_GetRect(annotation, rect):
            lines += _fit(text, frame.box(rect.left, rect.bottom, rect.right, rect.top))
            pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
        pdfium.FPDFPage_CloseAnnot(annotation)
    return lines


def _typed_text(annotation: Any, form: Any) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    if pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if subtype != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    if not form:  # merging PDFs often keeps the fields and loses the form
        is_text = _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"FT")) == "Tx"
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")) if is_text else ""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED_FIELDS:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, annotation) else ""
    return _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)) if kind in _TYPED_FIELDS else ""


def _string(fill: Callable[[Any, int], int]) -> str:
    length = fill(None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    fill(buffer, length)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _fit(text: str, box: Box) -> Iterator[Line]:
    left, top, right, bottom = box
    rows = [" ".join(row.split()) for row in text.splitlines() if row.strip()]
    if bottom - top > 2.4 * _FONT_SIZE:
        width = max(int((right - left) / (0.45 * _FONT_SIZE)), 20)
        rows = [part for row in rows for part in textwrap.wrap(row, width, break_long_words=False)]
    height = max(min((bottom - top) / len(rows), 1.2 * _FONT_SIZE), 1)
    if len(rows) == 1:
        top = (top + bottom - height) / 2
    for number, row in enumerate(rows):
        edges = spread_words(row, left, min(0.42 * height, (right - left) / len(row)))
        yield Line(row, (left, top + number * height, edges[-1], top + (number + 1) * height), edges, 0, height / 1.2)
