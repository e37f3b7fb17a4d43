"""From a PDF page's own coordinates (y upwards, any rotation) to those of the upright page."""

from dataclasses import dataclass

from docmind_assets.model.values import Box

Values = list[float]


@dataclass(slots=True)
class Frame:
    bounds: Box  # left, bottom, right and top of the visible page, in its own coordinates
    turns: int  # quarter turns clockwise that make it upright

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return (top - bottom, right - left) if self.turns % 2 else (right - left, top - bottom)

    def upright(self, lefts: Values, bottoms: Values, rights: Values, tops: Values) -> list[Values]:
        """Lefts, tops, rights and bottoms of many boxes at once, to a tenth of a point."""
        left, bottom, right, top = self.bounds
        sides = [(lefts, left, 10), (tops, top, -10), (rights, left, 10), (bottoms, top, -10)]
        if self.turns == 1:
            sides = [(bottoms, bottom, 10), (lefts, left, 10), (tops, bottom, 10), (rights, left, 10)]
        elif self.turns == 2:
            sides = [(rights, right, -10), (bottoms, bottom, 10), (lefts, right, -10), (tops, bottom, 10)]
        elif self.turns == 3:
            sides = [(tops, top, -10), (rights, right, -10), (bottoms, top, -10), (lefts, right, -10)]
        return [[(value - origin) * scale // 1 / 10 for value in values] for values, origin, scale in sides]

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0,), (y0,), (x1,), (y1,) = self.upright([left], [bottom], [right], [top])
        return (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
