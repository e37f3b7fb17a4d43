"""Text as the judge's rules read it: words with their places, and the vocabulary that gives them a meaning."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from docmind_assets.text.phrase_index import split_phrases
from resources.search_index import stems

Meaning = TypeVar("Meaning")

LANGUAGES: list[dict[str, Any]] = list(
    tomllib.loads((Path(__file__).parent / "vocabulary.toml").read_text(encoding="utf-8")).values()
)

_WORD = re.compile(r"\d++(?:[.,'’]\d++)*+|[^\W\d_]++|[%€£$¥₹]")
_STEM_LENGTH = 7  # joins what a stemmer keeps apart: indemnify, indemnification


class Word(NamedTuple):
    text: str  # in lower case
    start: int
    end: int
    is_capitalised: bool


def split_words(text: str) -> list[Word]:
    return [Word(found[0].lower(), *found.span(), found[0][0].isupper()) for found in _WORD.finditer(text)]


class Phrase(NamedTuple, Generic[Meaning]):
    meaning: Meaning
    first: int  # places in the list of words
    after: int


class Phrases(Generic[Meaning]):
    """Phrases with a meaning each. Where several start at one word, the longest counts."""

    def __init__(self, listings: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings = {
            tuple(word.text for word in split_words(phrase)): meaning
            for listing, meaning in listings
            for phrase in split_phrases(listing)
        }
        self._longest = max(map(len, self._meanings))

    def at(self, words: Sequence[Word], first: int) -> Phrase[Meaning] | None:
        ahead = tuple(word.text for word in words[first : first + self._longest])
        for length in range(len(ahead), 0, -1):
            if ahead[:length] in self._meanings:
                return Phrase(self._meanings[ahead[:length]], first, first + length)
        return None

    def find(self, words: Sequence[Word]) -> Iterator[Phrase[Meaning]]:
        place = 0
        while place < len(words):
            phrase = self.at(words, place)
            place = phrase.after if phrase else place + 1
            if phrase:
                yield phrase


def listed(kind: str) -> frozenset[str]:
    return frozenset(phrase for language in LANGUAGES for phrase in split_phrases(language[kind]))


def two_sided(kind: str) -> Phrases[tuple[str, int]]:
    """Phrases that come in opposed pairs. Each means its pair, and side 0 or 1 of it."""
    pairs = (pair for language in LANGUAGES for pair in language[kind])
    return Phrases((listing, (pair[0], side)) for pair in pairs for side, listing in enumerate(pair))


def table(kind: str) -> list[tuple[str, Any]]:
    return [entry for language in LANGUAGES for entry in language[kind].items()]


FUNCTION_WORDS = listed("function_words")
_IRREGULAR_FORMS: dict[str, str] = dict(table("irregular_forms"))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return "".join(stems(_IRREGULAR_FORMS.get(word, word)))[:_STEM_LENGTH]


def is_content(word: Word) -> bool:
    return word.text.isalpha() and word.text not in FUNCTION_WORDS


def content_stems(text: str) -> set[str]:
    return {stem(word.text) for word in split_words(text) if is_content(word)}
