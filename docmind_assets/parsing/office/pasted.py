"""Pictures pasted into a DOCX or an ODT, read as pages of that document."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote

from lxml import etree

from docmind_assets.errors import UnreadableFileError
from docmind_assets.model.pages import Page
from docmind_assets.parsing.layout import word_count
from docmind_assets.parsing.limits import check_pages
from docmind_assets.parsing.office.package import Package
from docmind_assets.parsing.outcome import Content
from docmind_assets.parsing.scans import Scanner, scanned_page

_DOCX_BODY = re.compile(r"word/document\d*\.xml")
_DRAWINGS = (".emf", ".wmf", ".svg", ".svm")
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(cm|mm|in|pt|)")
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72, "": 1 / 360_000}  # Word's own unit has no name
_LOGO_AREA = 15  # square centimetres
_LOGO_PIXELS = 40_000
_WORDS_OF_A_CAPTION = 25
_LEAST_ROWS, _LEAST_NUMBERS = 3, 2
_NUMBER = re.compile(r"\d+")


def with_pasted_pages(data: bytes, content: Content, scanner: Scanner) -> Content:
    """They follow the typed pages, unless those hold no more than a caption."""
    package, pasted, warnings = Package(data), [], []
    is_caption = sum(word_count(page.lines) for page in content.pages) < _WORDS_OF_A_CAPTION
    for number, name in enumerate(_picture_names(package), 1):
        try:
            page = _scanned(package, name, number, scanner)
        except UnreadableFileError as error:
            warnings.append(f"The pasted picture {posixpath.basename(name)} was not read. {error}")
            continue
        if page and (_is_paperwork(page) or (is_caption and page.legibility == "illegible")):
            pasted.append(page)
    typed = [page for page in content.pages if page.lines or not pasted]
    pages = pasted + typed if is_caption else typed + pasted
    check_pages(len(pages))
    return Content([replace(page, number=number) for number, page in enumerate(pages, 1)], warnings=warnings)


def scan_pasted_picture(data: bytes, number: int, scanner: Scanner) -> None:
    package = Package(data)
    name = _picture_names(package)[number - 1]
    with suppress(UnreadableFileError):  # reading the whole document meets this again, and warns
        _scanned(package, name, number, scanner)


def _scanned(package: Package, name: str, number: int, scanner: Scanner) -> Page | None:
    from docmind_assets.parsing.bitmaps import page_frames, size_of
    from docmind_assets.parsing.pictures import scan_frame

    picture = package.read(name)
    width, height = size_of(picture)
    reading = scan_frame(picture, page_frames(picture)[0], number, scanner) if width * height > _LOGO_PIXELS else None
    return replace(scanned_page(number, reading), picture_name=name) if reading else None


def _is_paperwork(page: Page) -> bool:
    """A logo, a signature or a photo has a few words at most."""
    has_numbers = len(_NUMBER.findall(page.text)) >= _LEAST_NUMBERS
    return len(page.rows) >= _LEAST_ROWS and (has_numbers or word_count(page.lines) >= _WORDS_OF_A_CAPTION)


def _picture_names(package: Package) -> list[str]:
    """Of the body's pictures, each once and in order. Those of headers and footers are stationery."""
    if all(name.endswith((".xml", ".rels", ".rdf", "/", "mimetype")) for name in package.names):
        return []
    placed = _in_odt(package) if "content.xml" in package.names else _in_docx(package)
    large = (name for name, area in placed if area is None or area > _LOGO_AREA)
    return [name for name in dict.fromkeys(large) if name in package.names and not name.lower().endswith(_DRAWINGS)]


def _in_docx(package: Package) -> Iterator[tuple[str, float | None]]:
    for part in filter(_DOCX_BODY.fullmatch, package.names):
        links = package.part(f"word/_rels/{posixpath.basename(part)}.rels")
        targets = {link.get("Id"): unquote(link.get("Target", "")) for link in links}
        body = package.part(part)
        etree.strip_elements(body, "Fallback", "del", "moveFrom")
        for picture in body.iter("blip", "imagedata"):
            target = targets.get(picture.get("embed") or picture.get("id"), "")
            extent = next(iter(picture.xpath("ancestor::*[extent][1]/extent")), None)
            area = None if extent is None else _area(extent.get("cx"), extent.get("cy"))
            yield posixpath.normpath(posixpath.join("/word", target)).lstrip("/"), area


def _in_odt(package: Package) -> Iterator[tuple[str, float | None]]:
    for picture in package.part("content.xml").xpath("body//frame/image[not(ancestor::tracked-changes)]"):
        frame = picture.getparent()
        yield posixpath.normpath(unquote(picture.get("href", ""))), _area(frame.get("width"), frame.get("height"))


def _area(width: str | None, height: str | None) -> float | None:
    across, down = _LENGTH.fullmatch(width or ""), _LENGTH.fullmatch(height or "")
    if not across or not down:
        return None
    return float(across[1]) * _CENTIMETRES[across[2]] * float(down[1]) * _CENTIMETRES[down[2]]
