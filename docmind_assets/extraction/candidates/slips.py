"""Undoes the slips that OCR makes in figures. A repaired line keeps its length, so spans still fit the page."""

import re

from docmind_assets.text.dates import FoundDate, find_dates

_DIGITS_FOR_LETTERS = str.maketrans("OoIl", "0011")
_REPAIRS = [
    (re.compile(r"(?<![\d.,])(\d+)([.,]) (\d\d)(?![\d.,:/%])$"), r" \1\2\3"),  # 170. 00
    (re.compile(r"(?<![\d.,])(\d+) ([.,]\d\d)(?![\d.,:/%])"), r" \1\2"),  # 170 .00
    (re.compile(r"^([^\w\s]?|[A-Z]{2,3} ?)(\d{1,4}) (\d\d)$"), r"\1\2.\3"),  # 13 15
    (re.compile(r"(?<![\d.,])(\d{1,3})\.(\d{3}\.\d\d)(?![\d.])"), r"\1,\2"),  # 1.234.56
    (re.compile(r"(?<![\d.,])(\d{1,3}),(\d{3},\d\d)(?![\d,])"), r"\1.\2"),  # 1,234,56
    (re.compile(r"(?<!\d)(\d\d)[:.,' ](\d\d)/(20\d\d)"), r"\1/\2/\3"),  # 27:03/2025
    (re.compile(r"(?<!\d)(\d\d)/(\d\d)[:.,'17](20\d\d)"), r"\1/\2/\3"),
    (re.compile(r"(?<![\d.,])(\d\d)[.,](\d\d)[.,](20\d\d)"), r"\1.\2.\3"),  # 27,03.2025
]
_LETTER_AMONG_DIGITS = re.compile(
    r"(?<=[\d.,/])[OoIl](?=[\d.,/]\d|\d)|(?<=\d[.,]\d)[Oo]|(?<![^\W_])[OIl](?=\d[./]\d\d)"
)
_RUN_TOGETHER = re.compile(r"(?<![\w-])(?:(\d\d)/?(\d\d)/?(20[0-4]\d)|(20[0-4]\d)(\d\d)(\d\d))(?![\w-])")


def repair_figures(text: str) -> str:
    text = _LETTER_AMONG_DIGITS.sub(lambda letter: letter[0].translate(_DIGITS_FOR_LETTERS), text)
    for pattern, repaired in _REPAIRS:
        text = pattern.sub(repaired, text)
    return text


def find_dates_run_together(text: str) -> list[FoundDate]:
    """Such as 27032025 and 20250327. Any number may look like this, so they are a last resort."""
    return [
        found._replace(start=match.start(), end=match.end(), proves=None)
        for match in _RUN_TOGETHER.finditer(text)
        for found in find_dates("/".join(filter(None, match.groups())))
    ]
