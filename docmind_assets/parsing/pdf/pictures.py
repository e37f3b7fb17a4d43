"""Decides which parts of a PDF page need OCR: its pictures, but no logo or stationery, and text that is garbled."""

import re
from collections.abc import Callable

import pypdfium2.raw as pdfium

from docmind_assets.model.pages import Line
from docmind_assets.model.values import Box
from docmind_assets.parsing.layout import holds_middle, word_count
from docmind_assets.parsing.pdf.artwork import Artwork
from docmind_assets.parsing.pdf.frame import Frame

_FEW_WORDS = 25  # a stamp, a page number or a scanner app's footer
_LOGO_SHARE = 0.06  # of the page's area
_LOGO_WIDTH = 0.45  # of the page's width
_LOGO_HEIGHT = 0.14  # of the page's height; a QR code may be taller, but is square
_RULE_HEIGHT = 14
_MANY_SNIPPETS, _SNIPPET_HEIGHT = 8, 70
_SCAN_SHARE = 0.6
_OUTLINED_TEXT_SEGMENTS = 400
_UNMAPPED_GLYPH = re.compile(r"[\x80-\x9f\ue000-\uf8ff\ufffd]")
_LEADER = re.compile(r"[\s._*=#|─━-]+")


def picture_boxes(artwork: Artwork, frame: Frame) -> list[Box]:
    """On the upright page, as far as they lie on it."""
    width, height = frame.size
    joined = _join_strips([picture.box(frame) for picture in artwork.pictures])
    clipped = [(max(x0, 0), max(y0, 0), min(x1, width), min(y1, height)) for x0, y0, x1, y1 in joined]
    return [box for box in clipped if min(box[2] - box[0], box[3] - box[1]) > 1]


def unread_regions(
    artwork: Artwork,
    frame: Frame,
    pictures: list[Box],
    typed: list[Line],
    hidden: list[Box],
    is_background: Callable[[Box, list[Line]], bool],
) -> list[Box | None]:
    """Boxes on the upright page. None stands for the whole page. `hidden` is where hidden text lies."""
    if word_count(typed) < _FEW_WORDS and _has_outlined_text(artwork):
        return [None]
    if not typed:
        return [None] if pictures else []
    page_area = _area((0, 0, *frame.size))
    unread = []
    for box in pictures:
        if any(holds_middle(box, text) for text in hidden):
            unread.append(box)
        elif not is_logo(box, *frame.size):
            covering = [line for line in typed if holds_middle(box, line.box)]
            is_written_on = word_count(covering) >= max(_FEW_WORDS * _area(box) / page_area, 3)
            if not (is_written_on and is_background(box, covering)):
                unread.append(box)
    has_a_scan_only = hidden and word_count(typed) < _FEW_WORDS
    if has_a_scan_only or sum(map(_area, unread)) > _SCAN_SHARE * page_area:
        return [None]
    return [*unread, *_snippet_region([box for box in pictures if box not in unread])]


def is_garbled(text: str) -> bool:
    """A font that lacks its character map yields control codes, private glyphs or a soup of punctuation."""
    sample = _LEADER.sub(" ", text[:600])
    length = len(sample) - sample.count(" ")
    if length < 20:
        return False
    if len(_UNMAPPED_GLYPH.findall(sample)) > 0.2 * length:
        return True
    return sum(map(str.isalnum, sample)) < 0.45 * length


def _has_outlined_text(artwork: Artwork) -> bool:
    """Some printer drivers draw each letter as curves. A rule or a frame has five segments at most."""
    counts = (pdfium.FPDFPath_CountSegments(path.handle) for path in artwork.paths)
    return sum(count for count in counts if count > 5) > _OUTLINED_TEXT_SEGMENTS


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


def is_logo(picture: Box, page_width: float, page_height: float) -> bool:
    width, height = picture[2] - picture[0], picture[3] - picture[1]
    is_wide = width >= _LOGO_WIDTH * page_width and height >= _RULE_HEIGHT
    is_tall = height >= _LOGO_HEIGHT * page_height and not 0.9 < width / height < 1.1
    return width * height < _LOGO_SHARE * page_width * page_height and not is_wide and not is_tall


def _area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)
