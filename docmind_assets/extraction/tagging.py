"""Suggests a few topical tags from a fixed vocabulary, and applies the user's own rules."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from rapidfuzz.distance import OSA

from docmind_assets.extraction.routing.features import opening_lines
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.registry import AGREEMENT_TYPES
from docmind_assets.model.results import Extraction, Routing, Tagging
from docmind_assets.settings import TagRule
from docmind_assets.text.phrase_index import PhraseIndex, fold_words, split_phrases

_NOT_PART_OF_A_TAG = re.compile(r"[^\w+&]+|_+")
_PLURAL_ENDING = re.compile(r"(?:(?<=\w{3})(?:ies|es|s|y)|(?<=\w{4})en?)$")
_DIGITS = re.compile(r"\d+")
_MOST_TOPICS = 3
_LEAST_CONFIDENCE = 0.55
_LEAST_SHARE_OF_THE_BEST = 0.5
_SHORTEST_WORD_WITH_A_TYPO = 7
# Each sign of a topic removes this share of the doubt that is left.
_SIGN_WEIGHTS = {"kind": 0.9, "issuer": 0.8, "strong": 0.6, "weak": 0.3}
# These mention every topic in passing (in deductions, covers or clauses), so only their heading and issuer count.
_WIDE_RANGING_TYPES = ("tax_document", *AGREEMENT_TYPES)
# The trade of an employer or of a bank's payees is no topic of the document.
_KINDS_THAT_BUY_NOTHING = ("bank_statement", "payslip", "employment", "nda")
_HEADING_LINES = 8


def suggest_tags(
    parsed: ParsedDocument,
    routing: Routing,
    extraction: Extraction,
    *,
    correspondent: str | None,
    rules: Sequence[TagRule],
    language: str,
) -> Tagging:
    issuer = extraction.fields.get("correspondent_name")
    names = [name for name in (correspondent, issuer and issuer.value) if name]
    topics = _find_topics(parsed, routing, names)
    tags = {_topics()[topic]["name"][language]: confidence for topic, confidence in topics.items()}
    return Tagging(tags=tags | dict.fromkeys(_ruled_tags(parsed, routing, names, rules), 1.0))


def normalize_tag(text: str) -> str:
    """Lower case, with single hyphens between words. Empty when `text` holds no word."""
    words = _NOT_PART_OF_A_TAG.split(unicodedata.normalize("NFKC", text).lower())
    return "-".join(filter(None, words))


def reuse_tags(tags: dict[str, float], known: Collection[str]) -> dict[str, float]:
    """`tags` normalised, each replaced by the known tag that it is a plural or near-spelling of."""
    reused: dict[str, float] = {}
    for text, confidence in tags.items():
        if tag := normalize_tag(text):
            name = tag if tag in known else min((other for other in known if _is_variant(tag, other)), default=tag)
            reused[name] = max(confidence, reused.get(name, 0))
    return reused


def _find_topics(parsed: ParsedDocument, routing: Routing, names: list[str]) -> dict[str, float]:
    lines = opening_lines(parsed)
    if routing.document_type in _WIDE_RANGING_TYPES:
        lines = lines[:_HEADING_LINES]
    kinds = {routing.document_type, routing.subtype}
    signs = [(topic, "kind") for topic, entry in _topics().items() if not kinds.isdisjoint(entry.get("kinds", ()))]
    if kinds.isdisjoint(_KINDS_THAT_BUY_NOTHING):
        signs += [hit.label for hit in _text_index().find(fold_words("\n".join(lines)))]
        signs += {(hit.label, "issuer") for name in names for hit in _issuer_index().find(fold_words(name))}
    doubts: dict[str, float] = defaultdict(lambda: 1.0)
    for topic, grade in sorted(signs):
        doubts[topic] *= 1 - _SIGN_WEIGHTS[grade]
    ranked = sorted(doubts, key=doubts.__getitem__)[:_MOST_TOPICS]
    return {
        topic: round(min(1 - doubts[topic], 0.95), 2)
        for topic in ranked
        if doubts[topic] <= min(1 - _LEAST_CONFIDENCE, doubts[ranked[0]] ** _LEAST_SHARE_OF_THE_BEST)
    }


def _ruled_tags(parsed: ParsedDocument, routing: Routing, names: list[str], rules: Sequence[TagRule]) -> list[str]:
    """A rule's `contains` holds when any one of its phrases occurs, anywhere in the document."""
    subject = parsed.mail and parsed.mail.subject
    text = _comparable(f"{subject or ''} {parsed.text}") if any(rule.contains for rule in rules) else ""
    return [
        tag
        for rule in rules
        if rule.document_type in (None, routing.document_type)
        and (not rule.correspondent or any(_is_named(name, rule.correspondent) for name in names))
        and (not rule.contains or any(_comparable(phrase) in text for phrase in rule.contains))
        and (tag := normalize_tag(rule.tag))
    ]


def _comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is_named(name: str, wanted: str) -> bool:
    """By whole words, so that a rule for "ING" passes over "Booking"."""
    return f"-{normalize_tag(wanted)}-" in f"-{normalize_tag(name)}-"


def _is_variant(tag: str, other: str) -> bool:
    if _DIGITS.findall(tag) != _DIGITS.findall(other):
        return False
    stem, other_stem = _stem(tag), _stem(other)
    if stem == other_stem or f"{tag}s" == other or f"{other}s" == tag:
        return True
    # A replaced letter often makes another word ("heating", "hearing"); a dropped or swapped one seldom does.
    is_slip = len(stem) != len(other_stem) or sorted(stem) == sorted(other_stem)
    is_long = min(map(len, f"{tag}-{other}".split("-"))) >= _SHORTEST_WORD_WITH_A_TYPO
    return is_long and is_slip and stem[0] == other_stem[0] and OSA.distance(stem, other_stem, score_cutoff=1) <= 1


@lru_cache(maxsize=4096)
def _stem(tag: str) -> str:
    return _PLURAL_ENDING.sub("", normalize_tag(tag).replace("-", "")) or tag


@cache
def _topics() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "tagging_topics.toml").read_text(encoding="utf-8"))


@cache
def _text_index() -> PhraseIndex[tuple[str, str]]:
    return PhraseIndex(
        (phrase, (topic, grade))
        for topic, entry in _topics().items()
        for grade in ("strong", "weak")
        for phrase in split_phrases(entry.get(grade, ""))
    )


@cache
def _issuer_index() -> PhraseIndex[str]:
    return PhraseIndex(
        (phrase, topic) for topic, entry in _topics().items() for phrase in split_phrases(entry.get("issuer", ""))
    )
