"""Patterns for the stamps on a copy, and for the labels of what identifies a document."""

import re
import tomllib
from pathlib import Path

_WORDING = tomllib.loads((Path(__file__).parent / "data" / "copies.toml").read_text(encoding="utf-8"))


def _any_of(*kinds: str) -> str:
    return "(?:" + "|".join(entry for kind in kinds for entry in _WORDING[kind]) + ")"


def _phrase(*kinds: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any_of(*kinds)}\b", re.IGNORECASE)


COPY = _phrase("copy")
STAMP = _phrase("incidental", "page", "copy")
PAGE = _phrase("page")
PRINTED = _phrase("printed")
CORRECTED = _phrase("corrected")
TIME_LABEL = _phrase("time")
SCHEDULED = _phrase("scheduled")
# A rendered e-invoice may print its type code: "Handelsrechnung (380) Nr."
NUMBER_LABEL = re.compile(
    rf"\b(?:(?P<invoice>{_any_of('invoice')})|{_any_of('receipt')})"
    rf"(?P<says_number>(?: \(\d{{3}}\))?[ .-]{{0,2}}{_any_of('number')})?(?![^\W\d_])[\s.:#]*",
    re.IGNORECASE,
)
