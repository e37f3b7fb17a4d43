"""The national tax authority behind a form."""

import re

from docmind_assets.extraction.names.sheet import Sheet
from docmind_assets.extraction.names.vocabulary import phrases, words
from docmind_assets.model.values import Evidence, FieldValue

_CONFIDENCE = 0.92


def find_tax_authority(sheets: list[Sheet]) -> FieldValue | None:
    """A form that an employer or a bank fills in names its authority only in the small print."""
    for cell in (cell for sheet in sheets for cell in sheet.cells):
        for phrase in sorted(phrases("tax_authority")) if not words("tax_authority").isdisjoint(cell.words) else ():
            if found := re.search(r"\W*".join(phrase), cell.line.text, re.IGNORECASE):
                evidence = Evidence(page=cell.sheet.page.number, box=cell.line.box_of(*found.span()), quote=found[0])
                return FieldValue(value=found[0], confidence=_CONFIDENCE, evidence=evidence)
    return None
