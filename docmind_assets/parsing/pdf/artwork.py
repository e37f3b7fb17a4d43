"""The objects that a PDF page is drawn from, and the page drawn without some of them."""

import math
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from ctypes import PYFUNCTYPE, c_float, c_int, c_uint, c_ulong, c_void_p, cast, create_string_buffer
from functools import cached_property
from itertools import compress, count, repeat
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
_HOLDS_A_PICTURE = frozenset({pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM})

# Every object of every page passes through these, and plain addresses cost far less than ctypes' pointers.
_page_object = cast(pdfium.FPDFPage_GetObject, PYFUNCTYPE(c_void_p, c_void_p, c_int))
_form_object = cast(pdfium.FPDFFormObj_GetObject, PYFUNCTYPE(c_void_p, c_void_p, c_ulong))
_kind_of = cast(pdfium.FPDFPageObj_GetType, PYFUNCTYPE(c_int, c_void_p))


class Item(NamedTuple):
    handle: Any
    matrix: pypdfium2.PdfMatrix  # of the forms that hold it
    pictures_before: int

    def box(self, frame: Frame) -> Box:
        sides = [c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(self.handle, *sides)
        return frame.box(*self.matrix.on_rect(*(side.value for side in sides)))


class Artwork:
    """Each list is in the order of drawing. Most pages need only their pictures, so the rest is listed on demand."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.pictures: list[Item] = []
        self._runs: list[tuple[list[int], list[int], pypdfium2.PdfMatrix, int]] = []  # between pictures and forms
        places = range(pdfium.FPDFPage_CountObjects(page.raw))
        self._collect(list(map(_page_object, repeat(cast(page.raw, c_void_p)), places)), pypdfium2.PdfMatrix())

    @cached_property
    def texts(self) -> list[Item]:
        return list(self.items(pdfium.FPDF_PAGEOBJ_TEXT))

    @cached_property
    def paths(self) -> list[Item]:
        return list(self.items(pdfium.FPDF_PAGEOBJ_PATH))

    def items(self, kind: int, step: int = 1) -> Iterator[Item]:
        for addresses, kinds, matrix, pictures_before in self._runs:
            for address in list(compress(addresses, map(kind.__eq__, kinds)))[::step]:
                yield Item(cast(address, pdfium.FPDF_PAGEOBJECT), matrix, pictures_before)

    def _collect(self, addresses: list[int], matrix: pypdfium2.PdfMatrix) -> None:
        kinds, start = list(map(_kind_of, addresses)), 0
        for place in compress(count(), map(_HOLDS_A_PICTURE.__contains__, kinds)):
            self._runs.append((addresses[start:place], kinds[start:place], matrix, len(self.pictures)))
            handle, start = cast(addresses[place], pdfium.FPDF_PAGEOBJECT), place + 1
            if kinds[place] == pdfium.FPDF_PAGEOBJ_FORM:
                inner = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(handle, inner)
                children = map(_form_object, repeat(addresses[place]), range(pdfium.FPDFFormObj_CountObjects(handle)))
                self._collect(list(children), pypdfium2.PdfMatrix.from_raw(inner).multiply(matrix))
                continue
            width, height = c_uint(), c_uint()
            pdfium.FPDFImageObj_GetImagePixelSize(handle, width, height)
            check_pixels(width.value, height.value)
            if max(width.value, height.value) > _LEAST_PIXELS:
                self.pictures.append(Item(handle, matrix, len(self.pictures)))
        self._runs.append((addresses[start:], kinds[start:], matrix, len(self.pictures)))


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
