"""The lines of a page, each with what it looks like and with its neighbours."""

import re
from functools import cache, cached_property, lru_cache
from statistics import median

from docmind_assets.extraction.names.vocabulary import is_word_of, leading_phrase, words
from docmind_assets.model.pages import Line, Page
from docmind_assets.text.names import plain_words

_LABELS = ("shipping_label", "holder_label", "issuer_label", "bystander_label", "name_label")
_LONGEST_LINE = 500  # characters; more than any page is wide
_BLOCK_LINES = 7
_NEIGHBOURS = 14  # lines, in order of height, among which the next one up or down must be
_POSTCODE = re.compile(
    r"(?:^|[ ,])(?:[A-Z]{1,2}-)?\d{4,5} ?(?:[A-Z]{2} )?[A-ZÄÖÜÉ][^\W\d]{2}"  # 50674 Köln, 5611 ZZ Eindhoven
    r"|[A-Za-z],? ?[A-Z]{2,3}[ ,]{0,2}\d{4,5}\b"  # Boise, ID 83702
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]\b"  # SY8 9ZT, K7L 9Z9
    r"|^[^\W\d]{3,}[ ,-]+(?:[^\W\d]+[ ,-]+){0,3}(?:\d{5,6}|\d{3}-\d{4})\b"  # Mysuru 570008
)
_HOUSE_NUMBER = re.compile(r"^\d{1,5}[a-zA-Z]?,? [^\W\d]{2,}\.? [^\W\d]|^[^\W\d][\D]{2,30} \d{1,3} ?[a-z]?$")
_AMOUNT = re.compile(r"\d[.,]\d\d(?: ?[^\d.]{1,3})?$")
_LETTER = re.compile(r"[^\W\d_]|^\d&\d")
# AXA, O2, 3M, H&M, E.ON
_INITIALS = re.compile(r"[A-Z]{2,4}|[A-Z]\d[A-Z]?|\d[A-Z]|[A-Z\d]{1,2} ?[&+] ?[A-Z\d]{1,2}|[A-Z]\.[A-Z]{2}")
_DIGIT = re.compile(r"\d")


def is_address(text: str, plain: list[str]) -> bool:
    if not _DIGIT.search(text):
        return False
    if any(is_word_of("street", word) for word in plain):
        return True
    is_caption = is_word_of("form", plain[0]) and plain[0] not in words("particle")  # but "Am Damm 3" is a street
    return not is_caption and bool(_POSTCODE.search(text) or _HOUSE_NUMBER.search(text))


@cache
def _label_starts() -> frozenset[str]:
    return frozenset().union(*map(words, _LABELS))


def label_of(plain: list[str]) -> tuple[str, int]:
    """The kind of label that these words start with, and how many of them it takes."""
    if not plain or plain[0] not in _label_starts():
        return "", 0
    count, kind = max((leading_phrase(kind, plain), kind) for kind in _LABELS)
    return (kind, count) if count else ("", 0)


def _whole_label(plain: list[str]) -> str:
    """The kind of label that these words are, if they are nothing else."""
    plain = plain[1:] if len(plain[0]) == 1 else plain  # a form's box letter
    plain = plain[leading_phrase("heading_opener", plain) :]
    kind, count = label_of(plain)
    is_caption = count > 1 and "name" in plain[:count]  # "Employer's name, address and ZIP code"
    is_whole = kind and (is_caption or all(word in words("caption") or word in words(kind) for word in plain[count:]))
    return kind if is_whole else ""


@lru_cache(maxsize=8192)  # labels, letterheads and the owner's address recur throughout an archive
def read_line(text: str) -> tuple[list[str], bool, bool, str]:
    """Its words, whether it is an address, whether it is a way to get in touch, and the kind of label that it is."""
    plain = plain_words(text) if _LETTER.search(text) else []
    if not plain:
        return plain, False, False, ""
    return plain, is_address(text, plain), "@" in text or not words("contact").isdisjoint(plain), _whole_label(plain)


class Cell:
    def __init__(self, sheet: "Sheet", line: Line, index: int) -> None:
        self.sheet, self.line, self.index = sheet, line, index
        self.words, self.is_address, self.is_contact, self.label = read_line(line.text)

    @property
    def is_logo(self) -> bool:
        """A few capitals that head the page. Anywhere else they would be an abbreviation."""
        if self.index > 3 or not self.words or not _INITIALS.fullmatch(self.line.text):
            return False
        if self.index and self.line.size <= 1.2 * self.sheet.usual_size:
            return False
        return len(self.words) > 1 or not (self.label or self.words[0] in words("form") | words("courtesy"))

    @cached_property
    def above(self) -> "Cell | None":
        return self._neighbour(self.sheet.cells[max(0, self.index - _NEIGHBOURS) : self.index][::-1])

    @cached_property
    def below(self) -> "Cell | None":
        return self._neighbour(self.sheet.cells[self.index + 1 : self.index + 1 + _NEIGHBOURS])

    @property
    def left(self) -> "Cell | None":
        beside = [cell for cell in self._level_with() if cell.line.box[2] <= self.line.box[0]]
        return max(beside, key=lambda cell: cell.line.box[2]) if beside else None

    @property
    def right(self) -> "Cell | None":
        beside = [cell for cell in self._level_with() if cell.line.box[0] >= self.line.box[2]]
        return min(beside, key=lambda cell: cell.line.box[0]) if beside else None

    def heading_label(self) -> str:
        """The label of the block that this line is in: the nearest above it, with no address between."""
        cell = self.above
        for _ in range(_BLOCK_LINES):
            if cell is None or (cell.is_address and ":" not in cell.line.text):
                break
            if cell.label in ("shipping_label", "holder_label", "issuer_label"):
                return cell.label
            cell = cell.above
        return ""

    def block_below(self, count: int) -> list["Cell"]:
        block: list[Cell] = []
        cell = self.below
        while cell and len(block) < count:
            block.append(cell)
            cell = cell.below
        return block

    def gap_to(self, other: "Cell") -> float:
        """The white space between two lines, in lines."""
        a, b = self.line.box, other.line.box
        return max(a[1] - b[3], b[1] - a[3]) / max(min(a[3] - a[1], b[3] - b[1]), 1e-6)

    def _level_with(self) -> list["Cell"]:
        middle = (self.line.box[1] + self.line.box[3]) / 2
        near = self.sheet.cells[max(0, self.index - 4) : self.index + 5]
        return [cell for cell in near if cell.line.box[1] < middle < cell.line.box[3]]

    def _neighbour(self, nearest_first: list["Cell"]) -> "Cell | None":
        left, top, right, bottom = self.line.box
        height = bottom - top
        for cell in nearest_first:
            other_left, other_top, other_right, other_bottom = cell.line.box
            if other_left < right and left < other_right and abs(other_top + other_bottom - top - bottom) > height:
                return cell if self.gap_to(cell) < 2.2 else None
        return None


class Sheet:
    def __init__(self, page: Page) -> None:
        self.page = page
        lines = sorted(
            (line for line in page.lines if 0 < len(line.text) < _LONGEST_LINE), key=lambda line: line.box[1]
        )
        self.cells = [Cell(self, line, index) for index, line in enumerate(lines)]
        self.usual_size = median(line.size for line in lines) if lines else 1
        self.top = lines[0].box[1] if lines else 0
        self.first_address = next((cell.index for cell in self.cells if cell.is_address), 0)
        self.rows_with_amounts = {line.row for line in lines if _AMOUNT.search(line.text, len(line.text) - 6)}
        self.first_amount = next(
            (at for at, line in enumerate(lines) if line.row in self.rows_with_amounts), len(lines)
        )


def telling_sheets(pages: list[Page]) -> list[Sheet]:
    """The first two pages with text and the last: where a document says whose it is."""
    printed = [page for page in pages if page.lines and page.legibility != "blank"] or pages[:1]
    return [Sheet(page) for page in printed[:2] + printed[2:][-1:]]
