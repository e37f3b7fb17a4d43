"""Whether two documents are copies, or versions, of each other."""

import re
import zlib
from typing import Any

from docmind_assets.archive.comparisons import Comparable, Duplicate
from docmind_assets.archive.projections import plain_reference
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.registry import BILL_TYPES
from docmind_assets.text.names import compare_names, name_key

SKETCH_SIZE = 32
CLOCK_TIME = re.compile(r"(?<![\d:])([012]?\d:[0-5]\d)(?!\d)")
# Shares of words in common.
RELATED, SIMILAR, NEARLY_SAME = 0.4, 0.7, 0.9
# Other types print an account's number, the same on each month's document.
NUMBERED_SINGLY = {"invoice", "contract"}
# In days. Further apart, the number is a standing one, and the document is next month's.
LONGEST_REDATING = 20


def text_signals(parsed: ParsedDocument) -> dict[str, Any]:
    """The sketch is of the set of words, because a second rendering or scan changes their order."""
    text = " ".join([line.text for page in parsed.pages for line in page.lines])
    words = text.lower().encode().split()
    clock_time = CLOCK_TIME.search(text, 0, 5000)
    return {
        "clock_time": clock_time[1].zfill(5) if clock_time else None,
        "text_digest": zlib.crc32(b" ".join(words)) if words else None,
        "text_sketch": sorted(map(zlib.crc32, set(words)))[:SKETCH_SIZE],
    }


def text_similarity(a: Comparable, b: Comparable) -> float:
    """Estimates the share of words in common from the least hashes of each."""
    least = sorted({*a.text_sketch, *b.text_sketch})[:SKETCH_SIZE]
    return len(set(least).intersection(a.text_sketch, b.text_sketch)) / len(least) if least else 0


def _conflict(a: object, b: object) -> bool:
    return a is not None and b is not None and a != b


def _are_other_names(a: str | None, b: str | None) -> bool:
    return bool(a and b and compare_names(name_key(a), name_key(b)) == "different")


def _are_apart(a: Comparable, b: Comparable) -> bool:
    is_same_kind = a.document_type == b.document_type or {a.document_type, b.document_type} == set(BILL_TYPES)
    return (
        not is_same_kind
        or (a.document_type == b.document_type and a.subtype != b.subtype)
        or have_other_numbers(a, b)
        or (a.document_type == "receipt" and _conflict(a.clock_time, b.clock_time))
    )


def as_duplicate(copy: Comparable, original: Comparable) -> Duplicate | None:
    if copy.text_digest and (copy.text_digest, copy.text_sketch) == (original.text_digest, original.text_sketch):
        return Duplicate(original.id, is_certain=True)
    if (
        _are_apart(copy, original)
        or _conflict(copy.issue_date, original.issue_date)
        or _conflict(copy.currency, original.currency)
        or _are_other_names(copy.holder_name, original.holder_name)
    ):
        return None
    similarity = text_similarity(copy, original)
    is_same_sender = copy.correspondent_name is not None and copy.correspondent_name == original.correspondent_name
    has_same_values = copy.amount is not None and (copy.amount, copy.issue_date) == (
        original.amount,
        original.issue_date,
    )
    if copy.reference_number and original.reference_number and copy.amount is not None:
        is_match = is_same_sender or similarity >= SIMILAR
        return Duplicate(original.id, is_certain=has_same_values and is_same_sender) if is_match else None
    is_same_minute = bool(copy.clock_time and copy.clock_time == original.clock_time)
    if _are_other_names(copy.correspondent_name, original.correspondent_name) and not is_same_minute:
        return None
    if has_same_values and similarity >= (RELATED if is_same_sender else SIMILAR):
        return Duplicate(original.id, is_certain=is_same_sender and is_same_minute)
    if similarity >= NEARLY_SAME and copy.parties == original.parties:
        return Duplicate(original.id, is_certain=False)
    return None


def is_new_version(old: Comparable, new: Comparable) -> bool:
    """For two documents that one path held in turn. A scanner may reuse a name for something else altogether."""
    if _are_apart(old, new) or _are_other_names(old.correspondent_name, new.correspondent_name):
        return False
    similarity = text_similarity(old, new)
    days_apart = abs((new.issue_date - old.issue_date).days) if old.issue_date and new.issue_date else 0
    if old.document_type == "receipt" and _conflict(old.amount, new.amount):
        return not days_apart and similarity >= NEARLY_SAME
    if old.reference_number and new.reference_number:
        return days_apart <= (LONGEST_REDATING if old.document_type in NUMBERED_SINGLY else 0)
    if _are_other_names(old.holder_name, new.holder_name):
        return False
    if days_apart:
        return old.amount is None and similarity >= NEARLY_SAME
    return similarity >= (RELATED if old.issue_date and not _conflict(old.amount, new.amount) else SIMILAR)


def have_other_numbers(a: Comparable, b: Comparable) -> bool:
    return _conflict(plain_reference(a.reference_number), plain_reference(b.reference_number))
