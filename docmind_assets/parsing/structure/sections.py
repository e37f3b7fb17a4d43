"""Gathers a document's paragraphs under their headings."""

from collections import Counter

from docmind_assets.model.pages import Page, Section
from docmind_assets.parsing.structure.furniture import body_rows
from docmind_assets.parsing.structure.headings import Heading, find_heading
from docmind_assets.parsing.structure.paragraphs import find_paragraphs


def find_sections(pages: list[Page]) -> list[Section]:
    body_size = _body_size(pages)
    outline = _Outline()
    for page, rows in zip(pages, body_rows(pages), strict=True):
        # The height of a line read by OCR says little about its font, unless it is far larger.
        size = body_size * (1.25 if page.source == "ocr" else 1)
        for paragraph in find_paragraphs(rows):
            outline.add(page.number, paragraph.text, find_heading(paragraph, size))
    return outline.finish()


def _body_size(pages: list[Page]) -> float:
    letters: Counter[float] = Counter()
    for page in pages[:: len(pages) // 8 + 1]:
        for line in page.lines:
            letters[line.size] += len(line.text)
    remaining = letters.total() / 2
    for size in sorted(letters):
        remaining -= letters[size]
        if remaining <= 0:
            return size
    return 10


def _holds(outer: Heading, inner: Heading) -> bool:
    """As "8." holds "8.2". Roman numbers are not compared."""
    depth = len(outer.path)
    return bool(outer.number) and len(inner.path) > max(depth, 1) and inner.path[:depth] == outer.path


class _Outline:
    def __init__(self) -> None:
        self._sections: list[tuple[Section, list[str]]] = []
        self._heading = Heading("", "", False)
        self._chapter = self._heading  # the last numbered heading of the top level
        self._clause = self._heading  # the last heading above the lettered items
        self._parent = ""
        self._waiting: list[tuple[int, str]] = []  # headings with no text under them yet, and their pages
        self._is_open = False

    def add(self, page: int, text: str, heading: Heading | None) -> None:
        if heading and self._is_title_of_number(heading):
            self._waiting[-1] = (page, f"{self._waiting[-1][1]} {text}")
            self._open(Heading(f"{self._heading.title} {heading.title}", self._heading.number, False))
            return
        is_alone = heading is not None and not heading.is_run_in
        if heading and heading.is_run_in and heading.is_number_only:
            heading = self._untitled_clause(heading)
        if heading:
            self._open(heading)
            if is_alone:
                self._waiting.append((page, text))
                return
        self._settle_waiting()
        self._write(page, text)

    def finish(self) -> list[Section]:
        for page, text in self._waiting:
            self._write(page, text)
        return [Section(head.title, head.page, "\n".join(texts), head.parent) for head, texts in self._sections]

    def _is_title_of_number(self, heading: Heading) -> bool:
        """As "PAYMENT" is, on the line under "ARTICLE 8"."""
        return bool(self._waiting) and self._heading.is_number_only and not heading.number and not heading.is_run_in

    def _untitled_clause(self, heading: Heading) -> Heading | None:
        """A numbered paragraph with no title belongs to the heading above it, unless its number says otherwise."""
        path, chapter = heading.path, self._chapter
        if self._waiting or not path:
            return None
        if len(path) == 1:
            if not chapter.number:
                return heading if path == (1,) else None
            is_next = chapter.number[0].isdigit() and 0 < path[0] - chapter.path[0] <= 2
            return heading if is_next else None
        if self._heading.path and path[: len(self._heading.path)] == self._heading.path:
            return None
        return next((above for above in (self._clause, chapter) if _holds(above, heading)), heading)

    def _open(self, heading: Heading) -> None:
        is_lettered_item = heading.number[:1] == "(" or (heading.number[:1].islower() and " " not in heading.number)
        if is_lettered_item:
            self._parent = self._clause.title
        else:
            self._parent = self._chapter.title if _holds(self._chapter, heading) else ""
            self._clause = heading
            if heading.number and len(heading.path) < 2:
                self._chapter = heading
        self._heading = heading
        self._is_open = False

    def _settle_waiting(self) -> None:
        """Lines that looked like headings but head nothing (a letterhead, a cover page) are kept as text."""
        for page, text in self._waiting:
            if text.rstrip(".: ") not in (self._heading.title.rstrip(".: "), self._parent.rstrip(".: ")):
                self._write(page, text)
        self._waiting.clear()

    def _write(self, page: int, text: str) -> None:
        if not self._is_open or self._sections[-1][0].page != page:
            self._sections.append((Section(self._heading.title, page, "", self._parent), []))
            self._is_open = True
        self._sections[-1][1].append(text)
