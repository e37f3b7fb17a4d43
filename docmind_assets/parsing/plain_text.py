"""Plain text, whose columns are kept as they were typed."""

import re
import unicodedata
from collections.abc import Iterator

from docmind_assets.decoding import text_of
from docmind_assets.parsing.limits import check_text_size
from docmind_assets.parsing.outcome import Content
from docmind_assets.parsing.typeset import COLUMNS, Row, Run, paginate, wrap

_RUN = re.compile(r"\S+(?: \S+)*")
_INVISIBLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\xad\u034f\u200b-\u200d\u2060\ud800-\udfff\ufeff]")
_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f]")
_MARKDOWN_HEADING = re.compile(r"#{1,6} +(?=[^\W_]|§)")


def read_text(data: bytes) -> Content:
    return Content(paginate(text_rows(sheet) for sheet in decode(data).split("\f")))


def decode(data: bytes, declared: str | None = None) -> str:
    check_text_size(len(data))
    return text_of(data, declared)


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def text_rows(text: str) -> Iterator[Row]:
    for line in visible(text).splitlines():
        if mark := _MARKDOWN_HEADING.match(line):
            yield [Run(0, " ".join(line[mark.end() :].split()), is_heading=True)]
            continue
        runs = [Run(match.start(), match[0]) for match in _RUN.finditer(line.replace("\t", " \t ").expandtabs())]
        if any(len(run.text) > COLUMNS for run in runs):
            yield from ([Run(0, part)] for part in wrap(" ".join(line.split()), COLUMNS))
        else:
            yield runs
