"""What an OCR engine is given and what it gives back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(slots=True)
class ReadLine:
    text: str  # words joined by single spaces
    box: tuple[float, float, float, float]  # left, top, right, bottom
    word_edges: list[float]  # left and right of each word in turn
    confidence: float
    digit_confidence: float = 1.0  # of the least certain digit


@dataclass(slots=True)
class Reading:
    """The text of one picture, in the pixels of that picture once it is turned upright and level."""

    width: float
    height: float
    rotation: float  # degrees counter-clockwise, on a canvas that grows to hold the turned picture
    lines: list[ReadLine]


class OcrEngine(Protocol):
    name: str  # with its version: readings are cached under it

    def read(self, picture: "Image") -> Reading: ...
