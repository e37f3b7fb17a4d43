"""Finds which of many phrases a text holds, whatever their case, accents and punctuation."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

Label = TypeVar("Label")

_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
_ONLY_LETTERS_AND_DIGITS = bytes(code if code < 128 and chr(code).isalnum() else ord(" ") for code in range(256))
_UMLAUTS_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SHORTEST_RUN_TOGETHER = 6
_STEM_KEY = 4


def fold_words(text: str) -> list[str]:
    """The runs of Latin letters and digits, in lower case and without accents."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return text.casefold().encode("ascii", "replace").translate(_ONLY_LETTERS_AND_DIGITS).decode().split()


def split_phrases(listing: str) -> list[str]:
    """The phrases of a vocabulary file's entry, which commas separate."""
    return [phrase for part in listing.split(",") if (phrase := " ".join(part.split()))]


def spellings(phrase: str) -> set[tuple[str, ...]]:
    """A phrase's words, also with umlauts spelled out, and run together as OCR may read them."""
    spaced = {tuple(fold_words(form)) for form in (phrase, phrase.translate(_UMLAUTS_SPELLED_OUT))}
    return spaced | {("".join(words),) for words in spaced if sum(map(len, words)) >= _SHORTEST_RUN_TOGETHER}


class Hit(NamedTuple, Generic[Label]):
    phrase: str
    label: Label


class PhraseIndex(Generic[Label]):
    """`strom*` finds the words that start so and `*steuer` those that end so, as compounds need."""

    def __init__(self, entries: Iterable[tuple[str, Label]]) -> None:
        self._words: dict[str, list[Hit[Label]]] = defaultdict(list)
        self._phrases: dict[tuple[str, ...], list[tuple[str, Hit[Label]]]] = defaultdict(list)
        self._starts: dict[str, list[tuple[str, Hit[Label]]]] = defaultdict(list)
        self._ends: dict[str, list[tuple[str, Hit[Label]]]] = defaultdict(list)
        for phrase, label in entries:
            hit = Hit(phrase.strip("*"), label)
            for words in spellings(phrase):
                if len(words) > 1:
                    self._phrases[words[:2]].append((f" {' '.join(words)} ", hit))
                elif phrase.endswith("*"):
                    self._starts[words[0][:_STEM_KEY]].append((words[0], hit))
                elif phrase.startswith("*"):
                    self._ends[words[0][-_STEM_KEY:]].append((words[0], hit))
                else:
                    self._words[words[0]].append(hit)

    def find(self, words: Sequence[str]) -> set[Hit[Label]]:
        """The phrases that occur in `words`, which come from `fold_words`."""
        distinct = set(words)
        hits = {hit for word in distinct if word in self._words for hit in self._words[word]}
        for word in distinct:
            if (start := word[:_STEM_KEY]) in self._starts:
                hits.update(hit for stem, hit in self._starts[start] if word.startswith(stem))
            if (end := word[-_STEM_KEY:]) in self._ends:
                hits.update(hit for stem, hit in self._ends[end] if word.endswith(stem))
        text = f" {' '.join(words)} "
        for pair in self._phrases.keys() & pairwise(words):
            hits.update(hit for phrase, hit in self._phrases[pair] if phrase in text)
        return hits
