"""Contracts and insurance policies, whose dates and terms are mostly written in sentences."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.contracts.find import find_contract
from docmind_assets.model.results import Extraction


def refine(reading: Reading, extraction: Extraction) -> None:
    found = find_contract(reading.parsed, reading.routing, reading.decided_day_order)
    extraction.fields = found.fields | extraction.fields
    extraction.terms = found.terms
