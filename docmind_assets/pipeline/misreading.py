"""Whether a difference between two texts is on the papers, or comes from reading them."""

from collections.abc import Sequence
from enum import IntEnum

from rapidfuzz.distance import Levenshtein

from docmind_assets.pipeline.differences import Difference
from docmind_assets.pipeline.printed_text import Token

# A typed file may hold another program's OCR, so these count as alike in any text.
_ALIKE_ANYWHERE = str.maketrans("oil", "011")
_ALIKE_ON_A_SCAN = str.maketrans("oilsz", "01152")
# What one changed character weighs, by OCR's least confidence in either reading. A weight of 1 is real.
_WEIGHTS = ((0.97, 1.0), (0.9, 0.6), (0.7, 0.35), (0.0, 0.25))
_DOUBTFUL_WEIGHT = 0.6
_SURE_OF_EACH_LETTER = 0.995  # a line's confidence is a mean, which one misread letter barely lowers
_SURE_OF_A_WORD, _LEGIBLE = 0.9, 0.8
_SHORTEST_WORD = 3


class Reality(IntEnum):
    NONE = 0  # the same thing, written or spaced in another way
    MISREAD = 1
    FAINT = 2  # one digit for another, where OCR was unsure
    DOUBTFUL = 3
    REAL = 4


def reality_of(difference: Difference, *, is_scanned: bool) -> Reality:
    ours, theirs = map(_spelling, difference)
    if ours.translate(_ALIKE_ANYWHERE) == theirs.translate(_ALIKE_ANYWHERE) or _is_reworded(difference):
        return Reality.NONE
    if not is_scanned:
        return Reality.REAL
    confidence = min(token.confidence for side in difference for token in side)
    ours, theirs = (text.replace("rn", "m").translate(_ALIKE_ON_A_SCAN) for text in (ours, theirs))
    by_words = _by_words(ours, theirs, confidence)
    return by_words if difference.kind == "word" else max(_by_figures(difference, confidence), by_words)


def is_surely_printed(token: Token) -> bool:
    """And no speck that OCR took for a word."""
    return token.confidence >= _WEIGHTS[0][0] and len(token.spelling) >= _SHORTEST_WORD


def _spelling(tokens: Sequence[Token]) -> str:
    return "".join(token.spelling for token in tokens)


def _is_reworded(difference: Difference) -> bool:
    """4/9/2026 is 9 April 2026, and 08:41 is 08:41:07."""
    if len(difference.ours) > 1 or len(difference.theirs) > 1:
        return False
    [one], [other] = difference
    if difference.kind == "time":
        return one.key.startswith(other.key) or other.key.startswith(one.key)
    return difference.kind == "date" and (set(one.days) < set(other.days) or set(other.days) < set(one.days))


def _by_figures(difference: Difference, confidence: float) -> Reality:
    """A digit that is lost, added or taken for a letter is OCR's usual slip, unless OCR was sure of it."""
    ours, theirs = map(_spelling, difference)
    weight = next(weight for least, weight in _WEIGHTS if confidence >= least)
    changed = 0.0
    for edit in Levenshtein.editops(ours, theirs):
        before, after = ours[edit.src_pos : edit.src_pos + 1], theirs[edit.dest_pos : edit.dest_pos + 1]
        if edit.tag == "replace" and (before + after).isdecimal():
            changed += weight
        elif weight == 1 and edit.tag == "replace":
            changed += _DOUBTFUL_WEIGHT * (before.translate(_ALIKE_ON_A_SCAN) != after.translate(_ALIKE_ON_A_SCAN))
        elif weight == 1 and (before if edit.tag == "delete" else after).isdecimal():
            changed += _DOUBTFUL_WEIGHT
    if changed >= _DOUBTFUL_WEIGHT:
        return Reality.REAL if changed >= 1 else Reality.DOUBTFUL
    return Reality.FAINT if changed else Reality.MISREAD


def _by_words(ours: str, theirs: str, confidence: float) -> Reality:
    if ours in theirs or theirs in ours:
        is_longer = ours != theirs and confidence >= _SURE_OF_EACH_LETTER
        return Reality.DOUBTFUL if is_longer else Reality.MISREAD
    is_another = Levenshtein.normalized_distance(ours, theirs) >= 0.5
    if is_another and min(len(ours), len(theirs)) >= _SHORTEST_WORD and confidence >= _LEGIBLE:
        return Reality.REAL if confidence >= _SURE_OF_A_WORD else Reality.DOUBTFUL
    is_sure = confidence >= (_WEIGHTS[0][0] if is_another else _SURE_OF_EACH_LETTER)
    return Reality.DOUBTFUL if is_sure else Reality.MISREAD
