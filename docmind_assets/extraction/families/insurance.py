"""Policies and premium notices: the amount is the premium, and a refund is negative."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.relabelling import label_concepts
from docmind_assets.extraction.families import agreements
from docmind_assets.extraction.families.due_dates import add_stated_term
from docmind_assets.extraction.families.signs import make_negative, ranked_amount
from docmind_assets.model.results import Extraction

_MOST_LABEL_WORDS = 4  # a sentence may promise a refund of the premium that it asks for


def refine(reading: Reading, extraction: Extraction) -> None:
    agreements.refine(reading, extraction)
    printed = ranked_amount(reading, extraction)
    if (
        printed
        and "refund" in label_concepts(printed)
        and len(printed.labels[0].cell.text.split()) <= _MOST_LABEL_WORDS
    ):
        make_negative(extraction, "amount")
    add_stated_term(reading, extraction)
