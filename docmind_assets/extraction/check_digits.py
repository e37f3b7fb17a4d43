"""The check digits of IBANs and VAT ids, so that nobody pays to, or is known by, a misprinted or misread one."""

import re

from stdnum.ch import vat as swiss_vat
from stdnum.eu import vat as eu_vat
from stdnum.gb import vat as british_vat
from stdnum.iso7064 import mod_97_10

from docmind_assets.model.pages import ParsedDocument

_GROUP_WITH_DIGIT = r" ?(?:\d{4}|[A-Z]{0,3}\d[A-Z\d]{0,3}\b)"
_NOT_MASKED = r"(?![\w*])(?! [*Xx]{2})"
_LABELLED_IBAN = re.compile(
    rf"IBAN\W{{0,3}}([A-Z]{{2}}\d\d(?: ?[A-Z\d]{{4}}){{2}}(?:{_GROUP_WITH_DIGIT}){{1,6}}+){_NOT_MASKED}"
)
_SHORTEST_IBAN = 15


def misprinted_ibans(parsed: ParsedDocument) -> list[str]:
    """As printed."""
    lines = (line.text for page in parsed.pages for line in page.lines)
    printed = dict.fromkeys(iban for text in lines if "IBAN" in text for iban in _LABELLED_IBAN.findall(text))
    return [
        iban for iban in printed if len(compact := iban.replace(" ", "")) >= _SHORTEST_IBAN and not is_iban(compact)
    ]


def is_iban(compact: str) -> bool:
    return len(compact) >= _SHORTEST_IBAN and bool(mod_97_10.is_valid(compact[4:] + compact[:4]))


def is_vat_id(compact: str) -> bool:
    if compact.startswith("CHE"):
        return bool(swiss_vat.is_valid(compact) or swiss_vat.is_valid(compact + "MWST"))
    return bool((british_vat if compact.startswith("GB") else eu_vat).is_valid(compact))
