"""Where the lines of text lie in a picture, each as a strip that may slant."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from resources.ocr.networks import LINE_HEIGHT, Detector, Grey

_DETECTION_PIXELS = 800_000  # half a million ruins dense pages
_MAX_SIDE = 4096
_PIXEL_THRESHOLD, _LINE_THRESHOLD = 0.3, 0.45
_GROWTH = 1.3  # the detector marks only the core of a line
_MAX_LINE_WIDTH = 4800
_MAX_STRIPS = 3000


class Strip(NamedTuple):
    x: float  # of the middle
    y: float
    length: float
    height: float
    angle: float  # of the direction of reading, in radians clockwise

    @property
    def is_long(self) -> bool:
        """Long enough for its shape to show which way the text runs."""
        return self.length > 2.5 * self.height

    def reversed(self) -> "Strip":
        return self._replace(angle=self.angle + math.pi)

    def along(self, angle: float) -> "Strip":
        """The same area, read in the direction nearest to `angle`. A short strip's own slant is only noise."""
        quarters = round((angle - self.angle) / (math.pi / 2))
        if quarters % 2 and self.length > 3.5 * self.height:
            return self._replace(angle=angle - math.pi / 2)  # a note up the margin
        length, height = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        return Strip(self.x, self.y, length, height, self.angle + quarters * math.pi / 2 if self.is_long else angle)


def find_strips(picture: Grey, detector: Detector) -> list[Strip]:
    height, width = picture.shape
    scale = min(math.sqrt(_DETECTION_PIXELS / picture.size), _MAX_SIDE / max(width, height), 1.5)
    small = cv2.resize(
        picture,
        (max(round(width * scale), 1), max(round(height * scale), 1)),
        interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR,
    )
    padded = cv2.copyMakeBorder(small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_REPLICATE)
    chances = detector.text_map(padded)
    cores = cv2.dilate((chances > _PIXEL_THRESHOLD).astype(np.uint8), np.ones((2, 2), np.uint8))
    outlines, _ = cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    strips = [strip for outline in outlines if (strip := _strip(outline, chances, scale))]
    return sorted(strips, key=lambda strip: -strip.length)[:_MAX_STRIPS]


def cut_out(picture: Grey, strip: Strip, stretch: float) -> Grey:
    """The strip, level and at the height that the recogniser reads, with its width multiplied by `stretch`."""
    cos, sin = math.cos(strip.angle), math.sin(strip.angle)
    size = (max(round(strip.length), 1), max(round(strip.height), 1))
    across, down = (size[0] - 1) / 2, (size[1] - 1) / 2
    matrix = np.array(
        [[cos, -sin, strip.x - cos * across + sin * down], [sin, cos, strip.y - sin * across - cos * down]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    width = min(max(round(stretch * LINE_HEIGHT * size[0] / size[1] / 8) * 8, 24), _MAX_LINE_WIDTH)
    return cv2.resize(level, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA if size[1] > 72 else cv2.INTER_LINEAR)


def _strip(outline: Grey, chances: Grey, scale: float) -> Strip | None:
    (x, y), (length, height), degrees = cv2.minAreaRect(outline)
    if min(length, height) < 3:
        return None
    left, top, box_width, box_height = cv2.boundingRect(outline)
    inside = np.zeros((box_height, box_width), np.uint8)
    cv2.fillPoly(inside, [outline - (left, top)], 1)
    if cv2.mean(chances[top : top + box_height, left : left + box_width], inside)[0] < _LINE_THRESHOLD:
        return None
    if height > length:
        length, height, degrees = height, length, degrees + 90
    margin = _GROWTH * length * height / (length + height)
    return Strip(x / scale, y / scale, (length + margin) / scale, (height + margin) / scale, math.radians(degrees))
