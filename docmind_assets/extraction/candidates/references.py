"""The labelled numbers and codes of a document as candidates for its reference."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from docmind_assets.extraction.candidates.labels import concepts_of, role_of
from docmind_assets.extraction.candidates.mentions import Label, Mention, page_traits
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.extraction.candidates.surroundings import has_amount_to_the_right, label_above, left_label

_CODE = re.compile(r"(?<![^\W_])(?=[^\W\d]*+[\w./-]{0,24}?\d)[^\W_]++(?:[./_-]{1,2}[^\W_]++)*+")
_GLUED_LABEL = re.compile(r"(?:[^\W\d]+[.-]*)?(?:N[or]|N[OR](?=\.)|[Nn]umber|[Nn]ummer)\.?(?=[A-Z]*\d)")
# What may follow in a number printed in groups: "7730 1946 22", "73 TRS 104039", "2025 / 14".
_NEXT_GROUP = re.compile(
    r"(?: [A-Z]{1,3}(?= \d{4}))?(?: ?[/-])? [A-Z]{0,2}\d[\dA-Z]*(?:[/-][\dA-Z]+)*(?![\w:%]|[.,]\w)"
)
_PREFIX = re.compile(r"(?:^|(?<=[:.#] )|(?<=[a-z] )(?=[A-Z]{2}))[A-Z]{1,4} ?-? $")
_REMARK = re.compile(r"\(\d{1,3}\)")  # a footnote, an area code, or the code of a kind of document
_SECTION_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*[.)] +[A-ZÄÖÜ][^\W\d]")
_MASK = re.compile(r"(?:[Xx*•]{3,}[ -]?)+$")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_NUMBER_UNDER_TITLE = {
    "invoice": "invoice_number",
    "receipt": "receipt_number",
    "credit_note_number": "credit_note_number",
}
_WORDS_OF_A_LABEL = 4
_LONGEST = 34


class Code(NamedTuple):
    start: int
    end: int


ReferenceMention = Mention[Code]


def find_reference_mentions(sheets: list[Sheet]) -> list[ReferenceMention]:
    mentions = [
        mention for sheet in sheets for cell in sheet.cells if cell.has_digit for mention in _in_cell(sheet, cell)
    ]
    counts = Counter(mention.value for mention in mentions)
    seen_roles = set()
    for mention in mentions:
        if counts[mention.value] > 1:
            mention.traits.append("repeated")
        if mention.role not in seen_roles:
            mention.traits.append("first")
        seen_roles.add(mention.role)
    return mentions


def _in_cell(sheet: Sheet, cell: Cell) -> Iterator[ReferenceMention]:
    if not cell.has_word and (cell.amounts or (len(cell.text) < 3 and _is_in_item_row(sheet, cell))):
        return
    label_start = 0
    for code in _codes(sheet, cell):
        label = _find_label(sheet, cell, code, label_start)
        is_a_date = any((found.start, found.end) == code for found in cell.dates)
        if label and label.role != "other" and not is_a_date:
            value = cell.text[code.start : code.end]
            mention = Mention(value, code, sheet, cell, code.start, code.end, [label])
            mention.traits += [*page_traits(mention), *_shape_traits(mention)]
            yield mention
        if not _is_dated(cell, *code):  # "Facture du 11/12/2025 N° 4711" is one label
            label_start = code.end


def _is_in_item_row(sheet: Sheet, cell: Cell) -> bool:
    return any(other.amounts for other in sheet.beside(cell)[1])


def _codes(sheet: Sheet, cell: Cell) -> Iterator[Code]:
    section = _SECTION_NUMBER.match(cell.text)
    text, position = cell.text, cell.text.index(" ") if section else 0
    while match := _CODE.search(text, position):
        start, position = match.span()
        if _REMARK.match(text, max(0, start - 1)) or any(
            found.start < position and start < found.end for found in cell.amounts
        ):
            continue
        if glued := _GLUED_LABEL.match(text, start):
            start = glued.end()
        elif mask := _MASK.search(text, max(0, start - _LONGEST), start):
            start = mask.start()
        elif (prefix := _PREFIX.search(text, max(0, start - 7), start)) and not _is_label(sheet, cell, prefix):
            start = prefix.start()
        while (group := _NEXT_GROUP.match(text, position)) and not _is_dated(cell, group.start(), group.end()):
            position = group.end()
        if position - start <= _LONGEST:
            yield Code(start, position)


def _is_label(sheet: Sheet, cell: Cell, prefix: re.Match[str]) -> bool:
    """Alone, the "INV" of "INV 4711" labels the number; after another label it is part of it."""
    concepts = concepts_of(prefix[0])
    before = cell.text[: prefix.start()].split()
    if before and before[-1].isalpha() and not role_of(concepts_of(before[-1]), "reference"):
        return True
    if "number" in concepts or not concepts:
        return bool(concepts)
    outer = _outer_label(sheet, cell, Code(*prefix.span()))
    return prefix.start() == 0 and (outer is None or outer.role == "other")


def _is_dated(cell: Cell, start: int, end: int) -> bool:
    return any(found.start < end and start < found.end for found in cell.dates)


def _find_label(sheet: Sheet, cell: Cell, code: Code, label_start: int) -> Label | None:
    before = cell.text[label_start : code.start]
    words = before.rpartition(", ")[2].split()[-_WORDS_OF_A_LABEL:]
    concepts = concepts_of(" ".join(words), cell.line.confidence < 1)
    role = role_of(concepts, "reference")
    if role == "number" and len(words) == 1 and not label_start:
        return _title_over(sheet, cell, code) or Label(role, "inline", cell)
    if role:
        is_adjacent = bool(concepts_of(" ".join(words[-2:]), cell.line.confidence < 1))
        return Label(role, "inline" if is_adjacent and before.count(" ") < 7 else "prose", cell)
    if label_start or _LETTERS.search(before) or cell.text.count(" ", code.end) > 4:
        return None
    return _outer_label(sheet, cell, code)


def _outer_label(sheet: Sheet, cell: Cell, code: Code) -> Label | None:
    nearest = next((other for other in sheet.beside(cell)[0] if len(other.text) > 1), None)
    left = left_label(sheet, cell, "reference") if nearest and not nearest.has_digit else None
    if left and left.role == "number":
        return _title_over(sheet, left.cell, Code(0, len(left.cell.text))) or left
    above = None if left else label_above(sheet, cell, code, "reference")
    return left or (above if above and not above.cell.has_digit else None)


def _title_over(sheet: Sheet, cell: Cell, code: Code) -> Label | None:
    """A bare "No." or "#" takes its meaning from a title beside or above it."""
    label = left_label(sheet, cell, "reference") or label_above(sheet, cell, code, "reference")
    if label and label.role in _NUMBER_UNDER_TITLE and (label.cell.dates or not label.cell.has_digit):
        return label._replace(role=_NUMBER_UNDER_TITLE[label.role])
    return None


def _shape_traits(mention: ReferenceMention) -> Iterator[str]:
    value, cell = mention.value, mention.cell
    if len(value) < 3:
        yield "tiny"
    elif len(value) > 5:
        yield "long"
    if _is_dated(cell, mention.start, mention.end):
        yield "is_date"
    if len(value) == 4 and "1990" <= value <= "2059":
        yield "is_year"
    if mention.role == "account_number" and _is_among_bank_details(mention):
        yield "bank_details"
    if mention.labels[0].place == "left" and has_amount_to_the_right(mention.sheet, cell, mention.found):
        yield "with_amount"
    if any(map(str.islower, value)):
        yield "lower_case"
    if _LETTERS.match(cell.text, mention.end + 1):
        yield "text_follows"


def _is_among_bank_details(mention: ReferenceMention) -> bool:
    left, _, right, _ = mention.cell.line.box
    around = (
        mention.sheet.above(mention.cell, left, right),
        mention.cell,
        mention.sheet.below(mention.cell, left, right),
    )
    return any("bank" in cell.concepts() for cell in around if cell)
