"""The public body behind a tax document or an official letter."""

import re

from docmind_assets.extraction.names.features import Described
from docmind_assets.extraction.names.sheet import Sheet
from docmind_assets.extraction.names.vocabulary import phrases, words
from docmind_assets.model.values import Evidence, FieldValue

_NATIONAL, _NAMED_ON_TOP = 0.92, 0.7


def find_tax_authority(sheets: list[Sheet], described: list[Described]) -> FieldValue | None:
    """A form that an employer or a bank fills in names its authority only in the small print."""
    for cell in (cell for sheet in sheets for cell in sheet.cells):
        for phrase in phrases("tax_authority") if not words("tax_authority").isdisjoint(cell.words) else ():
            if found := re.search(r"\W*".join(phrase), cell.line.text, re.IGNORECASE):
                evidence = Evidence(page=cell.sheet.page.number, box=cell.line.box_of(*found.span()), quote=found[0])
                return FieldValue(value=found[0], confidence=_NATIONAL, evidence=evidence)
    name = next((one.name for one in described if "authority" in one.features and "prose" not in one.features), None)
    return FieldValue(value=name.text, confidence=_NAMED_ON_TOP, evidence=name.evidence()) if name else None
