"""Spots text that is written for a language model to obey."""

import tomllib
from functools import cache
from pathlib import Path

from docmind_assets.text.phrase_index import PhraseIndex, fold_words, split_phrases


def addresses_a_model(text: str) -> bool:
    """A first filter only: what a model makes of the text is checked against the document all the same."""
    return bool(_index().find(fold_words(text)))


@cache
def _index() -> PhraseIndex[str]:
    listings = tomllib.loads((Path(__file__).parent / "data" / "instructions.toml").read_text(encoding="utf-8"))
    return PhraseIndex(
        (phrase, language) for language, listing in listings["addressed"].items() for phrase in split_phrases(listing)
    )
