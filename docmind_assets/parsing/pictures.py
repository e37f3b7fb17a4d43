"""Scans and photos: each frame of a TIFF is a page, and any other picture is one."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pi_heif
from PIL import Image, ImageOps

from docmind_assets.errors import UnreadableFileError
from docmind_assets.parsing.limits import MAX_PAGES, MAX_PIXELS, check_pages, check_pixels
from docmind_assets.parsing.outcome import Content
from docmind_assets.parsing.scans import OCR_PIXELS, Scanner, scanned_page
from resources.ocr.engine import Reading

pi_heif.register_heif_opener()

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "HEIF", "GIF", "BMP")
_SUBFILE_TYPE, _THUMBNAIL = 254, 1


def read_picture(data: bytes, scanner: Scanner) -> Content:
    with _open(data) as picture:
        frames = _page_frames(picture)
    readings = [_scan(data, number, frame, scanner) for number, frame in enumerate(frames, 1)]
    return Content([scanned_page(number, reading) for number, reading in enumerate(readings, 1) if reading])


def scan_picture_page(data: bytes, number: int, scanner: Scanner) -> None:
    _scan(data, number, _frame_of(data, number), scanner)


def draw_picture_page(data: bytes, number: int, pixels: int) -> Image.Image:
    return _draw(data, _frame_of(data, number), "RGB", pixels)


def _scan(data: bytes, number: int, frame: int, scanner: Scanner) -> Reading | None:
    return scanner.read(number, None, partial(_draw, data, frame, "L", OCR_PIXELS))


@contextmanager
def _open(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            check_pixels(*picture.size)
            yield picture
    except Image.DecompressionBombError:
        check_pixels(MAX_PIXELS + 1, 1)  # Pillow's own limit is above ours
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise UnreadableFileError("The picture is damaged or was cut short. Scan or save it again.") from error


def _frame_of(data: bytes, number: int) -> int:
    with _open(data) as picture:
        return _page_frames(picture)[number - 1]


def _page_frames(picture: Image.Image) -> list[int]:
    if picture.format != "TIFF":
        return [picture.tell()]
    frames = []
    for frame in range(MAX_PAGES + 1):
        try:
            picture.seek(frame)
        except EOFError:
            break
        check_pages(frame + 1)
        check_pixels(*picture.size)
        if not picture.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL:
            frames.append(frame)
    return frames or [0]


def _draw(data: bytes, frame: int, mode: str, pixels: int) -> Image.Image:
    """The frame as a viewer shows it, on white, with about `pixels` pixels at most."""
    with _open(data) as picture:
        picture.seek(frame)
        shrink = math.sqrt(picture.width * picture.height / pixels)
        picture.draft(mode, (math.ceil(picture.width / shrink / 1.3), math.ceil(picture.height / shrink / 1.3)))
        stretch = _fax_stretch(picture)
        ImageOps.exif_transpose(picture, in_place=True)
        flat = _flatten(picture, mode)
    if stretch != 1:
        flat = flat.resize((flat.width, round(flat.height * stretch)))
    factor = round(math.sqrt(flat.width * flat.height / pixels))
    return flat.reduce(factor) if factor > 1 else flat


def _fax_stretch(picture: Image.Image) -> float:
    """A fax has half as many dots down the page as across it."""
    across, down = picture.info.get("dpi", (1, 1))
    return float(across / down) if down and 1.5 < across / down < 2.5 else 1


def _flatten(picture: Image.Image, mode: str) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return picture.point(lambda value: value / 257).convert("L").convert(mode)
    if not picture.has_transparency_data:
        return picture.convert(mode)
    layered = picture.convert("RGBA") if picture.mode != "RGBA" else picture
    paper = Image.new(mode, picture.size, "white")
    paper.paste(layered.convert(mode), mask=layered.getchannel("A"))
    return paper
