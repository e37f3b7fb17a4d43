"""From a PDF page's own coordinates (y upwards, any rotation) to those of the upright page."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docmind_assets.model.values import Box

Boxes = NDArray[np.float64]  # one in each row

LEFT, BOTTOM, RIGHT, TOP = range(4)
# For each number of turns and each upright side: the side that it was, the page's edge that it is measured from, and
# in which direction.
_TURNS = np.array(
    [
        [(LEFT, TOP, RIGHT, BOTTOM), (LEFT, TOP, LEFT, TOP), (1, -1, 1, -1)],
        [(BOTTOM, LEFT, TOP, RIGHT), (BOTTOM, LEFT, BOTTOM, LEFT), (1, 1, 1, 1)],
        [(RIGHT, BOTTOM, LEFT, TOP), (RIGHT, BOTTOM, RIGHT, BOTTOM), (-1, 1, -1, 1)],
        [(TOP, RIGHT, BOTTOM, LEFT), (TOP, RIGHT, TOP, RIGHT), (-1, -1, -1, -1)],
    ]
)


@dataclass(slots=True)
class Frame:
    bounds: Box  # left, bottom, right and top of the visible page, in its own coordinates
    turns: int  # quarter turns clockwise that make it upright

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return (top - bottom, right - left) if self.turns % 2 else (right - left, top - bottom)

    def upright(self, boxes: Boxes) -> Boxes:
        """From left, bottom, right and top to left, top, right and bottom, to a tenth of a point."""
        sides, origins, signs = _TURNS[self.turns]
        tenths: Boxes = np.floor((boxes[:, sides] - np.take(self.bounds, origins)) * signs * 10)
        return tenths / 10

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        x0, y0, x1, y1 = self.upright(np.array([[left, bottom, right, top]]))[0].tolist()
        return (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
