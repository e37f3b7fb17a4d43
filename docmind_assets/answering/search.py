"""Full-text search, with a highlighted snippet for each document found."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import NamedTuple

from pydantic import BaseModel

from docmind_assets.answering.indexing import open_index
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.records import get_records, list_ids
from docmind_assets.errors import InvalidValueError
from resources.search_index import DocumentHit, IndexedDocument, IndexReader, analyzer, stems, word_forms

LONGEST_SEARCH = 2000  # characters

_HITS_TRIED = 20  # for each result wanted
_SNIPPET_CHARACTERS = 160
_LEAD_CHARACTERS = 40


class Snippet(NamedTuple):
    page: int | None
    text: str
    highlights: list[tuple[int, int]]


class SearchResult(BaseModel):
    id: str
    document: str  # the file name
    title: str | None
    document_type: str | None
    issue_date: date | None
    correspondent_name: str | None
    score: float
    page: int | None  # None when the words are only in the record's title, names or file name
    snippet: str
    highlights: list[tuple[int, int]]  # start and end of each match in `snippet`


def search(archive: Archive, text: str, selection: DocumentFilter, limit: int) -> list[SearchResult]:
    """Documents with all the words, in any inflection, best first. Punctuation has no meaning."""
    if not text.strip():
        raise InvalidValueError("The search is empty. Give the words to look for.")
    if len(text) > LONGEST_SEARCH:
        raise InvalidValueError(f"The search is longer than {LONGEST_SEARCH} characters. Give a few words.")
    index, words = open_index(archive), word_forms(text)
    with archive.reading():
        scores = dict(_hits(archive, index, text, selection, limit))
        records = get_records(archive, list(scores))
    results = []
    for record in records:
        document = index.document(record.id)
        assert document  # this reader has just found it
        page, snippet, highlights = _best_snippet(document, words)
        results.append(
            SearchResult(
                **record.model_dump(include={"id", "title", "document_type", "issue_date", "correspondent_name"}),
                document=record.file_name,
                score=round(scores[record.id], 3),
                page=page,
                snippet=snippet,
                highlights=highlights,
            )
        )
    return results


def snippets(archive: Archive, text: str, ids: Iterable[str]) -> dict[str, Snippet]:
    """For documents that a search for `text` has found."""
    index, words = open_index(archive), word_forms(text)
    return {one: _best_snippet(document, words) for one in ids if (document := index.document(one))}


def _hits(archive: Archive, index: IndexReader, text: str, selection: DocumentFilter, limit: int) -> list[DocumentHit]:
    """A wide filter is quickest applied to the best hits, and a narrow one handed to the index as its ids."""
    if selection == DocumentFilter():
        return index.documents_with(text, limit)
    best = index.documents_with(text, _HITS_TRIED * limit, selection.ids)
    chosen = set(list_ids(archive, replace(selection, ids=tuple(hit.id for hit in best))))
    if len(chosen) >= limit or len(best) < _HITS_TRIED * limit:
        return [hit for hit in best if hit.id in chosen][:limit]
    return index.documents_with(text, limit, list_ids(archive, selection))


def _best_snippet(document: IndexedDocument, words: list[frozenset[str]]) -> Snippet:
    """From the stretch that has most of the words."""
    wanted = {form: place for place, forms in enumerate(words) for form in forms}
    best_count, best = 0, Snippet(None, _one_line("".join(document.pages[:1]))[:_SNIPPET_CHARACTERS], [])
    # Sections first: a page may match by its table of contents or running header.
    sections = (
        (page, text if text.startswith(title) else f"{title} {text}") for title, page, text, _ in document.sections
    )
    for number, stretch in chain(sections, enumerate(document.pages, 1)):
        if len({wanted[stem] for stem in wanted.keys() & stems(stretch, document.language)}) > best_count:
            text = _one_line(stretch)
            count, matches = _densest_matches(text, document.language, wanted)
            if count > best_count:
                best_count, best = count, _around(number, text, matches)
        if best_count == len(words):
            break
    return best


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _densest_matches(text: str, language: str | None, wanted: dict[str, int]) -> tuple[int, list[tuple[int, int]]]:
    tokens = [token for token in analyzer(language).pre_tokenize(text).tokens if token.text in wanted]
    starts = [token.char_offset_from for token in tokens]
    stretches = (
        tokens[first : bisect_right(starts, start + _SNIPPET_CHARACTERS - _LEAD_CHARACTERS)]
        for first, start in enumerate(starts)
    )
    count, best = max(
        ((len({wanted[token.text] for token in one}), one) for one in stretches), key=lambda pair: pair[0]
    )
    return count, [(token.char_offset_from, token.char_offset_to) for token in best]


def _around(page: int, text: str, matches: list[tuple[int, int]]) -> Snippet:
    first, last = matches[0][0], matches[-1][1]
    start = 0 if first <= _LEAD_CHARACTERS else text.find(" ", first - _LEAD_CHARACTERS, first) + 1 or first
    end = start + _SNIPPET_CHARACTERS
    end = len(text) if end >= len(text) else max(last, text.rfind(" ", last, end))
    lead, tail = "… " if start else "", " …" if end < len(text) else ""
    shift = len(lead) - start
    return Snippet(page, lead + text[start:end] + tail, [(left + shift, right + shift) for left, right in matches])
