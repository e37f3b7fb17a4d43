"""What routing observes in a document: its titles, its telling phrases and its shape."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from docmind_assets.extraction.routing.cues import load_cues
from docmind_assets.extraction.routing.titles import Title, find_titles, first_page
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.text.phrase_index import fold_words

# The opening says what a document is; later pages hold terms and notices that mention everything.
_MOST_CHARACTERS = 6000
_MAIL_HEADERS = ("From:", "To:", "Cc:", "Date:", "Subject:")
_PROSE_LINE_WORDS = 9
_CENTS = re.compile(r"[.,](?<=\d.)\d\d(?![\d.,/-]\d|\d)")
_WHOLE_SUM = re.compile(r"(?:[$£€]|USD|EUR|GBP|CHF) ?\d|\d ?(?:€|Euro|EUR|USD|GBP|CHF)(?!\w)")
_TIME_OF_DAY = re.compile(r":(?<=\d:)[0-5]\d")


@dataclass(frozen=True)
class Observations:
    words: list[str]
    titles: list[Title]
    phrases: dict[str, list[str]]  # by the label of their cue list
    amount_count: int
    features: dict[str, float]

    def has_sign(self, name: str) -> bool:
        return f"sign.{name}" in self.phrases


def opening_lines(parsed: ParsedDocument) -> list[str]:
    """A mail's subject and the first lines."""
    lines = [parsed.mail.subject] if parsed.mail and parsed.mail.subject else []
    room = _MOST_CHARACTERS
    for line in islice(chain.from_iterable(page.lines for page in parsed.pages), _header_line_count(parsed), None):
        lines.append(line.text[:room])
        room -= len(line.text)
        if room <= 0:
            break
    return lines


def _header_line_count(parsed: ParsedDocument) -> int:
    """A mail's page opens with its headers, which are in English and bear a time whatever the mail is."""
    if not parsed.mail or not parsed.pages:
        return 0
    return sum(map(len, takewhile(lambda row: row[0].text in _MAIL_HEADERS, parsed.pages[0].rows)))


def observe(parsed: ParsedDocument) -> Observations:
    lines = opening_lines(parsed)
    text = "\n".join(lines)
    words = fold_words(text.replace("#", " no "))
    titles = find_titles(parsed)
    phrases: dict[str, list[str]] = defaultdict(list)
    for phrase, label in load_cues().phrases.find(words):
        phrases[label].append(phrase)
    features = {label: math.log1p(len(found)) for label, found in phrases.items()}
    for title in reversed(titles):
        features[f"{title.kind.document_type}.title"] = title.strength
    amounts = len(_CENTS.findall(text)) or len(_WHOLE_SUM.findall(text))
    return Observations(words, titles, dict(phrases), amounts, features | _shape(parsed, lines, text, amounts))


def _shape(parsed: ParsedDocument, lines: list[str], text: str, amounts: int) -> dict[str, float]:
    page = first_page(parsed)
    prose = sum(len(line) for line in lines if line.count(" ") >= _PROSE_LINE_WORDS)
    return {
        "shape.always": 1,
        "shape.narrow": bool(page and page.height > 1.6 * page.width),
        "shape.no_amounts": not amounts,
        "shape.amounts": min(math.log1p(amounts), 3) / 3,
        "shape.prose": prose / max(len(text), 1),
        "shape.length": min(len(text) / _MOST_CHARACTERS, 1),
        "shape.time_of_day": bool(_TIME_OF_DAY.search(text)),
    }
