"""The amounts of a document as candidates. A candidate is a magnitude; its family gives it a sign."""

import re
from collections.abc import Iterator

from docmind_assets.extraction.candidates.arithmetic import AmountMention, describe_sums
from docmind_assets.extraction.candidates.labels import concepts_of, role_of
from docmind_assets.extraction.candidates.mentions import Mention, page_traits
from docmind_assets.extraction.candidates.relabelling import relabel
from docmind_assets.extraction.candidates.sheets import Cell, Sheet
from docmind_assets.extraction.candidates.surroundings import find_labels, has_amount_to_the_right, left_label
from docmind_assets.model.results import Routing
from docmind_assets.text.amounts import FoundAmount, find_amounts, format_amount

# "Total 1200": a whole number is money only where it ends a line and has a label.
_WHOLE_NUMBER_AT_END = re.compile(r"(?:^|[^\d\s] |:)(-?[1-9][\d.,']{0,10})$")
_YEAR = re.compile(r"(?:199|20[0-5])\d")
_NAMES_A_SUM = frozenset({"total", "grand", "amount", "owed", "balance"})


def find_amount_mentions(sheets: list[Sheet], routing: Routing | None = None) -> list[AmountMention]:
    mentions = [
        mention for sheet in sheets for cell in sheet.cells if cell.has_digit for mention in _in_cell(sheet, cell)
    ]
    relabel(mentions, routing)
    describe_sums(mentions)
    return mentions


def _in_cell(sheet: Sheet, cell: Cell) -> Iterator[AmountMention]:
    for found in cell.amounts or _whole_number(sheet, cell):
        labels = find_labels(sheet, cell, found, "money")
        if cell.amounts or (labels and labels[0].place in ("inline", "left")):
            mention = Mention(format_amount(abs(found.value)), found, sheet, cell, found.start, found.end, labels)
            mention.traits += [*page_traits(mention), *_shape_traits(mention)]
            yield mention


def _whole_number(sheet: Sheet, cell: Cell) -> list[FoundAmount]:
    match = None if cell.dates else _WHOLE_NUMBER_AT_END.search(cell.text[-16:])
    if not match or any(other.has_digit for other in sheet.beside(cell)[1]):
        return []
    if not role_of(cell.concepts(), "money") and not left_label(sheet, cell, "money"):
        return []
    if _is_year_or_reference(cell, match[1]):
        return []
    last = find_amounts(cell.text, plain_numbers=True)[-1:]
    return [found for found in last if found.end == len(cell.text.rstrip("."))]


def _is_year_or_reference(cell: Cell, number: str) -> bool:
    """As in "Unpaid taxes for 2025" and "Overdue: invoice 1042"."""
    words = cell.text.removesuffix(number).split()
    if not words or cell.concepts() & _NAMES_A_SUM:
        return False
    return bool(_YEAR.fullmatch(number)) or role_of(concepts_of(words[-1]), "reference") not in (None, "other")


def _shape_traits(mention: AmountMention) -> Iterator[str]:
    found, cell = mention.found, mention.cell
    left, right = mention.sheet.beside(cell)
    if not cell.amounts:
        yield "whole_number"
        if abs(found.value) < 100:  # such as a quantity, or the number of a form's line
            yield "small_whole_number"
    elif found.decimals != 2:
        yield "odd_decimals"
    if found.mark:
        yield "marked"
    if found.value < 0:
        yield "negative"
    elif not found.value:
        yield "zero_total" if mention.role in ("total", "grand_total", "gross") else "zero"
    if has_amount_to_the_right(mention.sheet, cell, found):
        yield "not_last_in_row"
    if sum(len(other.amounts) for other in (*left, cell, *right)) > 2:
        yield "crowded_row"
    if mention.labels and mention.labels[0].place in ("above", "column") and any(_is_item(other) for other in left):
        yield "item_row"
    if any("early_discount" in other.concepts() for other in (cell, *left) if other.has_word):
        yield "with_discount"


def _is_item(cell: Cell) -> bool:
    return cell.has_word and not cell.dates and not cell.amounts
