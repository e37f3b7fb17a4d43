"""Reads the training contracts as DocMind would, and finds the sentences that their labels mark."""

import json
import lzma
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from docmind_assets.answering.ranking.question import WORD
from docmind_assets.answering.ranking.sentences import Sentence, split_sentences
from docmind_assets.parsing.parse import parse
from resources.search_index import IndexedSection
from training.answering.router import topic_numbers

_RUN = 4  # words
_SHORT_SPAN = 8  # words; a name or a date, which may stand in many sentences besides the one that was marked
_FIRST_MENTIONS = 2


@dataclass
class Contract:
    sections: list[IndexedSection]
    answers: dict[int, set[int]]  # for a topic, the positions of its sentences


def labelled_topics() -> dict[str, int]:
    categories = tomllib.loads((Path(__file__).parent / "categories.toml").read_text(encoding="utf-8"))
    return {category: topic_numbers()[name] for category, name in categories.items()}


def read_sections(data: bytes) -> list[IndexedSection]:
    parsed = parse(data, passwords=[], readings={}, ocr=None).document
    sections = parsed.sections if parsed else []
    return [IndexedSection(section.title, section.page, section.text, section.parent) for section in sections]


def read_contracts(corpus: Path) -> Iterator[Contract]:
    topic_of = labelled_topics()
    with lzma.open(corpus / "clauses" / "train.jsonl.xz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            sections = read_sections(row["text"].encode())
            locator = SpanLocator(split_sentences(sections))
            answers = defaultdict(set)
            for category, spans in row["clauses"].items():
                answers[topic_of[category]] |= locator.sentences_of(spans)
            yield Contract(sections, dict(answers))


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(_RUN)), strict=False))


class SpanLocator:
    def __init__(self, sentences: list[Sentence]) -> None:
        words = [_words(sentence.text) for sentence in sentences]
        self._texts = [f" {' '.join(sentence)} " for sentence in words]
        self._runs = [_runs(sentence) for sentence in words]

    def sentences_of(self, spans: Iterable[str]) -> set[int]:
        """Those that hold half of a span, or lie mostly within one."""
        return {position for span in spans for position in self._locate(_words(span))}

    def _locate(self, words: list[str]) -> list[int]:
        if len(words) < _SHORT_SPAN:
            phrase = f" {' '.join(words)} "
            return [position for position, text in enumerate(self._texts) if phrase in text][:_FIRST_MENTIONS]
        span = _runs(words)
        return [
            position
            for position, runs in enumerate(self._runs)
            if (shared := len(span & runs)) >= len(span) / 2 or shared >= max(0.6 * len(runs), _SHORT_SPAN)
        ]
