"""The dates of a document as candidates."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from docmind_assets.extraction.candidates.labels import concepts_of
from docmind_assets.extraction.candidates.mentions import Label, Mention, page_traits
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.extraction.candidates.slips import find_dates_run_together
from docmind_assets.extraction.candidates.surroundings import find_labels
from docmind_assets.model.values import DayOrder
from docmind_assets.text.dates import FoundDate

DateMention = Mention[FoundDate]

_TIME = re.compile(r"\d[:h]\d\d")
_TOWN = re.compile(r"(?:[^\W\d][\w.()/-]* ){0,3}[^\W\d][\w.()/-]*,? ?(?:den|am|le|a|il|lì|op)? ?")
_RANGE_LINK = re.compile(
    r"(?:\W+(?:at )?\d\d?(?::\d\d)? ?(?:[ap]\.?m\.?|Uhr)?)?"
    r"\W*?(?:[-–—~]|to|through|thru|until|bis|bis zum|au|tot|t/m|al?|and|und)\W*",
    re.IGNORECASE,
)
_SHORT_RANGE_START = re.compile(r"\b\d\d?(?:[./]?|\.? \w{3,9}) ?(?:[-–—]|to|through|thru|bis|au) ?$", re.I)
_CODE_CHARACTER = re.compile(r"[\w/-]\Z")
_SENTENCE_GOES_ON = re.compile(r",? [a-zäöü]{2,} [^\W\d]+ [^\W\d]")
_LEAD_IN = re.compile(r"(?:\w+(?:day|tag),(?: den)?|le|den|il) ", re.IGNORECASE)
_MANY = 6


def find_date_mentions(sheets: list[Sheet]) -> list[DateMention]:
    """Their values and traits follow once the day order is known: see `describe_dates`."""
    cells = [(sheet, cell) for sheet in sheets for cell in sheet.cells if cell.has_digit]
    mentions = [mention for sheet, cell in cells if cell.dates for mention in _in_cell(sheet, cell, cell.dates)]
    if not mentions:
        mentions = [one for sheet, cell in cells for one in _in_cell(sheet, cell, find_dates_run_together(cell.text))]
        for mention in mentions:
            mention.traits.append("run_together")
    return mentions


def describe_dates(mentions: list[DateMention], order: DayOrder | None) -> None:
    for mention in mentions:
        mention.value = mention.found.read(order).isoformat()
    counts = Counter(mention.value for mention in mentions)
    years = sorted(int(mention.value[:4]) for mention in mentions if mention.role != "other")
    latest = max(counts, default=None)
    last_due = max((mention.value for mention in mentions if mention.role == "due_date"), default=None)
    for position, mention in enumerate(mentions):
        checks = {
            "first": position == 0,
            "latest": mention.value == latest,
            "only": len(counts) == 1,
            "repeated": counts[mention.value] > 1,
            "one_of_many": len(counts) > _MANY,
            "odd_year": bool(years) and abs(int(mention.value[:4]) - years[len(years) // 2]) > 2,
            "last_due": mention.value == last_due and mention.role == "due_date",
        }
        mention.traits += [trait for trait, holds in checks.items() if holds]


def _in_cell(sheet: Sheet, cell: Cell, dates: list[FoundDate]) -> list[DateMention]:
    mentions = [
        Mention("", found, sheet, cell, found.start, found.end, find_labels(sheet, cell, found, "date"))
        for found in dates
    ]
    for first, second in pairwise(mentions):
        if _RANGE_LINK.fullmatch(cell.text, first.end, second.start):
            _mark_period_end(second, first.role)
            first.labels = [Label("period", "inline", cell)]
    if mentions and _SHORT_RANGE_START.search(cell.text[: mentions[0].start][-24:]):
        _mark_period_end(mentions[0], mentions[0].role)
    if mentions and _opens_with_dated(mentions[0]):
        mentions[0].labels[0] = mentions[0].labels[0]._replace(role="date")
    for mention in mentions:
        mention.traits += [*page_traits(mention), *_shape_traits(mention)]
    return mentions


def _opens_with_dated(mention: DateMention) -> bool:
    """After a noun, "dated" cites another paper; on a line of its own it is this one's date."""
    if mention.role != "dated" or mention.end < len(mention.cell.text) - 1:
        return False
    words = _label_words(mention)
    return len(words) == 1 and words[0][0].isupper()


def _label_words(mention: DateMention) -> list[str]:
    label = mention.labels[0].cell
    return (label.text[: mention.start] if label is mention.cell else label.text).split()


def _mark_period_end(mention: DateMention, role_of_period: str | None) -> None:
    mention.labels = [Label("other" if role_of_period == "other" else "period_end", "inline", mention.cell)]


def _shape_traits(mention: DateMention) -> Iterator[str]:
    text = mention.cell.text
    before, after = text[: mention.start], text[mention.end :]
    left, right = mention.sheet.beside(mention.cell)
    if len(after) < 2 and (len(before) < 2 or _LEAD_IN.fullmatch(before)):
        yield "beside_label" if mention.labels and mention.labels[0].place == "left" else "alone"
    elif len(after) < 2 and "," in before and len(before) < 50 and _TOWN.fullmatch(before):
        yield "after_town"
    elif text.count(" ") > 9 or _SENTENCE_GOES_ON.match(after):
        yield "in_sentence"
    is_captioned = left and not before and mention.role in (None, "heading") and _is_caption(left[0], mention)
    if is_captioned or _is_date_of_something(mention):
        yield "unknown_label"
    if _TIME.search(text) or any(_TIME.search(other.text) for other in (*left[:1], *right[:1])):
        yield "with_time"
    if mention.role != "period_end" and any(other.amounts for other in (mention.cell, *right)):
        yield "with_amount"
    if mention.labels and mention.labels[0].place == "above" and _has_date_below(mention):
        yield "in_column"
    if _CODE_CHARACTER.search(before[-1:]) or after[:1] in ("/", "-") or after[:1].isalpha():
        yield "in_code"
    if any("early_discount" in other.concepts() for other in left) or "early_discount" in _clause_after(mention):
        yield "with_discount"


def _is_date_of_something(mention: DateMention) -> bool:
    """Its label has a word that the vocabulary lacks: "Inspection date", "Datum der Reparatur"."""
    if mention.role != "date" or mention.cell.line.confidence < 1:
        return False
    words = _label_words(mention)
    return len(words) < 4 and any(
        len(word) > 3 and word.rstrip(":").isalpha() and not concepts_of(word) for word in words
    )


def _is_caption(cell: Cell, mention: DateMention) -> bool:
    is_near = mention.cell.left - cell.right < mention.sheet.page.width / 5
    return is_near and cell.has_word and not cell.has_digit and cell.text.count(" ") < 3 and not cell.roles.get("date")


def _has_date_below(mention: DateMention) -> bool:
    left, _, right, _ = mention.cell.line.box_of(mention.start, mention.end)
    below = mention.sheet.below(mention.cell, left, right)
    return below is not None and any(found.start == 0 for found in below.dates)


def _clause_after(mention: DateMention) -> frozenset[str]:
    end = mention.cell.text.find(", ", mention.end)
    return mention.cell.concepts(mention.end, end if end >= 0 else None)
