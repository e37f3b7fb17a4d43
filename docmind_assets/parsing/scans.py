"""Between OCR and pages: the cache of readings, and readings turned into lines."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docmind_assets.model.pages import Line, Page
from docmind_assets.model.values import Box
from docmind_assets.parsing.layout import arrange
from resources.ocr.engine import OcrEngine, Reading
from resources.ocr.local import LocalOcr

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_PIXELS = 4_000_000  # an A4 page at 200 dpi

_A4_AREA = 595 * 842
_FONT_SHARE = 0.8  # of the height of a line's box


@dataclass(slots=True)
class Scanner:
    """Reads each picture once. With no engine it uses the local engine's readings, and notes the pages they lack."""

    readings: dict[str, Reading]
    engine: OcrEngine | None
    unread_pages: set[int] = field(default_factory=set)

    def read(self, page_number: int, region: Box | None, draw: Callable[[], "Image"]) -> Reading | None:
        place = ",".join(f"{side:.0f}" for side in region) if region else "page"
        key = f"{(self.engine or LocalOcr).name}/{page_number}/{place}"
        if key not in self.readings:
            if self.engine is None:
                self.unread_pages.add(page_number)
                return None
            self.readings[key] = self.engine.read(draw())
        return self.readings[key]


def scanned_page(number: int, reading: Reading, area: float = _A4_AREA) -> Page:
    """The page is measured in points, as a digital one is, whatever the scan's resolution."""
    scale = math.sqrt(area / (reading.width * reading.height))
    lines = arrange(_lines(reading, 0, 0, scale, scale))
    return Page(number, reading.width * scale, reading.height * scale, lines, "ocr", reading.rotation)


def lines_within(region: Box, reading: Reading, known: list[Line]) -> list[Line]:
    """The lines of a picture on a page, without those that the page's text already has."""
    left, top, right, bottom = region
    boxes = [line.box for line in known]
    lines = _lines(reading, left, top, (right - left) / reading.width, (bottom - top) / reading.height)
    return [
        line for line in lines if not any(_holds_middle(line.box, box) or _holds_middle(box, line.box) for box in boxes)
    ]


def _holds_middle(box: Box, other: Box) -> bool:
    return box[0] < (other[0] + other[2]) / 2 < box[2] and box[1] < (other[1] + other[3]) / 2 < box[3]


def _lines(reading: Reading, left: float, top: float, x_scale: float, y_scale: float) -> list[Line]:
    lines = []
    for line in reading.lines:
        edges = [round(left + edge * x_scale, 1) for edge in line.word_edges]
        upper, lower = (round(top + y * y_scale, 1) for y in line.box[1::2])
        size = max(round(_FONT_SHARE * (lower - upper), 1), 1)
        box = (edges[0], upper, edges[-1], lower)
        confidence = min(line.confidence, 0.999)
        lines.append(
            Line(line.text, box, edges, 0, size, confidence=confidence, digit_confidence=line.digit_confidence)
        )
    return lines
