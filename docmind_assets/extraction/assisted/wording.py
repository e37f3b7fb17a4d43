"""Checks a model's free text, such as a title, against the document."""

import re

from docmind_assets.text.amounts import find_amounts
from docmind_assets.text.dates import find_dates
from docmind_assets.text.phrase_index import fold_words

_DIGITS = re.compile(r"\d+")
_ADDRESS = re.compile(r"(?:https?://|www\.)[\w./-]*\w|@[\w.-]*\w")


def checked_wording(text: str | None, source: str) -> str | None:
    """`text` on one line, or None if it is empty or states a figure or an address that `source` lacks."""
    text = " ".join("".join(filter(str.isprintable, word)) for word in (text or "").split())
    if not any(map(str.isalpha, text)) or any(address not in source for address in _ADDRESS.findall(text)):
        return None
    dates = {str(found.read(order)) for found in find_dates(source) for order in ("dmy", "mdy")}
    amounts = {abs(found.value) for found in find_amounts(source, plain_numbers=True)}
    rest = text
    for day in find_dates(text):
        if str(day.value) not in dates and str(day.month_first) not in dates:
            return None
        rest = rest.replace(text[day.start : day.end], " ")
    if any(abs(found.value) not in amounts for found in find_amounts(rest)):
        return None
    numbers = _numbers(" ".join([source, *dates, *(f"{amount:.2f} {amount:,.2f}" for amount in amounts)]))
    return text if _numbers(rest) <= numbers else None


def is_quoted_from(phrase: str, source: str) -> bool:
    words = fold_words(phrase)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(fold_words(source))} "


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in _DIGITS.findall(text)}
