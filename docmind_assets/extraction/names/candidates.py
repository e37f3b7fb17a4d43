"""The stretches of a page that could be the name of a firm or a person."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from docmind_assets.extraction.names.sheet import Cell, Sheet
from docmind_assets.extraction.names.stretches import (
    CODE_GOES_ON,
    LONGEST_NAME,
    TRIMMED,
    after_words,
    could_be_name,
    has_legal_form,
    name_at,
    name_end,
    names_in,
)
from docmind_assets.extraction.names.vocabulary import has_phrase, is_word_of, words
from docmind_assets.model.values import Evidence
from docmind_assets.text.names import compare_names, name_words, plain_words

_LETTERHEAD_LINES = 8


@dataclass(slots=True)
class NameCandidate:
    cell: Cell
    text: str
    words: list[str]
    start: int
    end: int
    label: str = ""  # the kind of label before it on its own line
    next_cell: Cell | None = None  # where a name too long for one line goes on
    is_guess: bool = False  # that the two lines are one name

    @property
    def rest(self) -> str:
        return self.cell.line.text[self.end :]

    def evidence(self) -> Evidence:
        line = self.cell.line
        left, top, right, bottom = line.box_of(self.start, self.end)
        quote = line.text[self.start : self.end]
        if self.next_cell:
            quote += " " + self.next_cell.line.text
            other = self.next_cell.line.box
            left, right, bottom = min(left, other[0]), max(right, other[2]), max(bottom, other[3])
        return Evidence(page=self.cell.sheet.page.number, box=(left, top, right, bottom), quote=quote)


def find_candidates(sheet: Sheet) -> Iterator[NameCandidate]:
    for cell in sheet.cells:
        if cell.is_logo:
            logo = NameCandidate(cell, cell.line.text, cell.words, 0, len(cell.line.text))
            yield _with_next_line(logo) or logo
            yield from _guessed_continuations(logo)
        elif cell.words and not _is_item(cell) and (stretches := names_in(cell.line.text, cell.line.confidence < 1)):
            found = [NameCandidate(cell, *stretch) for stretch in stretches]
            yield from (_with_next_line(one) or _with_last_name(one) or one for one in found)
            if cell.index < _LETTERHEAD_LINES:
                yield from (joined for one in found for joined in _guessed_continuations(one))


def find_spelled_domains(sheet: Sheet, domains: set[str]) -> Iterator[NameCandidate]:
    """The words of any line that spell the issuer's web address, for when the letterhead is only a picture."""
    starts = {domain[:length] for domain in domains for length in range(1, len(domain) + 1)}
    for cell in (cell for cell in sheet.cells if not starts.isdisjoint(cell.words)):
        for at in (at for at, word in enumerate(cell.words) if word in starts):
            for count in range(1, 5):
                plain = cell.words[at : at + count]
                if len(plain) == count < len(cell.words) and "".join(plain) in domains:
                    start = after_words(cell.line.text, at) + 1 if at else 0
                    text = cell.line.text[start : after_words(cell.line.text, at + count)].rstrip(TRIMMED + ".!")
                    if text[:1].isupper() and plain_words(text) == plain and could_be_name(text, plain):
                        yield NameCandidate(cell, text, plain, start, start + len(text), "domain")


def is_firm(plain: list[str]) -> bool:
    return has_legal_form(plain) or any(is_word_of("business", word) for word in plain)


def is_related(key_a: str, key_b: str) -> bool:
    """On one document, a name and the start of it mean the same firm."""
    short, long = sorted((key_a, key_b), key=len)
    return long.startswith(short + " ") or (short[:2] == long[:2] and compare_names(short, long) != "different")


def _is_item(cell: Cell) -> bool:
    """One of a table's rows of amounts, after the first."""
    rows = cell.sheet.rows_with_amounts
    return cell.line.row in rows and cell.line.row - 1 in rows and cell.line.box[1] > 0.35 * cell.sheet.page.height


def _with_last_name(name: NameCandidate) -> NameCandidate | None:
    """A form has one box for the first name and one for the last."""
    caption = name.cell.above
    is_captioned = caption is not None and has_phrase("first_name_caption", caption.words)
    is_given_name = len(name.words) == 1 and name.words[0] in words("given_name")
    beside = name.cell.right if is_captioned or is_given_name else None
    if not beside or len(beside.words) > 2 or not could_be_name(beside.line.text, beside.words):
        return None
    if not is_captioned and beside.line.box[0] - name.cell.line.box[2] > 6 * name.cell.line.size:
        return None
    return _joined(name, beside, beside.line.text)


def _guessed_continuations(name: NameCandidate) -> Iterator[NameCandidate]:
    """A letterhead's name may go on in the next line, or after a wide gap, in the same size."""
    cell = name.cell
    if name.label or len(name.rest) > 1 or has_legal_form(name.words):
        return
    below = cell.below if cell.below and cell.gap_to(cell.below) < 1 else None
    right = cell.right
    right = right if right and right.line.box[0] - cell.line.box[2] < 3 * cell.line.size else None
    for other in (below, right):
        if other is None or not 0.7 < other.line.size / (cell.line.size or 1) < 1.4:
            continue
        tail = name_at(other.line.text, 0, "", other.line.confidence < 1)
        if tail and other.is_address and other.line.text[tail.end :].lstrip()[:1].isdigit():  # "Markt 5"
            continue
        if tail and (other is right or is_firm(tail.words)) and len(name.words + tail.words) <= LONGEST_NAME:
            yield replace(_joined(name, other, tail.text), is_guess=True)


def _joined(name: NameCandidate, cell: Cell, tail: str) -> NameCandidate:
    return replace(name, text=f"{name.text} {tail}", words=name.words + plain_words(tail), next_cell=cell)


def _with_next_line(name: NameCandidate) -> NameCandidate | None:
    """ "Norvik Tools &" over "Supplies", or "Norvik Tools" over "GmbH & Co. KG"."""
    below = name.cell.below
    if name.rest or not below or not below.words or name.cell.gap_to(below) > 1:
        return None
    is_cut = name.text.endswith("&") or name.words[-1] in name_words("joiners")
    if not is_cut and below.line.text[0] != "&" and name_words("legal_forms").isdisjoint(below.words):
        return None
    tail = below.line.text[: name_end(below.line.text, 0)].rstrip(TRIMMED)
    tail_words = plain_words(tail)
    is_tail = has_legal_form(["", *tail_words]) and all(
        len(word) == 1 or word in name_words("legal_forms") or word in words("business") for word in tail_words
    )
    opens_a_code = CODE_GOES_ON.match(below.line.text, len(tail))
    if opens_a_code or (below.is_address and not is_tail):
        return None
    if not (is_cut or tail.startswith("&") or (is_tail and not has_legal_form(name.words))):
        return None
    return _joined(name, below, tail)
