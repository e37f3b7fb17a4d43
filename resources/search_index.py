"""Full-text search over documents and their sections, on tantivy.

Text is stemmed before tantivy sees it, so English and German share each field and its BM25 statistics.
"""

import json
import shutil
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tantivy
from tantivy import Filter, Occur, Query

_STEMMERS = {"en": "english", "de": "german"}
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue"}
_LONGEST_WORD = 64
_NAME_BOOST = 3.0
_HEADING_BOOST = 2.0
_PHRASE_BOOST = 2.0
_WRITER_HEAP_BYTES = 64_000_000


class IndexedSection(NamedTuple):
    title: str
    page: int
    text: str


@dataclass(frozen=True, slots=True)
class IndexedDocument:
    id: str
    file_name: str
    language: str | None
    names: list[str]  # what people call it by: title, correspondent, parties, reference
    pages: list[str]
    sections: list[IndexedSection]


class DocumentHit(NamedTuple):
    id: str
    score: float


class SectionHit(NamedTuple):
    document_id: str
    position: int  # in the document's `sections`
    score: float


@cache
def analyzer(language: str | None) -> tantivy.TextAnalyzer:
    """Splits text into stems. Languages with no stemmer of their own get the English one."""
    return (
        tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        .filter(Filter.remove_long(_LONGEST_WORD))
        .filter(Filter.lowercase())
        .filter(Filter.stemmer(_STEMMERS.get(language or "en", "english")))
        .filter(Filter.ascii_fold())
        .build()
    )


def stems(text: str, language: str | None = "en") -> list[str]:
    return analyzer(language).analyze(unicodedata.normalize("NFKC", text))


def word_forms(text: str) -> list[frozenset[str]]:
    """For each word of a query, the stems it may have in a document of any language, umlauts written out or not."""
    dotted = written_out = unicodedata.normalize("NFKC", text).lower()
    plain = dotted
    for umlaut, pair in _UMLAUTS.items():
        dotted, written_out = dotted.replace(pair, umlaut), written_out.replace(umlaut, pair)
    readings = [stems(spelling, language) for spelling in (plain, dotted, written_out) for language in _STEMMERS]
    aligned = [reading for reading in readings if len(reading) == len(readings[0])]
    return [frozenset(forms) for forms in zip(*aligned, strict=True)]


@cache
def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("section_of", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("position", stored=True)
    builder.add_bytes_field("stored", stored=True)
    builder.add_text_field("text", tokenizer_name="whitespace")
    for field in ("names", "heading", "body"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    return builder.build()


def _any_form(field: str, forms: Iterable[str], boost: float = 1.0) -> Query:
    terms = [Query.term_query(_schema(), field, form, "freq") for form in sorted(forms)]
    return Query.boost_query(Query.disjunction_max_query(terms), boost)


def _any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _phrase(text: str) -> Query:
    readings = {tuple(stems(text, language)) for language in _STEMMERS}
    phrases = [Query.phrase_query(_schema(), "text", list(words)) for words in sorted(readings) if len(words) > 1]
    return Query.boost_query(Query.disjunction_max_query(phrases), _PHRASE_BOOST)


class IndexReader:
    """The index as it was at one moment, whatever is written meanwhile. `among` narrows a search to those ids."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher

    def is_empty(self) -> bool:
        return self._searcher.num_docs == 0

    def document(self, document_id: str) -> IndexedDocument | None:
        found = self._search(Query.term_query(_schema(), "id", document_id, "basic"), 1)
        if not found:
            return None
        file_name, language, names, pages, sections = json.loads(found[0][1]["stored"][0])
        return IndexedDocument(document_id, file_name, language, names, pages, [IndexedSection(*s) for s in sections])

    def document_frequency(self, word: str, field: str = "text") -> int:
        """How many documents have the word in their `text`, or in their `names`."""
        return max((self._searcher.doc_freq(field, form) for forms in word_forms(word) for form in forms), default=0)

    def documents_named(self, text: str, limit: int, among: Collection[str] | None = None) -> list[DocumentHit]:
        """Documents with any of the words in their names or file name, best first."""
        return self._documents(_any_of(_any_form("names", forms) for forms in word_forms(text)), limit, among)

    def documents_with(self, text: str, limit: int, among: Collection[str] | None = None) -> list[DocumentHit]:
        """Documents with all of the words. Those that have them side by side, or in their names, come first."""
        words = [
            (Occur.Must, _any_of([_any_form("text", forms), _any_form("names", forms, _NAME_BOOST)]))
            for forms in word_forms(text)
        ]
        return self._documents(Query.boolean_query([*words, (Occur.Should, _phrase(text))]), limit, among)

    def sections_with(self, text: str, limit: int, among: Collection[str] | None = None) -> list[SectionHit]:
        """Sections with any of the words, best first."""
        query = _any_of(
            _any_form(field, forms, boost)
            for forms in word_forms(text)
            for field, boost in (("body", 1.0), ("heading", _HEADING_BOOST))
        )
        found = self._search(_narrowed(query, "section_of", among), limit)
        return [SectionHit(entry["section_of"][0], entry["position"][0], score) for score, entry in found]

    def _documents(self, query: Query, limit: int, among: Collection[str] | None) -> list[DocumentHit]:
        found = self._search(_narrowed(query, "id", among), limit)
        return [DocumentHit(entry["id"][0], score) for score, entry in found]

    def _search(self, query: Query, limit: int) -> list[tuple[float, tantivy.Document]]:
        # tantivy allocates for the whole limit, and panics on a limit of zero.
        hits = self._searcher.search(query, max(1, min(limit, self._searcher.num_docs)), count=False).hits
        return [(score, self._searcher.doc(address)) for score, address in hits]


def _narrowed(query: Query, field: str, among: Collection[str] | None) -> Query:
    if among is None:
        return query
    return query.and_must_match(Query.const_score_query(Query.term_set_query(_schema(), field, list(among)), 0))


class IndexWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def delete(self, document_ids: Sequence[str]) -> None:
        """Hides the documents from searches. Their text stays in the files until the index is cleared."""
        for field in ("id", "section_of"):
            self._writer.delete_documents_by_query(Query.term_set_query(_schema(), field, document_ids))

    def add(self, document: IndexedDocument) -> None:
        def stemmed(*texts: str) -> str:
            return " ".join(stems("\n".join(texts), document.language))

        stored = [document.file_name, document.language, document.names, document.pages, document.sections]
        entry = tantivy.Document()
        entry.add_text("id", document.id)
        entry.add_text("names", stemmed(document.file_name, *document.names))
        entry.add_text("text", stemmed(*document.pages))
        entry.add_bytes("stored", json.dumps(stored).encode())
        self._writer.add_document(entry)
        for position, section in enumerate(document.sections):
            entry = tantivy.Document()
            entry.add_text("section_of", document.id)
            entry.add_unsigned("position", position)
            entry.add_text("heading", stemmed(section.title))
            entry.add_text("body", stemmed(section.text))
            self._writer.add_document(entry)


class SearchIndex:
    """An index in a folder. Any number of processes may read it while one writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def reader(self) -> IndexReader:
        return IndexReader(self._open().searcher())

    @contextmanager
    def writer(self) -> Iterator[IndexWriter]:
        """Everything written in the block appears at once when it ends, or not at all."""
        writer = self._open().writer(_WRITER_HEAP_BYTES, num_threads=1)
        try:
            yield IndexWriter(writer)
            writer.commit()
        finally:
            writer.wait_merging_threads()

    def clear(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def _open(self) -> tantivy.Index:
        self.folder.mkdir(parents=True, exist_ok=True)
        index = tantivy.Index(_schema(), str(self.folder))
        index.config_reader("manual")
        return index
