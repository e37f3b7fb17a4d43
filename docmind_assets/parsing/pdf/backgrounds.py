"""Tells stationery behind typed text from a scan that was stamped or filled in."""

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from docmind_assets.model.pages import Line
from docmind_assets.model.values import Box
from docmind_assets.parsing.pdf.artwork import Artwork, checksum, glance, without
from docmind_assets.parsing.pdf.frame import Frame

BODY_TOP, BODY_BOTTOM = 0.2, 0.85  # of the page's height; a letterhead's print lies outside
_ROWS_OF_A_BODY = 6  # more than a stamp has
_EDGE = 16  # grey levels between two pixels
_EDGES_OF_PRINT = 20  # along one row of pixels; rules, bands and watermarks have fewer
_ROWS_OF_PRINT = 8


class Backgrounds:
    """Remembers the last page's pictures, since stationery is the same on page after page."""

    def __init__(self) -> None:
        self._seen: object = None
        self._edges: NDArray[np.bool_] = np.zeros((0, 0), np.bool_)
        self._scale = 1.0

    def is_one(self, page: pypdfium2.PdfPage, frame: Frame, artwork: Artwork, picture: Box, typed: list[Line]) -> bool:
        """Whether the picture has no print, or has it only in the margins around a typed body."""
        self._look_at(page, frame, artwork)
        left, top, right, bottom = picture
        if len({round(line.box[3] / max(line.size, 1)) for line in typed}) > _ROWS_OF_A_BODY:
            top, bottom = max(top, BODY_TOP * frame.size[1]), min(bottom, BODY_BOTTOM * frame.size[1])
        left, top, right, bottom = (round(side * self._scale) for side in (left, top, right, bottom))
        edges_by_row = self._edges[top:bottom, left:right].sum(axis=1)
        return bool((edges_by_row >= _EDGES_OF_PRINT).sum() < _ROWS_OF_PRINT)

    def _look_at(self, page: pypdfium2.PdfPage, frame: Frame, artwork: Artwork) -> None:
        seen = (frame, [(checksum(picture), picture.box(frame)) for picture in artwork.pictures])
        if seen != self._seen:
            with without([*artwork.texts, *artwork.paths]):
                grey, self._scale = glance(page, frame)
            is_steep = abs(np.diff(grey)) > _EDGE
            self._seen, self._edges = seen, is_steep[:, 1:] & ~is_steep[:, :-1]
