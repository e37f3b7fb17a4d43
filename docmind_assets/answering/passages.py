"""Turns a document's ranked sentences into passages to show, and marks the sentences to quote."""

from collections.abc import Mapping, Sequence

from docmind_assets.answering.ranking.sentences import Sentence
from docmind_assets.model.answers import Quote, RetrievedSection
from resources.search_index import IndexedDocument

PASSAGE_WORDS = 170
_LEAST_RATIO = 0.17  # of a further sentence's chance to the best one's
_LEAST_RATIO_NEARBY = 0.08  # the same within the best passage, where it adds to the answer rather than rivals it


def best_passages(
    document: IndexedDocument, sentences: Sequence[Sentence], chances: Mapping[int, float], limit: int
) -> list[RetrievedSection]:
    """`chances` holds, by position, the chance that a sentence answers."""
    chances = _shared_across_pages(sentences, chances)
    best = max(chances.values())
    passages: list[RetrievedSection] = []
    shown: set[int] = set()
    for position in sorted(chances, key=chances.__getitem__, reverse=True):
        if position in shown or len(passages) == limit:
            continue
        window = _window(sentences, chances, position, shown)
        shown.update(window)
        least = best * (_LEAST_RATIO if passages else _LEAST_RATIO_NEARBY)
        section = document.sections[sentences[position].section]
        passages.append(
            RetrievedSection(
                document=document.file_name,
                document_id=document.id,
                title=section.title,
                page_num=section.page,
                content=" ".join(sentences[at].text for at in window),
                score=chances[position],
                quotes=[
                    Quote(text=sentences[at].text, score=chances[at], position=at)
                    for at in window
                    if chances.get(at, 0) >= least
                ],
            )
        )
    return passages


def _shared_across_pages(sentences: Sequence[Sentence], chances: Mapping[int, float]) -> dict[int, float]:
    """Half a sentence can mislead, so where a page break cuts one, each half is as likely as the other."""
    shared = dict(chances)
    for position, chance in chances.items():
        for first, other in ((position - 1, position - 1), (position, position + 1)):
            if first >= 0 and sentences[first].is_continued and sentences[other].section != sentences[position].section:
                shared[other] = max(shared.get(other, 0), chance)
    return shared


def _window(sentences: Sequence[Sentence], chances: Mapping[int, float], position: int, shown: set[int]) -> range:
    """Grows around a sentence within its section, towards the likelier neighbour, and else onwards."""
    start, end, room = position, position + 1, PASSAGE_WORDS - sentences[position].word_count
    while neighbours := [
        at
        for at in (end, start - 1)
        if 0 <= at < len(sentences)
        and at not in shown
        and sentences[at].section == sentences[position].section
        and sentences[at].word_count <= room
    ]:
        chosen = max(neighbours, key=lambda at: chances.get(at, 0))
        start, end, room = min(start, chosen), max(end, chosen + 1), room - sentences[chosen].word_count
    return range(start, end)
