"""The objects that a PDF page is drawn from, and the page drawn without some of them."""

import math
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from ctypes import c_float, c_uint, create_string_buffer
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from docmind_assets.model.values import Box
from docmind_assets.parsing.limits import check_pixels
from docmind_assets.parsing.pdf.frame import Frame

_LEAST_PIXELS = 32  # on a picture's longer side; a smaller one is a colour or a bullet
_GLANCE_PIXELS = 800_000


class Item(NamedTuple):
    handle: Any
    matrix: pypdfium2.PdfMatrix  # of the forms that hold it
    pictures_before: int

    def box(self, frame: Frame) -> Box:
        sides = [c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(self.handle, *sides)
        return frame.box(*self.matrix.on_rect(*(side.value for side in sides)))


@dataclass(slots=True)
class Artwork:
    """Each list is in the order of drawing."""

    pictures: list[Item] = field(default_factory=list)
    texts: list[Item] = field(default_factory=list)
    paths: list[Item] = field(default_factory=list)


def artwork_of(page: pypdfium2.PdfPage) -> Artwork:
    artwork = Artwork()
    handles = map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(pdfium.FPDFPage_CountObjects(page.raw)))
    _collect(handles, pypdfium2.PdfMatrix(), artwork)
    return artwork


@contextmanager
def without(items: Iterable[Item]) -> Iterator[None]:
    """Meanwhile PDFium neither draws the items nor gives their text."""
    handles = [item.handle for item in items]
    for handle in handles:
        pdfium.FPDFPageObj_SetIsActive(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, True)


def glance(page: pypdfium2.PdfPage, frame: Frame) -> tuple[NDArray[np.int16], float]:
    """The upright page, coarse and grey, and its pixels for each point."""
    scale = math.sqrt(_GLANCE_PIXELS / max(math.prod(frame.size), 1))
    turn = (frame.turns * 90 - page.get_rotation()) % 360
    with closing(page.render(scale, turn, grayscale=True, may_draw_forms=False, draw_annots=False)) as bitmap:
        return np.asarray(bitmap.to_pil().convert("L"), np.int16), scale


def checksum(picture: Item) -> int:
    data = create_string_buffer(pdfium.FPDFImageObj_GetImageDataRaw(picture.handle, None, 0))
    pdfium.FPDFImageObj_GetImageDataRaw(picture.handle, data, len(data))
    return zlib.crc32(data.raw)


def _collect(handles: Iterator[Any], matrix: pypdfium2.PdfMatrix, artwork: Artwork) -> None:
    for handle in handles:
        kind, item = pdfium.FPDFPageObj_GetType(handle), Item(handle, matrix, len(artwork.pictures))
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            artwork.texts.append(item)
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            artwork.paths.append(item)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            width, height = c_uint(), c_uint()
            pdfium.FPDFImageObj_GetImagePixelSize(handle, width, height)
            check_pixels(width.value, height.value)
            if max(width.value, height.value) > _LEAST_PIXELS:
                artwork.pictures.append(item)
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            inner = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(handle, inner)
            children = map(pdfium.FPDFFormObj_GetObject, repeat(handle), range(pdfium.FPDFFormObj_CountObjects(handle)))
            _collect(children, pypdfium2.PdfMatrix.from_raw(inner).multiply(matrix), artwork)
