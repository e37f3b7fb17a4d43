"""Decides which parts of a PDF page need OCR: those whose text is missing or garbled, and no logo."""

import re
from collections.abc import Iterator
from ctypes import c_float, c_uint
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from docmind_assets.model.pages import Line
from docmind_assets.model.values import Box
from docmind_assets.parsing.limits import check_pixels
from docmind_assets.parsing.pdf.frame import Frame

_FEW_WORDS = 25  # a stamp, a page number or a scanner app's footer
_PAGE_FULL_OF_WORDS = 600
_LOGO_SHARE = 0.06  # of the page's area
_LOGO_WIDTH = 0.45  # of the page's width
_RULE_HEIGHT = 14
_MANY_SNIPPETS, _SNIPPET_HEIGHT = 8, 70
_SCAN_SHARE = 0.6
_OUTLINED_TEXT_SEGMENTS = 400
_UNMAPPED_GLYPH = re.compile(r"[\x80-\x9f\ue000-\uf8ff\ufffd]")
_PICTURE_ENTRY = re.compile(rb"/Image(?![BCI])")
_LEADER = re.compile(r"[\s._*=#|─━-]+")


@dataclass(slots=True)
class Artwork:
    """What a page holds besides text."""

    pictures: list[Box] = field(default_factory=list)
    paths: list[Any] = field(default_factory=list)


def mentions_pictures(data: bytes) -> bool:
    """A picture's entry is never compressed or encrypted, so a search of the bytes can spare a look at each page."""
    return bool(_PICTURE_ENTRY.search(data))


def unread_regions(page: pypdfium2.PdfPage, frame: Frame, lines: list[Line], has_pictures: bool) -> list[Box | None]:
    """Boxes on the upright page. None stands for the whole page."""
    if is_garbled(" ".join(line.text for line in lines)):
        return [None]
    word_count = sum(len(line.word_edges) for line in lines) // 2
    if word_count >= _PAGE_FULL_OF_WORDS or (word_count >= _FEW_WORDS and not has_pictures):
        return []
    artwork = Artwork()
    objects = map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(pdfium.FPDFPage_CountObjects(page.raw)))
    _collect(objects, pypdfium2.PdfMatrix(), frame, artwork)
    width, height = frame.size
    pictures = _join_strips(artwork.pictures)
    if word_count < _FEW_WORDS and _has_outlined_text(artwork.paths):
        return [None]
    if not lines:
        return [None] if pictures else []
    visible = [(max(x0, 0), max(y0, 0), min(x1, width), min(y1, height)) for x0, y0, x1, y1 in pictures]
    unread = [box for box in visible if _is_unread(box, lines, width, height)]
    if word_count < _FEW_WORDS and sum(map(_area, unread)) > _SCAN_SHARE * width * height:
        return [None]
    return [*unread, *_snippet_region([box for box in visible if box not in unread])]


def is_garbled(text: str) -> bool:
    """A font that lacks its character map yields control codes, private glyphs or a soup of punctuation."""
    sample = _LEADER.sub(" ", text[:600])
    length = len(sample) - sample.count(" ")
    if length < 20:
        return False
    if len(_UNMAPPED_GLYPH.findall(sample)) > 0.2 * length:
        return True
    return sum(map(str.isalnum, sample)) < 0.45 * length


def _collect(objects: Iterator[Any], matrix: pypdfium2.PdfMatrix, frame: Frame, artwork: Artwork) -> None:
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            artwork.paths.append(item)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            width, height, sides = c_uint(), c_uint(), [c_float() for _ in range(4)]
            pdfium.FPDFImageObj_GetImagePixelSize(item, width, height)
            check_pixels(width.value, height.value)
            if width.value > 32 and pdfium.FPDFPageObj_GetBounds(item, *sides):
                artwork.pictures.append(frame.box(*matrix.on_rect(*(side.value for side in sides))))
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            inner = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(item, inner)
            children = map(pdfium.FPDFFormObj_GetObject, repeat(item), range(pdfium.FPDFFormObj_CountObjects(item)))
            _collect(children, pypdfium2.PdfMatrix.from_raw(inner).multiply(matrix), frame, artwork)


def _has_outlined_text(paths: list[Any]) -> bool:
    """Some printer drivers draw each letter as curves. A rule or a frame has five segments at most."""
    return sum(count for count in map(pdfium.FPDFPath_CountSegments, paths) if count > 5) > _OUTLINED_TEXT_SEGMENTS


def _join_strips(pictures: list[Box]) -> list[Box]:
    """Scanners and printer drivers cut one picture into strips, or lay its text over its background."""
    joined: list[Box] = []
    for left, top, right, bottom in pictures:
        while joined and (last := joined[-1]):
            if max(left, last[0]) > min(right, last[2]) + 1 or max(top, last[1]) > min(bottom, last[3]) + 1:
                break
            left, top, right, bottom = min(left, last[0]), min(top, last[1]), max(right, last[2]), max(bottom, last[3])
            joined.pop()
        joined.append((left, top, right, bottom))
    return joined


def _snippet_region(pictures: list[Box]) -> list[Box]:
    """Printing a filled form to PDF can turn each of its values into a small picture."""
    snippets = [box for box in pictures if 6 < box[3] - box[1] < min(_SNIPPET_HEIGHT, (box[2] - box[0]) / 2)]
    if len(snippets) < _MANY_SNIPPETS:
        return []
    lefts, tops, rights, bottoms = zip(*snippets, strict=True)
    return [(min(lefts), min(tops), max(rights), max(bottoms))]


def _is_unread(picture: Box, lines: list[Line], page_width: float, page_height: float) -> bool:
    """Text over a picture is its OCR layer, or shows that it is only a background."""
    left, top, right, bottom = picture
    share = _area(picture) / (page_width * page_height)
    if share < _LOGO_SHARE and (right - left < _LOGO_WIDTH * page_width or bottom - top < _RULE_HEIGHT):
        return False
    covering = [line for line in lines if left <= line.box[0] < right and top <= line.box[3] - line.size / 2 < bottom]
    return sum(len(line.word_edges) for line in covering) // 2 < max(_FEW_WORDS * share, 3)


def _area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)
