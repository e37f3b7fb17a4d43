"""Full-text search over documents, on tantivy.

Text is stemmed before tantivy sees it, so English and German share each field and its BM25 statistics.
"""

import re
import shutil
import struct
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import tantivy
from tantivy import Filter, Occur, Query

_STEMMERS = {"en": "english", "de": "german"}
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue"}
_LONGEST_WORD = 64
# A SHA-256 as four numbers, which a hit yields without loading its whole stored text.
_ID, _ID_FIELDS = struct.Struct(">4Q"), ("id_0", "id_1", "id_2", "id_3")
_NAME_BOOST = 3.0
_OPENING_WORDS = 400
_PHRASE_BOOST = 2.0
_REMEMBERED_WORDS = 30_000
_WRITER_HEAP_BYTES = 64_000_000
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")

TextField = Literal["names", "opening", "body"]


class IndexedSection(NamedTuple):
    title: str
    page: int
    text: str
    parent: str = ""


@dataclass(frozen=True)
class IndexedDocument:
    id: str
    file_name: str
    language: str | None
    names: list[str]  # what people call it by: title, correspondent, parties, reference
    pages: list[str]
    sections: list[IndexedSection]
    document_type: str | None = None
    year: int | None = None


class DocumentHit(NamedTuple):
    id: str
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


@cache
def _word_stemmer(language: str | None) -> Callable[[str], str]:
    return lru_cache(_REMEMBERED_WORDS)(lambda word: " ".join(stems(word, language)))


def _stemmed(text: str, language: str | None) -> str:
    """The stems with spaces between. Most words recur, and looking one up is ten times quicker than stemming it."""
    return " ".join(map(_word_stemmer(language), text.split()))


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
    for field in _ID_FIELDS:
        builder.add_unsigned_field(field, fast=True)
    builder.add_bytes_field("stored", stored=True)
    builder.add_text_field("body", tokenizer_name="whitespace")
    for field in ("names", "opening"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    for field in ("document_type", "year"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    return builder.build()


def _is(field: str, value: str) -> Query:
    return Query.term_query(_schema(), field, value, "basic")


def _any_form(field: str, forms: Iterable[str], boost: float = 1.0) -> Query:
    terms = [Query.term_query(_schema(), field, form, "freq") for form in sorted(forms)]
    return Query.boost_query(Query.disjunction_max_query(terms), boost)


def _any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _any_word(field: str, text: str, boost: float = 1.0) -> Query:
    return _any_of(_any_form(field, forms, boost) for forms in word_forms(text))


def _narrowed(query: Query, condition: Query) -> Query:
    return query.and_must_match(Query.const_score_query(condition, 0))


def _phrase(text: str) -> Query:
    readings = {tuple(stems(text, language)) for language in _STEMMERS}
    phrases = [Query.phrase_query(_schema(), "body", list(words)) for words in sorted(readings) if len(words) > 1]
    return Query.boost_query(Query.disjunction_max_query(phrases), _PHRASE_BOOST)


def _unpacked(entry: tantivy.Document) -> IndexedDocument:
    return msgspec.msgpack.decode(entry["stored"][0], type=IndexedDocument)


class IndexReader:
    """The index as it was at one moment, whatever is written meanwhile. `among` narrows a search to those ids."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher

    def document_count(self) -> int:
        return self._searcher.num_docs

    def document(self, document_id: str) -> IndexedDocument | None:
        found = self._search(_is("id", document_id), 1)
        return _unpacked(self._searcher.doc(found[0][1])) if found else None

    def all_documents(self) -> Iterator[IndexedDocument]:
        for _, address in self._searcher.search(Query.all_query(), max(1, self.document_count())).hits:
            yield _unpacked(self._searcher.doc(address))

    def rank_documents(
        self,
        weights: Mapping[str, float],
        fields: Mapping[TextField, float],
        *,
        limit: int,
        among: Collection[str] | None = None,
        document_type: str | None = None,
        year: int | None = None,
    ) -> list[DocumentHit]:
        """Documents with any of the weighted words in any of the weighted fields, best first."""
        query = _any_of(
            _any_word(field, word, weight * boost)
            for word, weight in weights.items()
            for field, boost in fields.items()
        )
        for field, value in (("document_type", document_type), ("year", year)):
            if value is not None:
                query = _narrowed(query, _is(field, str(value)))
        return self._documents(query, limit, among)

    def documents_with(self, text: str, limit: int, among: Collection[str] | None = None) -> list[DocumentHit]:
        """Documents with all of the words. Those that have them side by side, or in their names, come first."""
        words = [
            (Occur.Must, _any_of([_any_form("body", forms), _any_form("names", forms, _NAME_BOOST)]))
            for forms in word_forms(text)
        ]
        return self._documents(Query.boolean_query([*words, (Occur.Should, _phrase(text))]), limit, among)

    def _documents(self, query: Query, limit: int, among: Collection[str] | None) -> list[DocumentHit]:
        if among is not None:
            query = _narrowed(query, Query.term_set_query(_schema(), "id", list(among)))
        hits = self._search(query, limit)
        parts = [self._searcher.fast_field_values(field, [address for _, address in hits]) for field in _ID_FIELDS]
        return [DocumentHit(_ID.pack(*numbers).hex(), score) for (score, _), *numbers in zip(hits, *parts, strict=True)]

    def _search(self, query: Query, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        # tantivy allocates for the whole limit, and panics on a limit of zero.
        return self._searcher.search(query, max(1, min(limit, self._searcher.num_docs)), count=False).hits


class IndexWriter:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def delete(self, document_ids: Sequence[str]) -> None:
        """Hides the documents from searches. Their text stays in the files until `SearchIndex.purge`."""
        self._writer.delete_documents_by_query(Query.term_set_query(_schema(), "id", document_ids))

    def delete_all(self) -> None:
        self._writer.delete_all_documents()

    def add(self, document: IndexedDocument) -> None:
        file_words = _CAMEL_CASE_JOINT.sub(" ", document.file_name)
        body = _stemmed("\n".join(document.pages), document.language)
        names = _stemmed("\n".join(dict.fromkeys([document.file_name, file_words, *document.names])), document.language)
        entry = tantivy.Document()
        entry.add_text("id", document.id)
        for field, part in zip(_ID_FIELDS, _ID.unpack(bytes.fromhex(document.id)), strict=True):
            entry.add_unsigned(field, part)
        entry.add_text("names", names)
        entry.add_text("opening", " ".join(body.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]))
        entry.add_text("body", body)
        entry.add_text("document_type", document.document_type or "")
        entry.add_text("year", str(document.year or ""))
        entry.add_bytes("stored", msgspec.msgpack.encode(document))
        self._writer.add_document(entry)


class SearchIndex:
    """An index in a folder. Any number of processes may read it while one writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def is_usable(self) -> bool:
        """False when it is missing, damaged, or made by a version with other fields."""
        try:
            return tantivy.Index.exists(str(self.folder)) and self.reader() is not None
        except BaseException as error:
            # A file cut short makes tantivy panic, and the class of a panic cannot be imported.
            if isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException":
                return False
            raise

    def start_afresh(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)
        self.folder.mkdir(parents=True)
        self._open()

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

    def purge(self, document_ids: Collection[str]) -> None:
        """Writes all other documents anew: tantivy has no other way to get deleted text out of its files."""
        before = self.reader()
        with self.writer() as writer:
            writer.delete_all()
            for document in before.all_documents():
                if document.id not in document_ids:
                    writer.add(document)
        del before
        # Files that the first writer's own view still held go only now.
        with self.writer():
            pass

    def _open(self) -> tantivy.Index:
        index = tantivy.Index(_schema(), str(self.folder))
        index.config_reader("manual")
        return index
