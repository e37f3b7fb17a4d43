"""A document's text as it is compared with another's: its words and figures, without the stamps of a copy."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from docmind_assets.archive.projections import plain_reference
from docmind_assets.model.pages import Line, ParsedDocument
from docmind_assets.text.amounts import find_amounts
from docmind_assets.text.copy_wording import COPY, CORRECTED, NUMBER_LABEL, PAGE, PRINTED, SCHEDULED, STAMP, TIME_LABEL
from docmind_assets.text.dates import find_dates

Kind = Literal["word", "number", "date", "time", "amount"]

CLOCK_TIME = re.compile(r"(?<![\d:])([012]?\d:[0-5]\d)(:[0-5]\d)?(?!\d)")
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"(?:[A-Z]{1,4} )?[\w/.-]*\d[\w/.-]*")
_PERIOD = re.compile(r"(?:Q?\d\d?[./-])?20[0-3]\d(?:[/-](?:20)?\d\d)?")
_HEADER_ROWS = 6
_ADDRESS = re.compile(r"<[^\s<>@]+@[^\s<>]+>")  # as a mail's header has, and the same paper as a file lacks
_STAMP_REACH = 5  # tokens from "printed" to its date or time


class Token(NamedTuple):
    key: str  # the same however a date, time or amount is written
    spelling: str  # letters and digits only, in lower case and without accents
    kind: Kind
    row: int
    cell: int
    confidence: float
    days: tuple[date, ...] = ()  # the readings of a date


@dataclass
class PrintedText:
    tokens: list[Token] = field(default_factory=list)
    print_marks: list[Token] = field(default_factory=list)  # the dates and times at which it was printed or mailed
    is_scanned: bool = False
    is_mail: bool = False
    says_copy: bool = False
    says_corrected: bool = False
    first_page: int | None = None  # as printed
    invoice_numbers: set[str] = field(default_factory=set)
    receipt_numbers: set[str] = field(default_factory=set)
    moments: set[str] = field(default_factory=set)  # the times beside a date or labelled as the time, to the minute


def printed_text(parsed: ParsedDocument) -> PrintedText:
    whole = parsed.text
    text = PrintedText(
        is_scanned=any(page.source != "text" for page in parsed.pages),
        is_mail=parsed.mail is not None,
        says_copy=bool(COPY.search(whole)),
        says_corrected=bool(CORRECTED.search(whole)),
        first_page=int(mark[1]) if parsed.pages and (mark := PAGE.search(parsed.pages[0].text)) else None,
    )
    rows = [row for page in parsed.pages for row in page.rows]
    header_rows = _HEADER_ROWS if parsed.mail else 0
    tokens = [
        [token for cell, line in enumerate(row) for token in _tokens(line, number, cell, number < header_rows)]
        for number, row in enumerate(rows)
    ]
    unstamped = [_without_print_date(row, its_tokens) for row, its_tokens in zip(rows, tokens, strict=True)]
    if parsed.mail:
        header = next((place for place, row in enumerate(tokens[:_HEADER_ROWS]) if row and row[0].key == "date"), None)
        unstamped = [[] if place == header else row for place, row in enumerate(unstamped)]
    # Where the day of printing is the only date, it is the day of the purchase.
    is_dated = any(token.kind == "date" for row in unstamped for token in row)
    for row, below, every, kept in zip(rows, [*rows[1:], []], tokens, unstamped if is_dated else tokens, strict=False):
        text.tokens += kept
        text.print_marks += [token for token in every if token.kind in ("date", "time") and token not in kept]
        text.moments.update(_moments(kept))
        for is_invoice, number in _own_numbers(row, below):
            (text.invoice_numbers if is_invoice else text.receipt_numbers).add(number)
    if parsed.embedded_invoice and (exact := parsed.embedded_invoice.fields.get("reference_number")):
        text.invoice_numbers.add(plain_reference(exact.value) or "")
    return text


def spelling_of(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _tokens(line: Line, row: int, cell: int, is_header: bool) -> list[Token]:
    text = _ADDRESS.sub(" ", line.text) if is_header else line.text
    rest, found = STAMP.sub(lambda stamp: stamp[0] if PRINTED.fullmatch(stamp[0]) else " ", text), {}

    def take(start: int, end: int, kind: Kind, key: str, days: tuple[date, ...] = ()) -> str:
        printed = rest[start:end] if kind != "amount" else re.sub(r"\D", "", rest[start:end])
        confidence = line.confidence if kind == "word" else min(line.confidence, line.digit_confidence)
        found[start] = Token(key, spelling_of(printed), kind, row, cell, confidence, days)
        return rest[:start] + "|" * (end - start) + rest[end:]

    for day in find_dates(rest):
        days = tuple(sorted({day.value, day.month_first or day.value}))
        rest = take(day.start, day.end, "date", day.value.isoformat(), days)
    for time in list(CLOCK_TIME.finditer(rest)):
        rest = take(*time.span(), "time", time[1].zfill(5) + (time[2] or ""))
    for amount in find_amounts(rest):
        rest = take(amount.start, amount.end, "amount", f"{abs(amount.value):.2f}")
    for word in _WORD.finditer(rest):
        take(*word.span(), "word" if word[0].isalpha() else "number", spelling_of(word[0]))
    return [found[start] for start in sorted(found)]


def _without_print_date(row: list[Line], tokens: list[Token]) -> list[Token]:
    stamp = PRINTED.search(" ".join(line.text for line in row))
    if not stamp:
        return tokens
    first_word = spelling_of(_WORD.findall(stamp[0])[0])
    start = next((place for place, token in enumerate(tokens) if token.spelling == first_word), len(tokens))
    reach = range(start, min(start + _STAMP_REACH + 1, len(tokens)))
    end = max((place + 1 for place in reach if tokens[place].kind in ("date", "time")), default=start)
    return tokens[:start] + tokens[end:]


def _moments(row: list[Token]) -> Iterator[str]:
    for place, token in enumerate(row):
        if token.kind == "time" and not any(SCHEDULED.fullmatch(one.spelling) for one in row[:place]):
            before, after = row[max(place - 1, 0)], row[min(place + 1, len(row) - 1)]
            if "date" in (before.kind, after.kind) or TIME_LABEL.fullmatch(before.spelling):
                yield token.key[: len("00:00")]


def _own_numbers(row: list[Line], below: list[Line]) -> Iterator[tuple[bool, str]]:
    """Each with whether it is an invoice's. A number follows its label, or stands under it."""
    for place, line in enumerate(row):
        for label in NUMBER_LABEL.finditer(line.text):
            values = [line.text[label.end() :]]
            if label["says_number"] and not values[0]:
                under = [one for one in below if one.box[0] < line.box[2] and line.box[0] < one.box[2]]
                values = [one.text.lstrip(":# ") for one in (*row[place + 1 : place + 2], *under[:1])]
            elif not label["says_number"] and not _is_numbered_heading(label["invoice"] or "", values[0]):
                continue
            if number := next(filter(None, map(_leading_number, values)), None):
                yield bool(label["invoice"]), number


def _is_numbered_heading(title: str, rest: str) -> bool:
    """As "Invoice 2041" is, unlike "Re: 12 Mill Lane", "Abrechnung 03/2026" and "Rechnung Kd-Nr.17"."""
    first_word = rest.partition(" ")[0]
    return len(title) >= len("invoice") and first_word == first_word.upper() and not _PERIOD.fullmatch(first_word)


def _leading_number(text: str) -> str | None:
    number = _NUMBER.match(text)
    values = [(day.start, day.end) for day in find_dates(text)] + [(one.start, one.end) for one in find_amounts(text)]
    if not number or any(start == 0 and end >= number.end() - 1 for start, end in values):
        return None
    return plain_reference(number[0])
