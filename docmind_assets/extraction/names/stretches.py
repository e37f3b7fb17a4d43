"""Where in one line of text a name starts and ends."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from docmind_assets.extraction.names.sheet import is_address, label_of, read_line
from docmind_assets.extraction.names.vocabulary import is_word_of, leading_phrase, words
from docmind_assets.text.names import legal_form_length, name_words, plain_words

LONGEST_NAME = 9  # words
_TOKEN = re.compile(r"\S+")
_MARK = r" ?[·•|∙▪●■®™—] ?| [-–/*] |[,;] ?|[:：] ?"
_BRACKETED_NUMBER = r" ?[<(（\[](?=[^()]{0,18}[\d@]|[^ ]*@)"
_NUMBER = r" (?=\d|[A-Z]{1,3}-?\d{4})|(?<!\d)(?=\d{5})"
_NEW_SENTENCE = r"(?<!\b[A-Z][a-z])\. (?=[A-Z][a-z]+ [a-z])"  # but not after "St." or "Dr."
_SEPARATOR = re.compile("|".join((_MARK, _BRACKETED_NUMBER, _NUMBER, _NEW_SENTENCE)))
CODE_GOES_ON = re.compile(r"-?\d")  # the letters that open "GE20211" are no name
_SMALL_NUMBER = re.compile(r" \d{1,3}$")
_STRONG_SEPARATOR = re.compile(r" [-–—·•|] ")
_WEAK_SEPARATORS = (", ", ",", " ")
TRIMMED = ' ,;:*-–—_=~#"“”<>|·•®™©'
_NOT_IN_A_NAME = re.compile(r"[@%$€£=?#]|www\.|://|\d{5}|\d[.,:/]\d")
# OCR runs a legal form into the word before it, or slips on a letter.
_MISREAD_FORMS = {
    "SDN BHD": re.compile(r"[S5](?:DN[.,\s]*[B8]\w\w|[O0B]N[.,\s]*BHD)\.?$", re.IGNORECASE),
    "GmbH": re.compile(r"G(?:m|rn)b(?:H|II|N)$"),
}
_FORM_THEN_WORD = re.compile(r" (?P<form>Ltd|Limited|plc|LLC|LLP|Inc|GmbH|AG)\.? (?=(?P<next>[A-Za-z]{2,}))")
_COPYRIGHT = re.compile(r"©\s*(?:\d{4}(?:-\d{4})?,?\s*)?")


class Stretch(NamedTuple):
    text: str
    words: list[str]
    start: int
    end: int
    label: str


def has_legal_form(plain: list[str]) -> bool:
    return legal_form_length(plain) > 0


@lru_cache(maxsize=8192)  # labels, letterheads and the owner's address recur throughout an archive
def names_in(line: str, is_scanned: bool) -> list[Stretch]:
    plain = read_line(line)[0]
    if all(word.isdigit() or is_word_of("form", word) for word in plain):
        return []
    return [name for start, label in _starts(line, plain) if (name := name_at(line, start, label, is_scanned))]


def _starts(text: str, plain: list[str]) -> Iterator[tuple[int, str]]:
    """Where in the line a name may start, each with the label that leads to it."""
    kind, count = label_of(plain)
    before, colon, _ = text.partition(":")
    if colon and not before:  # its label is the cell to the left
        yield 1, ""
    elif colon and len(before) < 40:
        yield len(before) + 1, kind if len(plain_words(before)) <= count + 2 and kind else "other_label"
        if "(" in before or not name_words("legal_forms").isdisjoint(plain_words(before)[1:]):
            yield 0, ""
    elif kind and (count > 1 or kind == "bystander_label") and plain[0] not in words("bank_statement"):
        yield after_words(text, count), kind
    else:
        yield 0, ""
    if not name_words("legal_forms").isdisjoint(plain[2:]):  # "Invoice – Norvik Ltd"
        for separator in _STRONG_SEPARATOR.finditer(text):
            if has_legal_form(plain_words(text[separator.end() : name_end(text, separator.end())])):
                yield separator.end(), "separator"
    if not words("issuer_lead_in").isdisjoint(plain):
        for at in range(len(plain)):
            if count := leading_phrase("issuer_lead_in", plain[at : at + 3]):
                yield after_words(text, at + count), "lead_in"
    if sign := _COPYRIGHT.search(text):
        yield sign.end(), "lead_in"


def after_words(text: str, count: int) -> int:
    for token in _TOKEN.finditer(text):
        count -= len(plain_words(token[0]))
        if count <= 0:
            return token.end()
    return len(text)


def name_at(line: str, start: int, label: str, is_scanned: bool) -> Stretch | None:
    line_words = read_line(line)[0]
    start = len(line) - len(line[start:].lstrip(TRIMMED))
    end = name_end(line, start)
    if _SMALL_NUMBER.match(line, end) and not words("business").isdisjoint(line_words):  # "Studio 54"
        end = len(line)
    if label == "lead_in":
        end = _capitalised_end(line, start, end)
    text = _before_small_print(_before_branch(line[start:end])).rstrip(TRIMMED + "!")
    if text.count(" ") > LONGEST_NAME:
        return None
    end = start + len(text)
    if is_scanned:
        text = _with_legal_form_repaired(text)
    plain = line_words if text == line else plain_words(text)
    if CODE_GOES_ON.match(line, end) and len(plain) == 1:
        return None
    if not could_be_name(text, plain) or (start == 0 and _is_street(line, plain, end)):
        return None
    return Stretch(text, plain, start, end, label)


def name_end(line: str, start: int) -> int:
    """At the first separator, unless a legal form or a first name follows it: "Norvik, Inc.", "Brandt, Ida"."""
    for separator in _SEPARATOR.finditer(line, start + 1):
        if separator[0] not in _WEAK_SEPARATORS or line.count(" ", start, separator.start()) > LONGEST_NAME:
            return separator.start()
        following = _SEPARATOR.search(line, separator.end() + 1)
        piece = plain_words(line[separator.end() : following.start() if following else None])
        is_complete = has_legal_form(plain_words(line[start : separator.start()]))
        is_form = bool(piece) and legal_form_length(["", *piece]) == len(piece)
        goes_on = not is_complete and len(piece) < 5 and has_legal_form(piece)
        is_given_name = separator[0] == ", " and len(piece) == 1 and piece[0] in words("given_name")
        if not (is_form or goes_on or (is_given_name and " " not in line[start : separator.start()])):
            return separator.start()
    return len(line)


def _with_legal_form_repaired(text: str) -> str:
    for form, misread in _MISREAD_FORMS.items():
        found = misread.search(text)
        if found and (plain_words(found[0]) != plain_words(form) or text[found.start() - 1].isalpha()):
            return f"{text[: found.start()].rstrip()} {form}".lstrip()
    return text


def _before_branch(text: str) -> str:
    """Of "Norvik Ltd (Leeds)", but not of "Norvik Co. (UK) Ltd"."""
    head, bracket, tail = text.rpartition("(")
    is_branch = bracket and has_legal_form(plain_words(head)) and not has_legal_form(["", *plain_words(tail)])
    return head if is_branch else text


def _before_small_print(text: str) -> str:
    """Of "Norvik Ltd is authorised by" and "Norvik Pty Ltd ABN"."""
    for found in _FORM_THEN_WORD.finditer(text):
        word = found["next"].lower()
        if word in words("contact") or (found["next"].islower() and word not in words("particle")):
            return text[: found.end("form")]
    return text


def _capitalised_end(line: str, start: int, end: int) -> int:
    last = start
    for token in _TOKEN.finditer(line, start, end):
        if not token[0].islower():
            last = token.end()
        elif token[0] not in words("particle"):
            break
    is_full_stop = line[start:last].endswith(".") and not has_legal_form(plain_words(line[start:last]))
    return last - is_full_stop


def could_be_name(text: str, plain: list[str]) -> bool:
    if not 0 < len(plain) <= LONGEST_NAME or _NOT_IN_A_NAME.search(text):
        return False
    if len(plain) > 2 and has_legal_form(plain) and text[0].isupper():
        return True
    titles, forms = name_words("titles"), name_words("legal_forms")
    return any(
        len(word) > 1
        and not word.isdigit()
        and not is_word_of("form", word)
        and word not in titles
        and word not in forms
        for word in plain
    ) and not words("country").issuperset(plain)


def _is_street(line: str, plain: list[str], end: int) -> bool:
    if has_legal_form(plain) or (
        not words("business").isdisjoint(plain)
        and not is_word_of("street", plain[-1])
        and words("street").isdisjoint(plain)
    ):
        return False
    house_number = line[end : end + 2]
    return is_address(line[: end + 2] if house_number[1:].isdigit() else line[:end], plain)
