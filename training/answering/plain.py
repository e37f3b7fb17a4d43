"""Learns what plainly drafted clauses are about, and puts them together into short agreements to practise on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docmind_assets.answering.ranking.clauses import in_context
from docmind_assets.answering.ranking.features import Embed
from docmind_assets.answering.ranking.sentences import split_sentences
from docmind_assets.answering.ranking.topics import topics
from docmind_assets.answering.ranking.weights import Arrays
from resources.search_index import IndexedSection
from training.answering.contracts import Contract
from training.answering.router import FittedRouter, topic_numbers

PLAIN_FOLDS = 5
_RIDGE = 0.5
_WORDING_WEIGHT = 0.3  # a question is no clause, but it is all that some topics have
_SHARE_OF_CLAUSES = (0.25, 0.8)


class PlainClause(NamedTuple):
    text: str
    topics: list[int]
    headings: list[str]
    fold: int


def read_plain_clauses() -> list[PlainClause]:
    clauses, numbers = [], topic_numbers()
    _, *blocks = (Path(__file__).parent / "plain_clauses.txt").read_text(encoding="utf-8").split("\n\n")
    for label, *texts in map(str.splitlines, blocks):
        names, headings = label.removeprefix("[").split("] ")
        answered = [numbers[name] for name in names.split()]
        clauses += [
            PlainClause(text, answered, headings.split(" | "), at % PLAIN_FOLDS) for at, text in enumerate(texts)
        ]
    return clauses


def fit_subjects(clauses: Sequence[PlainClause], router: FittedRouter, embed: Embed) -> Arrays:
    """Ridge regression from a sentence's meaning, under each of its headings, to its topics."""
    placed = [(clause, heading) for clause in clauses for heading in clause.headings]
    meanings = in_context(embed([clause.text for clause, _ in placed]), embed([heading for _, heading in placed]))
    one_topic = np.eye(len(topics()))
    targets = np.vstack([*(one_topic[clause.topics].sum(axis=0) for clause, _ in placed), one_topic[router.topics]])
    weights = np.array([1 / len(clause.headings) for clause, _ in placed] + [_WORDING_WEIGHT] * len(router.topics))
    rows = np.vstack([meanings, router.meanings])
    weighted = rows.T * weights
    subjects = np.linalg.solve(weighted @ rows + _RIDGE * np.eye(rows.shape[1]), weighted @ targets)
    return {"subjects": subjects.astype(np.float16)}


def compose_agreement(clauses: Sequence[PlainClause], random: np.random.Generator) -> Contract:
    """Some of the clauses, each under one of its headings. Every agreement says what it is for."""
    share = random.uniform(*_SHARE_OF_CLAUSES)
    under = defaultdict(list)
    for clause in clauses:
        if topics()[clause.topics[0]].comes_first or random.random() < share:
            under[str(random.choice(clause.headings))].append(clause.text)
    sections = [IndexedSection(heading, 1, "\n".join(texts), "") for heading, texts in under.items()]
    topics_of = {clause.text: clause.topics for clause in clauses}
    answers = defaultdict(set)
    for position, sentence in enumerate(split_sentences(sections)):
        for topic in topics_of.get(sentence.text, []):
            answers[topic].add(position)
    return Contract(sections, dict(answers))
