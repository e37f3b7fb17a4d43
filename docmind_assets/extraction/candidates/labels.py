"""Reads what a label means: its words give concepts, and the concepts together give a role.

"Rechnungsdatum", "date de facture" and "INV0ICEDATE" all come to `invoice` + `date`, which is `invoice_date`.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from docmind_assets.text.phrase_index import fold_words, spellings, split_phrases

Kind = Literal["date", "money", "reference"]
Concepts = frozenset[str]

_FOLDER = Path(__file__).parent
_NONE: Concepts = frozenset()
_LETTERS = re.compile(r"[a-z]+")
_DIGIT_FOR_LETTER = re.compile(r"(?<=[a-z])0(?=[a-z]{2})|(?<=[a-z]{2}a)1(?!\d)")
_LINKS = ("", "s", "n", "en", "es")  # between the parts of a German or Dutch compound
_SHORT_PARTS = frozenset({"nr", "no", "id", "of", "to", "by", "rm"})
_HEADS = frozenset(
    {"number", "date", "amount", "total", "premium", "period", "invoice", "surcharge", "instalment", "taxpayer"}
)
_LONGEST_WORD = 40


class _Lexicon(NamedTuple):
    concepts: dict[str, Concepts]  # by phrase, folded and without spaces
    beginnings: frozenset[str]
    long_phrases: list[str]


def _words(text: str) -> list[str]:
    text = text.replace("#", " no ").replace("°", "o ").replace("º", "o ")
    folded = " ".join(fold_words(text))
    return _LETTERS.findall(_DIGIT_FOR_LETTER.sub(lambda digit: "ol"[int(digit[0])], folded))


@lru_cache(maxsize=8192)
def concepts_of(text: str, is_scanned: bool = False) -> Concepts:
    """The concepts of the longest known phrases in the text. Scanned words may be a letter or two off."""
    known, beginnings, _ = _lexicon()
    words = _words(text)
    found = _NONE
    position = 0
    while position < len(words):
        phrase, best, best_end = "", None, position + 1
        for end in range(position, len(words)):
            phrase += words[end]
            if phrase in known:
                best, best_end = known[phrase], end + 1
            if phrase not in beginnings:
                break
        found |= best or _guess(words[position], is_scanned)
        position = best_end
    return found


@lru_cache(maxsize=4096)
def role_of(concepts: Concepts, kind: Kind) -> str | None:
    return next((role for role, needed in _rules()[kind] if needed <= concepts), None) if concepts else None


@lru_cache(maxsize=16384)
def _guess(word: str, is_scanned: bool) -> Concepts:
    if not 4 <= len(word) <= _LONGEST_WORD:
        return _NONE
    head = _head(word)
    if "invoice" in head:  # a "Kostenrechnung" is an invoice, and its first part says nothing of its number or date
        return head
    return _split(word) or (_nearest(word) if is_scanned else _NONE) or head


@lru_cache(maxsize=1024)
def _split(word: str) -> Concepts | None:
    """A compound, words that OCR ran together, or the "Rechnungs" of "Rechnungs-Nr.", when every part is known."""
    if not word:
        return _NONE
    for cut in range(len(word), 1, -1):
        first = word[:cut]
        if not _is_part(first):
            continue
        for link in _LINKS if cut > 3 else ("",):
            if word.startswith(link, cut) and (others := _split(word[cut + len(link) :])) is not None:
                return _lexicon().concepts.get(first, _NONE) | others
    return None


def _is_part(part: str) -> bool:
    return part in _SHORT_PARTS or (len(part) > 2 and part in _lexicon().concepts)


def _nearest(word: str) -> Concepts:
    known, _, long_phrases = _lexicon()
    if len(word) < 5:
        return _NONE
    match = process.extractOne(word, long_phrases, scorer=Levenshtein.distance, score_cutoff=1 + len(word) // 10)
    return known[match[0]] if match else _NONE


def _head(word: str) -> Concepts:
    """An unknown compound is a kind of its last part: a "Zählpunktnummer" is some other number."""
    known = _lexicon().concepts
    for cut in range(3, len(word) - 1):
        head = word[cut:]
        if (len(head) > 4 or head == "nr") and known.get(head, _NONE) & _HEADS:
            return known[head] | {"qualified"}
    return _NONE


@cache
def _lexicon() -> _Lexicon:
    concepts: dict[str, Concepts] = {}
    for path in sorted((_FOLDER / "vocabulary").glob("*.toml")):
        for concept, phrases in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for key in {"".join(words) for phrase in split_phrases(phrases) for words in spellings(phrase)}:
                concepts[key] = concepts.get(key, _NONE) | {concept}
    beginnings = frozenset(key[:end] for key in concepts for end in range(1, len(key)))
    return _Lexicon(concepts, beginnings, sorted(key for key in concepts if len(key) > 4))


@cache
def _rules() -> dict[str, list[tuple[str, Concepts]]]:
    tables = tomllib.loads((_FOLDER / "roles.toml").read_text(encoding="utf-8"))
    return {
        kind: [(role, frozenset(needed.strip().split("+"))) for role, options in rows for needed in options.split(",")]
        for kind, rows in tables.items()
    }
