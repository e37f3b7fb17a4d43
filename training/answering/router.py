"""Fits the question router to the wordings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from docmind_assets.answering.ranking.router import Route, Router, question_terms
from docmind_assets.answering.ranking.topics import NO_TOPIC, topics
from docmind_assets.answering.ranking.weights import Arrays, Vector
from resources.hub_models import SentenceEmbedder

_RIDGE = 0.15
_BY_NAME = ("Does it have a {} clause?", "What does the agreement say on {}?")


def packed(terms: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(terms).encode(), dtype=np.uint8)


def topic_numbers() -> dict[str, int]:
    return {topic.name: number for number, topic in enumerate(topics())}


def read_wordings() -> list[tuple[str, int]]:
    wordings, numbers, topic = [], topic_numbers(), -1
    for path in sorted((Path(__file__).parent / "wordings").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                topic = numbers[line.strip("[]")]
            elif line and not line.startswith("#"):
                wordings.append((line, topic))
    named = [(topic.name.replace("_", " "), numbers[topic.name]) for topic in topics() if topic.name != NO_TOPIC]
    return wordings + [(template.format(name), number) for name, number in named for template in _BY_NAME]


@dataclass
class FittedRouter:
    weights: Arrays
    texts: list[str]
    topics: np.ndarray
    meanings: Vector
    left_out_scores: Vector  # what each wording would score had it not been learnt

    def route_as_new(self, wording: int, novelty: float) -> Route:
        """A user's wording lies somewhere between one that was learnt (0) and one unlike any other (1)."""
        learnt = 0.8 * np.eye(len(topics()), dtype=np.float32)[self.topics[wording]]
        nearest = np.sort(self.meanings @ self.meanings[wording])[-2]
        return Route.of(
            novelty * self.left_out_scores[wording] + (1 - novelty) * learnt, novelty * nearest + (1 - novelty) * 0.95
        )

    def route_without_topic(self, wording: int) -> Route:
        """As for a question on a subject that no topic covers."""
        topic = self.topics[wording]
        scores = self.left_out_scores[wording].copy()
        scores[topic] = 0
        return Route.of(scores, float((self.meanings[self.topics != topic] @ self.meanings[wording]).max()))


def fit_router(embedder: SentenceEmbedder) -> FittedRouter:
    wordings = read_wordings()
    texts, labels = [text for text, _ in wordings], np.array([topic for _, topic in wordings])
    meanings = embedder.embed(texts)
    targets = np.eye(len(topics()))[labels]
    centres = targets.T @ meanings
    weights = _term_arrays(texts) | {
        "topics": packed(topic_numbers()),
        "examples": np.round(127 * meanings / np.abs(meanings).max(axis=1, keepdims=True)).astype(np.int8),
        "centres": (centres / np.linalg.norm(centres, axis=1, keepdims=True)).astype(np.float16),
        "votes": targets,
    }
    router = Router(weights)
    kernel = np.array([router.likeness(text, meaning)[0] for text, meaning in zip(texts, meanings, strict=True)])
    inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(texts)))
    votes = inverse @ targets
    weights["votes"] = (np.round(votes * 512) / 512).astype(np.float16)  # fewer distinct values compress better
    left_out = (targets - votes / np.diag(inverse)[:, None]).astype(np.float32)
    return FittedRouter(weights, texts, labels, meanings, left_out)


def _term_arrays(texts: list[str]) -> Arrays:
    terms = [sorted(question_terms(text)) for text in texts]
    counts = Counter(term for used in terms for term in used)
    numbers = {term: number for number, term in enumerate(counts)}
    uses = [(example, numbers[term]) for example, used in enumerate(terms) for term in used]
    return {
        "terms": packed(counts),
        "rarity": (1 + np.log(len(texts) / (1 + np.array(list(counts.values()))))).astype(np.float32),
        "term_uses": np.array(uses, dtype=np.int32).T,
    }
