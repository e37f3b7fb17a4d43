"""Takes a question apart: what it asks about, and which documents and times it names."""

import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from docmind_assets.answering.mention import find_mention
from docmind_assets.answering.ranking.question import WORD, key_words, question_words, understand
from docmind_assets.answering.ranking.topics import NO_TOPIC, topics
from docmind_assets.model.answers import Decomposition
from docmind_assets.text.dates import find_dates
from resources.hub_models import load_embedder

_LEAST_STRENGTH = 0.2  # below it, the best topic is a guess
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def decompose(query: str, *, models_folder: Path | None, known_names: Collection[str] = ()) -> Decomposition:
    mention = find_mention(query, known_names)
    route = understand(mention.subject, load_embedder(models_folder)).route
    return Decomposition(
        intent=topics()[route.shares.argmax()].intent if route.strength >= _LEAST_STRENGTH else NO_TOPIC,
        entities=key_words(query),
        constraints={name: value for name, value in vars(mention).items() if value and name != "subject"},
        temporals=_temporals(query),
        subject=mention.subject,
    )


def _temporals(query: str) -> list[str]:
    time = question_words("time")
    words = WORD.findall(query.lower())
    dates = [query[found.start : found.end] for found in find_dates(query)]
    years = [year for year in _YEAR.findall(query) if not any(year in date for date in dates)]
    spans = [
        f"{count} {unit}"
        for count, unit in pairwise(words)
        if unit in time["units"] and (count.isdecimal() or count in time["counts"])
    ]
    return [*dates, *years, *spans, *(word for word in words if word in time["words"])]
