"""Finds the passages that best answer a question: first the documents, then the sentences within each."""

import re
from functools import lru_cache, partial

from docmind_assets.answering.mention import Mention
from docmind_assets.answering.passages import best_passages
from docmind_assets.answering.ranking.abstention import does_answer
from docmind_assets.answering.ranking.clauses import load_classifier
from docmind_assets.answering.ranking.features import SHORTLIST, find_candidates
from docmind_assets.answering.ranking.meanings import kept_meanings
from docmind_assets.answering.ranking.question import is_about_another_number, key_words, understand
from docmind_assets.answering.ranking.ranker import load_ranker
from docmind_assets.answering.ranking.reading import Reading
from docmind_assets.answering.scope import choose_documents, is_named_in
from docmind_assets.archive.archive import Archive
from docmind_assets.model.answers import Decomposition, RetrievedSection
from resources.hub_models import load_embedder
from resources.search_index import IndexedDocument, IndexedSection, IndexReader

MAX_SECTIONS = 5
_DOCUMENTS_AT_FIRST = 4
_LEAST_CHANCE_AMONG_SEVERAL = 0.35
_LEAST_RATIO_TO_BEST = 0.75


def retrieve(
    archive: Archive, index: IndexReader, decomposition: Decomposition, *, document_id: str | None, attempt: int
) -> list[RetrievedSection]:
    """Best first. Each further attempt looks at more documents, and at more sentences in each."""
    mention = Mention(**decomposition.constraints, subject=decomposition.subject)
    if document_id is None:
        question = understand(mention.subject, load_embedder(archive.settings.models_folder))
        documents = choose_documents(index, mention, question, _DOCUMENTS_AT_FIRST * (1 + attempt))
    else:
        documents = list(filter(None, [index.document(document_id)]))
    shortlist = SHORTLIST * (1 + attempt)
    found = [passages for document in documents if (passages := _passages(archive, document, mention, shortlist))]
    if len(found) > 1:
        found = _without_weak_answers(found, ratio_to_best=0 if mention.is_survey else _LEAST_RATIO_TO_BEST)
    return _best_of_each([passage for passages in found for passage in passages])


def _passages(archive: Archive, document: IndexedDocument, mention: Mention, shortlist: int) -> list[RetrievedSection]:
    reading = _reading(tuple(document.sections), document.language)
    if not reading.sentences:
        return []
    embedder = load_embedder(archive.settings.models_folder)
    question = understand(_without_own_names(mention, document), embedder)
    embed = partial(kept_meanings, archive.store.folder(document.id), embedder)
    found = find_candidates(question, reading, embed, shortlist)
    says_something = [not reading.sentences[position].is_bare_label for position in found.positions]
    chances = load_ranker().chances(found.features) * says_something
    by_position = dict(zip(found.positions.tolist(), chances.tolist(), strict=True))
    passages = best_passages(document, reading.sentences, by_position, MAX_SECTIONS)
    if not (any(says_something) and does_answer(found.features, chances)):
        return _unquoted(passages)
    is_mistaken = is_about_another_number(question.text, f"{passages[0].title} {passages[0].content}")
    return _unquoted(passages) if is_mistaken else passages


def _unquoted(passages: list[RetrievedSection]) -> list[RetrievedSection]:
    return [passage.model_copy(update={"quotes": []}) for passage in passages]


@lru_cache(maxsize=64)
def _reading(sections: tuple[IndexedSection, ...], language: str | None) -> Reading:
    return Reading(sections, language, load_classifier())


def _without_own_names(mention: Mention, document: IndexedDocument) -> str:
    """A party's name stands all over its contract, so it would only draw the search away from the subject."""
    names = "|".join(re.escape(name) for name in mention.other_names if is_named_in(document, name))
    if not names:
        return mention.subject
    named = re.compile(rf"\b(?:{names})(?: (?:{names}))*\b")
    rest = named.sub("", mention.subject).strip()
    is_terse = key_words(rest) == rest.lower().split()  # "hourly rate norvik" does not ask who the parties are
    return rest if rest and is_terse else named.sub("the party", mention.subject)


def _without_weak_answers(found: list[list[RetrievedSection]], ratio_to_best: float) -> list[list[RetrievedSection]]:
    """Among several documents, one is bound to have a sentence that looks a little like an answer."""
    best = max((passages[0].score for passages in found if passages[0].quotes), default=0)
    least = max(_LEAST_CHANCE_AMONG_SEVERAL, ratio_to_best * best)
    return [passages if passages[0].score >= least else _unquoted(passages) for passages in found]


def _best_of_each(passages: list[RetrievedSection]) -> list[RetrievedSection]:
    """Every document that answers keeps its best passage, even when another has five better ones."""
    ranked = sorted(passages, key=lambda passage: -passage.score)
    firsts = {passage.document_id: passage for passage in reversed(ranked) if passage.quotes}
    kept = sorted(ranked, key=lambda passage: firsts.get(passage.document_id) is not passage)[:MAX_SECTIONS]
    return sorted(kept, key=lambda passage: -passage.score)
