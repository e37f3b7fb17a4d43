"""The national tax authority behind a form."""

import re

from docmind_assets.extraction.names.sheet import Sheet
from docmind_assets.model.values import Evidence, FieldValue

_CONFIDENCE = 0.92
_SIGNS = {
    "Internal Revenue Service": r"internal revenue service|omb no\.? ?1545-|\birs\.gov",
    "HM Revenue & Customs": r"hm revenue (?:&|and) customs|\bhmrc\b",
    "Canada Revenue Agency": r"canada revenue agency",
    "Australian Taxation Office": r"australian taxation office",
    "Direction générale des Finances publiques": r"finances publiques|impots\.gouv\.fr",
    "Belastingdienst": r"belastingdienst",
    "Agencia Tributaria": r"agencia tributaria",
    "Agenzia delle Entrate": r"agenzia delle entrate",
}
_ANY_SIGN = re.compile("|".join(f"({sign})" for sign in _SIGNS.values()), re.IGNORECASE)


def find_tax_authority(sheets: list[Sheet]) -> FieldValue | None:
    """A form that an employer or a bank fills in shows its authority only in the small print."""
    for cell in (cell for sheet in sheets for cell in sheet.cells):
        if (found := _ANY_SIGN.search(cell.line.text)) and found.lastindex:
            evidence = Evidence(page=cell.sheet.page.number, box=cell.line.box_of(*found.span()), quote=found[0])
            return FieldValue(value=list(_SIGNS)[found.lastindex - 1], confidence=_CONFIDENCE, evidence=evidence)
    return None
