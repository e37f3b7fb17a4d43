"""A value where it is printed, with the labels that stand around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.model.values import Evidence

Found = TypeVar("Found")
# "row" is a label to the left with other values in between; "column" is one above with other values in between.
Place = Literal["inline", "prose", "left", "row", "above", "column", "after", "below"]


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Label(NamedTuple):
    role: str
    place: Place
    cell: Cell


@dataclass(slots=True, eq=False)
class Mention(Generic[Found]):
    value: str  # canonical; mentions with the same value are one candidate
    found: Found
    sheet: Sheet
    cell: Cell
    start: int
    end: int
    labels: list[Label] = field(default_factory=list)  # the most binding first
    traits: list[str] = field(default_factory=list)

    @property
    def role(self) -> str | None:
        return self.labels[0].role if self.labels else None

    @property
    def evidence(self) -> Evidence:
        cells = [self.cell]
        if self.labels and self.labels[0].place in ("left", "row"):
            left = self.sheet.beside(self.cell)[0]
            cells += left[: left.index(self.labels[0].cell) + 1] if self.labels[0].cell in left else []
        quote = "  ".join(cell.text for cell in reversed(cells))
        return Evidence(page=self.sheet.page.number, box=self.cell.line.box_of(self.start, self.end), quote=quote)


def page_traits(mention: Mention[Found]) -> Iterator[str]:
    page, line = mention.sheet.page, mention.cell.line
    if page.number > 1:
        yield "later_page"
    elif mention.cell.middle < 0.4 * page.height:
        yield "top"
    if line.is_bold:
        yield "bold"
    if line.digit_confidence < 0.9:
        yield "blurred"
