"""Finds account numbers whose check digits are wrong, so that nobody pays to a misprinted or misread one."""

import re
from collections.abc import Iterator

from stdnum.iso7064 import mod_97_10

from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.values import Concern, Evidence

_LABELLED_IBAN = re.compile(
    r"IBAN\W{0,3}([A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2}(?: ?[A-Z]{0,3}\d[A-Z\d]{0,3}\b| ?\d{4})*)(?![\w*])(?! [*Xx]{2})"
)
_SHORTEST_IBAN = 15


def misprinted_ibans(parsed: ParsedDocument) -> Iterator[Concern]:
    seen = set()
    for page in (*parsed.pages[:1], *parsed.pages[1:][-1:]):
        for line in page.lines:
            match = _LABELLED_IBAN.search(line.text) if "IBAN" in line.text else None
            number = match[1].replace(" ", "") if match else ""
            if (
                match
                and len(number) >= _SHORTEST_IBAN
                and number not in seen
                and not mod_97_10.is_valid(number[4:] + number[:4])
            ):
                seen.add(number)
                evidence = Evidence(page=page.number, box=line.box_of(*match.span(1)), quote=line.text)
                message = f"The check digits of IBAN {match[1]} are wrong: compare it with the page before paying."
                yield Concern(code="check_digits", message=message, evidence=evidence)
