"""Writes the answer: the sentences that answer, word for word, each with its source."""

from collections.abc import Collection, Sequence

from docmind_assets.model.answers import Citation, Quote, RetrievedSection, Statement

ANSWER_WORDS = 120  # for each document

Found = tuple[Quote, RetrievedSection]


def generate(
    sections: Sequence[RetrievedSection], *, name_documents: bool, rejected: Collection[str] = ()
) -> list[Statement]:
    """Nothing when no section answers. `rejected` holds quotes that are not to be given again."""
    by_document: dict[str, list[Found]] = {}
    for section in sections:
        found = [(quote, section) for quote in section.quotes if quote.text not in rejected]
        by_document.setdefault(section.document_id, []).extend(found)
    return [
        Statement.citing(quote.text, Citation.of(section, quote.text), name_document=name_documents)
        for found in by_document.values()
        for quote, section in _best(found)
    ]


def _best(found: list[Found]) -> list[Found]:
    """The likeliest quotes that fit into an answer: the best passage's first, each passage in its own order."""
    chosen: dict[str, Found] = {}
    room = ANSWER_WORDS
    for quote, section in sorted(found, key=lambda pair: -pair[0].score):
        length = len(quote.text.split())
        if length <= room and quote.text not in chosen:
            chosen[quote.text] = (quote, section)
            room -= length
    return sorted(chosen.values(), key=lambda pair: (-pair[1].score, pair[0].position))
