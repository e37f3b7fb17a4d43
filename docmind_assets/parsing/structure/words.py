"""The words of `words.toml`, for all languages together."""

import re
import tomllib
from pathlib import Path

_LANGUAGES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def words_for(kind: str) -> frozenset[str]:
    return frozenset(word for language in _LANGUAGES.values() for word in language[kind])


def pattern_for(kind: str) -> str:
    return f"(?i:{'|'.join(re.escape(word) for word in sorted(words_for(kind), reverse=True))})"
