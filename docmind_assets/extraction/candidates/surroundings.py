"""Finds the labels that stand around a value."""

import re
from collections.abc import Sequence

from docmind_assets.extraction.candidates.labels import Concepts, Kind, concepts_of, role_of
from docmind_assets.extraction.candidates.mentions import Label, Place, Span
from docmind_assets.extraction.candidates.sheets import WORD, Cell, Sheet, share_a_column
from docmind_assets.text.currencies import PRINTED_MARKS

# These say little alone, so more of the sentence is read: "bis 3.5.2025 überweisen".
_VAGUE_ROLES = (None, "until", "dated", "payment", "start_date", "amount")
_WORDS_OF_A_LABEL = 7
_WORDS_OF_A_SENTENCE = 18
# A short word before a full stop is mostly an abbreviation, unless a word that starts sentences follows.
_OPENER = r"(?:It|The|This|Your?|We|Please|Otherwise|Der|Die|Das|Den|Ihre?|Wir|Bitte) "
_SENTENCE_END = re.compile(rf"(?<=[^\W\d_]{{6}})[.!?] (?=[A-ZÄÖÜ][a-zäöü])|[.!?] (?={_OPENER})|[;|•] ")
_FIRST_SENTENCE = re.compile(r".*?(?:[a-z]{3}\.(?= [A-Z][a-z]+ )|\. ?\. ?\.|$)")
_LAST_NUMBER = re.compile(r".*\d\S* ")


def find_labels(sheet: Sheet, cell: Cell, span: Span, kind: Kind) -> list[Label]:
    """The labels of a date or an amount: in its own line, to its left, above it, and failing those, after it."""
    if span.end - span.start == len(cell.text):
        return _labels_around(sheet, cell, span, kind, left_label(sheet, cell, kind), None)
    spans = _values(cell, kind)
    start = max((other.end for other in spans if other.end <= span.start), default=0)
    end = min((other.start for other in spans if other.start >= span.end), default=len(cell.text))
    before, after = cell.text[start : span.start], cell.text[span.end : end]
    opens_a_sentence = kind == "date" and before.strip().isalpha() and after.count(" ") > 3  # "On 8 May your ..."
    is_bare = not WORD.search(before) and not opens_a_sentence
    if kind == "date":  # "bis 15.5. mit Skonto, bis 4.6. ohne Abzug": each date has its own clause
        before, after = before.rpartition(", ")[2] if start else before, after.partition(", ")[0]
    if not start:
        before = _start_of_sentence(sheet, cell, before, after) + before
    inline = _inline_label(cell, before, after, kind)
    if inline and inline.place != "after":
        return [inline]
    if not is_bare:
        return [inline] if inline else []
    row = _inline_label(cell, cell.text[: spans[0].start], "", kind) if start else None
    left = row._replace(place="row") if row else left_label(sheet, cell, kind, has_passed_value=start > 0)
    return _labels_around(sheet, cell, span, kind, left, inline)


def _labels_around(
    sheet: Sheet, cell: Cell, span: Span, kind: Kind, left: Label | None, trailing: Label | None
) -> list[Label]:
    # A lone amount with a label of its own is no part of the table above it.
    is_summary = kind == "money" and left and left.place == "left" and not has_amount_to_the_right(sheet, cell, span)
    above = None if is_summary else label_above(sheet, cell, span, kind)
    is_left_weak = kind == "date" and left and (left.place == "row" or (left.role == "heading" and left.cell.has_digit))
    is_heading_nearer = is_left_weak and above and above.place == "above"
    labels = [label for label in ((above, left) if is_heading_nearer else (left, above)) if label]
    trailing = trailing or (None if labels else _label_after(sheet, cell, span, kind))
    return [*labels, trailing] if trailing else labels


def has_amount_to_the_right(sheet: Sheet, cell: Cell, span: Span) -> bool:
    if cell.amounts and cell.amounts[-1].start > span.start:
        return True
    return any(other.amounts for other in sheet.beside(cell)[1])


def left_label(sheet: Sheet, cell: Cell, kind: Kind, *, has_passed_value: bool = False) -> Label | None:
    for other in sheet.beside(cell)[0]:
        spans = _values(other, kind)
        has_passed_value |= bool(spans)
        if kind not in other.roles:
            other.roles[kind] = _role_of_caption(sheet, other, kind)
        if role := other.roles[kind]:
            return Label(role, "row" if has_passed_value else "left", other)
        if other.has_word and not spans:
            break
    return None


def _role_of_caption(sheet: Sheet, cell: Cell, kind: Kind) -> str | None:
    if spans := _values(cell, kind):
        return role_of(cell.concepts(spans[-1].end), kind) or role_of(cell.concepts(), kind) if cell.has_word else None
    if kind == "date" and cell.text.count(" ") > 4 and not role_of(cell.concepts(-24), kind):
        return None  # an address or a sentence that happens to be level with the date
    if cell.text.count(" ") > _WORDS_OF_A_LABEL:
        # On a form, the first sentence names the value and the rest tells how to work it out.
        caption = _FIRST_SENTENCE.match(cell.text)
        is_short = caption and caption[0].count(" ") < _WORDS_OF_A_SENTENCE
        return role_of(cell.concepts(0, caption.end()), kind) if caption and is_short else None
    role = role_of(cell.concepts(), kind)
    is_second_half = cell.text[0] in "/(" or cell.text in PRINTED_MARKS
    may_be_wrapped = (role or is_second_half) and cell.text.count(" ") < 4
    upper = sheet.above(cell, cell.left, cell.right) if may_be_wrapped else None
    if upper is None or upper.amounts or upper.dates or cell.middle - upper.middle > 1.8 * cell.height:
        return role
    joined = concepts_of(f"{upper.text} {cell.text}", cell.line.confidence < 1)
    is_wrapped = is_second_half or joined != upper.concepts() | cell.concepts()
    is_vague = kind == "date" and role in ("until", "start_date") and role_of(joined, kind) == "due_date"
    return role_of(joined, kind) if is_wrapped or is_vague else role


def label_above(sheet: Sheet, cell: Cell, span: Span, kind: Kind) -> Label | None:
    left, right = cell.left, cell.right
    if cell.text.count(" ") > 2 or len(_values(cell, kind)) > 1:
        left, _, right, _ = cell.line.box_of(span.start, span.end)
    nearest = sheet.above(cell, left - cell.height / 2, right) or _heading_by_position(sheet, cell)
    heading = sheet.column_heading(nearest, left, right) if kind == "money" else nearest
    if heading is None or _values(heading, kind):
        return None
    if _spans_others(sheet, heading, cell, kind):
        role = role_of(concepts_of(_words_over(heading, left, right), heading.line.confidence < 1), kind)
    else:
        role = role_of(_concepts_of_heading(sheet, heading), kind)
    return Label(role, "above" if heading is nearest else "column", heading) if role else None


def _heading_by_position(sheet: Sheet, cell: Cell) -> Cell | None:
    """A value set flush right may miss a heading set flush left. Two rows of as many cells still pair up."""
    left, right = sheet.beside(cell)
    if len(left) < 2 or not (neighbour := sheet.above(left[0], left[0].left, left[0].right)):
        return None
    before, after = sheet.beside(neighbour)
    is_paired = len(before) + 1 == len(left) and len(after) == len(right) + 1
    return after[0] if is_paired and not any(other.has_digit for other in (*before, neighbour, *after)) else None


def _concepts_of_heading(sheet: Sheet, heading: Cell) -> Concepts:
    may_be_wrapped = heading.text.count(" ") < 2 and not heading.has_digit
    upper = sheet.above(heading, heading.left, heading.right) if may_be_wrapped else None
    if upper and _is_upper_half(upper, heading) and not any(other.amounts for other in sheet.beside(upper)[1]):
        return concepts_of(f"{upper.text} {heading.text}", heading.line.confidence < 1)
    return heading.concepts()


def _is_upper_half(upper: Cell, heading: Cell) -> bool:
    """Of a heading that is wrapped: "Amount" over "due"."""
    is_close = heading.middle - upper.middle < 1.4 * heading.height and upper.height < 1.25 * heading.height
    return is_close and not upper.has_digit and upper.text.count(" ") < 2 and not upper.text.endswith(":")


def _spans_others(sheet: Sheet, heading: Cell, cell: Cell, kind: Kind) -> bool:
    """Narrow columns leave several headings in one line."""
    words = heading.text.count(" ") + 1
    if words < 4 or words > _WORDS_OF_A_LABEL:
        return words > _WORDS_OF_A_LABEL
    left, right = sheet.beside(cell)
    return len(_values(cell, kind)) > 1 or any(share_a_column(heading, other) for other in (*left[:1], *right[:1]))


def _words_over(heading: Cell, left: float, right: float) -> str:
    margin = 1.5 * heading.height
    return " ".join(text for text, box in heading.line.words if box[0] < right + margin and box[2] > left - margin)


def _values(cell: Cell, kind: Kind) -> Sequence[Span]:
    return cell.dates if kind == "date" else cell.amounts if kind == "money" else ()


def _start_of_sentence(sheet: Sheet, cell: Cell, before: str, after: str) -> str:
    """The line above, when it is running text that goes on in this one."""
    if before.count(" ") > _WORDS_OF_A_LABEL or ":" in before or not (after or before[:1].islower()):
        return ""
    left = cell.left
    upper = sheet.above(cell, left, left + cell.height)
    if upper is None or cell.middle - upper.middle > 1.8 * cell.height:
        return ""
    is_running = upper.text.count(" ") > _WORDS_OF_A_LABEL and upper.text[-1] not in ".!?"
    return upper.text + " " if is_running else ""


def _inline_label(cell: Cell, before: str, after: str, kind: Kind) -> Label | None:
    if len(before) < 2 and len(after) < 2:
        return None
    words_before = _SENTENCE_END.split(before)[-1].split()[-_WORDS_OF_A_SENTENCE:]
    words_after = [] if after.startswith(". ") else _SENTENCE_END.split(after)[0].split()[:_WORDS_OF_A_LABEL]
    place: Place = "prose" if len(words_before) > _WORDS_OF_A_LABEL else "inline"
    sentence = " ".join(words_before)
    # "Order 4711 Date:" labels a date with its last word alone.
    nearest = _LAST_NUMBER.sub("", sentence + " ") if kind == "date" else sentence
    is_scanned = cell.line.confidence < 1
    role = near_role = role_of(concepts_of(nearest, is_scanned), kind)
    if role in _VAGUE_ROLES and nearest.strip() != sentence:
        role = near_role = role_of(concepts_of(sentence, is_scanned), kind)
    if role in _VAGUE_ROLES and words_after:
        role = role_of(concepts_of(" ".join(words_before + words_after), is_scanned), kind)
    return Label(role, place if near_role else "after", cell) if role else None


def _label_after(sheet: Sheet, cell: Cell, span: Span, kind: Kind) -> Label | None:
    """A caption to the right of a value that stands alone, or under it."""
    right = sheet.beside(cell)[1]
    if span.end - span.start < len(cell.text) - 2:
        return None
    below = sheet.below(cell, cell.left, cell.right)
    if below and any(_values(other, kind) for other in sheet.beside(below)[1][:1]):  # it labels that value
        below = None
    captions: list[tuple[Cell | None, Place]] = [(right[0] if len(right) == 1 else None, "after"), (below, "below")]
    for caption, place in captions:
        if caption and not caption.has_digit and (role := role_of(caption.concepts(), kind)):
            return Label(role, place, caption)
    return None
