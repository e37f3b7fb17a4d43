"""A pen that moves down PDF pages, in one issuer's house style."""

from dataclasses import dataclass
from io import BytesIO
from random import Random
from typing import Literal, Self

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

Align = Literal["left", "right", "centre"]

_FONTS = [("Helvetica", "Helvetica-Bold")] * 5 + [("Times-Roman", "Times-Bold")] * 2 + [("Courier", "Courier-Bold")]
_FOOTER_HEIGHT = 95


@dataclass(frozen=True)
class Style:
    fonts: tuple[str, str]
    size: float
    margin: float
    colour: tuple[float, float, float]
    letterhead: Align | Literal["band", "footer"]
    facts: Literal["beside", "stacked", "columns", "below"]
    title_scale: float
    is_title_on_top: bool
    is_title_in_capitals: bool
    has_return_line: bool
    rules: Literal["none", "header", "rows", "shaded"]

    @classmethod
    def pick(cls, rng: Random) -> Self:
        fonts = rng.choice(_FONTS)
        return cls(
            fonts=fonts,
            size=8 if fonts[0] == "Courier" else rng.choice([8.5, 9, 9.5, 10, 10.5]),
            margin=rng.uniform(40, 68),
            colour=rng.choice([(0, 0, 0), (0.1, 0.2, 0.45), (0.5, 0.1, 0.1), (0.1, 0.35, 0.25), (0.3, 0.3, 0.3)]),
            letterhead=rng.choice(["left", "left", "left", "right", "right", "centre", "band", "footer"]),
            facts=rng.choice(["beside", "beside", "beside", "stacked", "columns", "below"]),
            title_scale=rng.choice([1, 1.2, 1.4, 1.6, 2, 2.4]),
            is_title_on_top=rng.random() < 0.35,
            is_title_in_capitals=rng.random() < 0.3,
            has_return_line=rng.random() < 0.4,
            rules=rng.choice(["none", "header", "rows", "shaded"]),
        )


class Sheet:
    def __init__(self, style: Style, is_letter_size: bool, footer: list[list[str]], page_label: str) -> None:
        self.style, self._footer, self._page_label = style, footer, page_label
        self.width, self.height = LETTER if is_letter_size else A4
        self.left, self.right = style.margin, self.width - style.margin
        self.leading = style.size * 1.4
        self.y = style.margin
        self._output = BytesIO()
        self._canvas = Canvas(self._output, pagesize=(self.width, self.height), invariant=True)

    def measure(self, text: str, *, bold: bool = False) -> float:
        return float(stringWidth(text, self.style.fonts[bold], self.style.size))

    def write(
        self, text: str, x: float, align: Align = "left", *, scale: float = 1, bold: bool = False, room: float = 600
    ) -> None:
        """Writes on the current line, smaller if the text would not fit in `room`."""
        width = self.measure(text, bold=bold)
        scale = min(scale, room / (width or 1))
        self._canvas.setFont(self.style.fonts[bold], self.style.size * scale)
        self._canvas.setFillColorRGB(*(self.style.colour if scale > 1 else (0, 0, 0)))
        self._canvas.drawString(
            x - width * scale * {"left": 0, "centre": 0.5, "right": 1}[align], self.height - self.y, text
        )

    def write_lines(self, lines: list[str], x: float, align: Align = "left") -> None:
        for line in lines:
            self.write(line, x, align)
            self.down()

    def down(self, lines: float = 1) -> None:
        self.y += lines * self.leading

    def rule(self) -> None:
        y = self.height - self.y - 0.3 * self.leading
        self._canvas.setLineWidth(0.4)
        self._canvas.line(self.left, y, self.right, y)

    def shade(self, lines: float = 1) -> None:
        self._canvas.setFillGray(0.9)
        bottom = self.height - self.y - 0.3 * self.leading
        self._canvas.rect(self.left - 3, bottom, self.right - self.left + 6, lines * self.leading, stroke=0, fill=1)

    def has_room(self, lines: float) -> bool:
        return bool(self.y + lines * self.leading < self.height - _FOOTER_HEIGHT)

    def make_room(self, lines: float) -> None:
        if not self.has_room(lines):
            self.turn_page()

    def turn_page(self) -> None:
        column_width = (self.right - self.left) / max(len(self._footer), 1)
        for index, column in enumerate(self._footer):
            self.y = self.height - 62
            for line in column:
                self.write(line, self.left + index * column_width, scale=0.75, room=column_width - 14)
                self.down(0.7)
        self.y = self.height - 22
        self.write(self._page_label.format(self._canvas.getPageNumber()), self.right, "right", scale=0.75)
        self._canvas.showPage()
        self.y = self.style.margin

    def finish(self) -> bytes:
        self.turn_page()
        self._canvas.save()
        return self._output.getvalue()
