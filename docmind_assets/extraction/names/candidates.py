"""The stretches of a page that could be the name of a firm or a person."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from docmind_assets.extraction.names.sheet import Cell, Sheet, is_address, label_of
from docmind_assets.extraction.names.vocabulary import has_phrase, is_word_of, leading_phrase, words
from docmind_assets.model.values import Evidence
from docmind_assets.text.names import compare_names, legal_form_length, name_words, plain_words

_LONGEST_NAME = 9  # words
_LETTERHEAD_LINES = 8
_TOKEN = re.compile(r"\S+")
_MARK = r" ?[·•|∙▪●■®™—] ?| [-–/*] |[,;] ?|[:：] ?"
_BRACKETED_NUMBER = r" ?[<(（\[](?=[^()]{0,18}[\d@]|[^ ]*@)"
_NUMBER = r" (?=\d|[A-Z]{1,3}-?\d{4})|(?<!\d)(?=\d{5})"
_NEW_SENTENCE = r"\. (?=[A-Z][a-z]+ [a-z])"
_SEPARATOR = re.compile("|".join((_MARK, _BRACKETED_NUMBER, _NUMBER, _NEW_SENTENCE)))
_SMALL_NUMBER = re.compile(r" \d{1,3}$")
_STRONG_SEPARATOR = re.compile(r" [-–—·•|] ")
_WEAK_SEPARATORS = (", ", ",", " ")
_TRIMMED = ' ,;:*-–—_=~#"“”<>|·•®™©'
_NOT_IN_A_NAME = re.compile(r"[@%$€£=?#]|www\.|://|\d{5}|\d[.,:/]\d")
# OCR runs a legal form into the word before it, or slips on a letter.
_MISREAD_FORMS = {
    "SDN BHD": re.compile(r"[S5](?:DN[.,\s]*[B8]\w\w|[O0B]N[.,\s]*BHD)\.?$", re.IGNORECASE),
    "GmbH": re.compile(r"G(?:m|rn)b(?:H|II|N)$"),
}
_COPYRIGHT = re.compile(r"©\s*(?:\d{4}(?:-\d{4})?,?\s*)?")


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
        if cell.words and not _is_item(cell) and not _is_furniture(cell.line.text):
            found = [one for start, label in _starts(cell) if (one := _name_at(cell, start, label))]
            yield from (_with_next_line(one) or _with_last_name(one) or one for one in found)
            if cell.index < _LETTERHEAD_LINES:
                yield from (joined for one in found for joined in _guessed_continuations(one))


def find_spelled_domains(sheet: Sheet, domains: set[str]) -> Iterator[NameCandidate]:
    """The words of any line that spell the issuer's web address, for when the letterhead is only a picture."""
    starts = {domain[:2] for domain in domains}
    for cell in sheet.cells:
        for at in (at for at, word in enumerate(cell.words) if word[:2] in starts):
            for count in range(1, 5):
                plain = cell.words[at : at + count]
                if len(plain) == count < len(cell.words) and "".join(plain) in domains:
                    start = _after_words(cell.line.text, at) + 1 if at else 0
                    text = cell.line.text[start : _after_words(cell.line.text, at + count)].rstrip(_TRIMMED + ".!")
                    if text[:1].isupper() and plain_words(text) == plain and _could_be_name(text, plain):
                        yield NameCandidate(cell, text, plain, start, start + len(text), "domain")


def has_legal_form(plain: list[str]) -> bool:
    return legal_form_length(plain) > 0


def is_firm(plain: list[str]) -> bool:
    return has_legal_form(plain) or any(is_word_of("business", word) for word in plain)


def is_related(key_a: str, key_b: str) -> bool:
    """On one document, a name and the start of it mean the same firm."""
    short, long = sorted((key_a, key_b), key=len)
    return long.startswith(short + " ") or (short[:2] == long[:2] and compare_names(short, long) != "different")


@lru_cache(maxsize=8192)
def _is_furniture(text: str) -> bool:
    return all(is_word_of("form", word) or word.isdigit() for word in plain_words(text))


def _is_item(cell: Cell) -> bool:
    """One of a table's rows of amounts, after the first."""
    rows = cell.sheet.rows_with_amounts
    return cell.line.row in rows and cell.line.row - 1 in rows and cell.line.box[1] > 0.35 * cell.sheet.page.height


def _starts(cell: Cell) -> Iterator[tuple[int, str]]:
    """Where in the line a name may start, each with the label that leads to it."""
    text = cell.line.text
    kind, count = label_of(cell.words)
    before, colon, _ = text.partition(":")
    if colon and not before:  # its label is the cell to the left
        yield 1, ""
    elif colon and len(before) < 40:
        yield len(before) + 1, kind if len(plain_words(before)) <= count + 2 and kind else "other_label"
        if "(" in before or not name_words("legal_forms").isdisjoint(plain_words(before)[1:]):
            yield 0, ""
    elif kind and (count > 1 or kind == "bystander_label") and cell.words[0] != "bank":
        yield _after_words(text, count), kind
    else:
        yield 0, ""
    if not name_words("legal_forms").isdisjoint(cell.words[2:]):  # "Invoice – Norvik Ltd"
        for separator in _STRONG_SEPARATOR.finditer(text):
            if has_legal_form(plain_words(text[separator.end() : _name_end(text, separator.end())])):
                yield separator.end(), "separator"
    if not words("issuer_lead_in").isdisjoint(cell.words):
        for at in range(len(cell.words)):
            if count := leading_phrase("issuer_lead_in", cell.words[at : at + 3]):
                yield _after_words(text, at + count), "lead_in"
    if sign := _COPYRIGHT.search(text):
        yield sign.end(), "lead_in"


def _after_words(text: str, count: int) -> int:
    for token in _TOKEN.finditer(text):
        count -= len(plain_words(token[0]))
        if count <= 0:
            return token.end()
    return len(text)


def _name_at(cell: Cell, start: int, label: str) -> NameCandidate | None:
    line = cell.line.text
    start = len(line) - len(line[start:].lstrip(_TRIMMED))
    end = _name_end(line, start)
    if _SMALL_NUMBER.match(line, end) and not words("business").isdisjoint(cell.words):  # "Studio 54"
        end = len(line)
    if label == "lead_in":
        end = _capitalised_end(line, start, end)
    text = _before_branch(line[start:end]).rstrip(_TRIMMED + "!")
    if text.count(" ") > _LONGEST_NAME:
        return None
    end = start + len(text)
    if cell.line.confidence < 1:
        text = _with_legal_form_repaired(text)
    plain = cell.words if text == line else plain_words(text)
    if not _could_be_name(text, plain) or (start == 0 and _is_street(cell, plain, end)):
        return None
    return NameCandidate(cell, text, plain, start, end, label)


@lru_cache(maxsize=8192)
def _name_end(line: str, start: int) -> int:
    """At the first separator, unless a legal form or a first name follows it: "Norvik, Inc.", "Brandt, Ida"."""
    for separator in _SEPARATOR.finditer(line, start + 1):
        if separator[0] not in _WEAK_SEPARATORS or line.count(" ", start, separator.start()) > _LONGEST_NAME:
            return separator.start()
        following = _SEPARATOR.search(line, separator.end() + 1)
        piece = plain_words(line[separator.end() : following.start() if following else None])
        is_complete = has_legal_form(plain_words(line[start : separator.start()]))
        is_form = bool(piece) and legal_form_length(["", *piece]) == len(piece)
        goes_on = not is_complete and len(piece) < 5 and has_legal_form(piece)
        is_given_name = separator[0] == ", " and len(piece) == 1 and piece[0] in words("given_name")
        if not (is_form or goes_on or (is_given_name and " " not in line[start : separator.start()])):
            return separator.start()
    return len(line)


def _with_legal_form_repaired(text: str) -> str:
    for form, misread in _MISREAD_FORMS.items():
        found = misread.search(text)
        if found and (plain_words(found[0]) != plain_words(form) or text[found.start() - 1].isalpha()):
            return f"{text[: found.start()].rstrip()} {form}".lstrip()
    return text


def _before_branch(text: str) -> str:
    """Of "Norvik Ltd (Leeds)", but not of "Norvik Co. (UK) Ltd"."""
    head, bracket, tail = text.rpartition("(")
    is_branch = bracket and has_legal_form(plain_words(head)) and not has_legal_form(["", *plain_words(tail)])
    return head if is_branch else text


def _capitalised_end(line: str, start: int, end: int) -> int:
    name_end = start
    for token in _TOKEN.finditer(line, start, end):
        if not token[0].islower():
            name_end = token.end()
        elif token[0] not in words("particle"):
            break
    is_full_stop = line[start:name_end].endswith(".") and not has_legal_form(plain_words(line[start:name_end]))
    return name_end - is_full_stop


def _could_be_name(text: str, plain: list[str]) -> bool:
    if not 0 < len(plain) <= _LONGEST_NAME or _NOT_IN_A_NAME.search(text):
        return False
    if len(plain) > 2 and has_legal_form(plain) and text[0].isupper():
        return True
    titles, forms = name_words("titles"), name_words("legal_forms")
    return any(
        len(word) > 1
        and not word.isdigit()
        and not is_word_of("form", word)
        and word not in titles
        and word not in forms
        for word in plain
    ) and not words("country").issuperset(plain)


def _is_street(cell: Cell, plain: list[str], end: int) -> bool:
    if has_legal_form(plain) or (
        not words("business").isdisjoint(plain)
        and not is_word_of("street", plain[-1])
        and words("street").isdisjoint(plain)
    ):
        return False
    house_number = cell.line.text[end : end + 2]
    return is_address(cell.line.text[: end + 2] if house_number[1:].isdigit() else cell.line.text[:end], plain)


def _with_last_name(name: NameCandidate) -> NameCandidate | None:
    """A form has one box for the first name and one for the last."""
    caption = name.cell.above
    is_captioned = caption is not None and has_phrase("first_name_caption", caption.words)
    is_given_name = len(name.words) == 1 and name.words[0] in words("given_name")
    beside = name.cell.right if is_captioned or is_given_name else None
    if not beside or len(beside.words) > 2 or not _could_be_name(beside.line.text, beside.words):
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
        tail = _name_at(other, 0, "") if other and 0.7 < other.line.size / (cell.line.size or 1) < 1.4 else None
        if tail and (other is right or is_firm(tail.words)) and len(name.words + tail.words) <= _LONGEST_NAME:
            yield replace(_joined(name, tail.cell, tail.text), is_guess=True)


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
    tail = below.line.text[: _name_end(below.line.text, 0)].rstrip(_TRIMMED)
    tail_words = plain_words(tail)
    is_tail = has_legal_form(["", *tail_words]) and all(
        len(word) == 1 or word in name_words("legal_forms") or word in words("business") for word in tail_words
    )
    if below.is_address and not is_tail:
        return None
    if not (is_cut or tail.startswith("&") or (is_tail and not has_legal_form(name.words))):
        return None
    return _joined(name, below, tail)
