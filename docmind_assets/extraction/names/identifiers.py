"""The VAT ids and IBANs that belong to the issuer."""

import re
from collections.abc import Iterator

from docmind_assets.extraction.check_digits import is_iban, is_vat_id
from docmind_assets.extraction.names.sheet import Cell, Sheet
from docmind_assets.extraction.names.vocabulary import has_phrase
from docmind_assets.model.registry import DocumentType

_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b")
_VAT_ID = re.compile(r"\b(?:CHE[- ]?|ATU ?|[A-Z]{2} ?[A-Z]{0,2})\d(?:[ .]?\d){6,11}(?: ?B ?\d\d|[A-Z]{1,2})?\b")
_MAY_HOLD_ONE = re.compile(r"[A-Z]{2}[- ]?\d\d")
_NOT_ALPHANUMERIC = re.compile(r"[^A-Z\d]")
# These print the holder's account, and a statement also those of everybody who paid or was paid.
_PRINTS_OTHER_ACCOUNTS = ("bank_statement", "payslip")


def find_issuer_identifiers(sheets: list[Sheet], document_type: DocumentType, holder: Cell | None) -> list[str]:
    holders_block = _close_block(holder) if holder else []
    accounts: list[str] = []
    vat_ids: list[str] = []
    for cell in (cell for sheet in sheets for cell in sheet.cells if _MAY_HOLD_ONE.search(cell.line.text)):
        text = cell.line.text
        its_accounts = [] if document_type in _PRINTS_OTHER_ACCOUNTS else list(_ibans(text))
        its_vat_ids = []
        if document_type != "bank_statement" or cell.line.box[1] > 0.85 * cell.sheet.page.height:
            its_vat_ids = list(_vat_ids(_IBAN.sub(lambda found: "" if len(found[0]) > 17 else found[0], text)))
        if (its_accounts or its_vat_ids) and cell not in holders_block and not _is_someone_elses(cell):
            accounts += its_accounts
            vat_ids += its_vat_ids
    # Of two VAT ids one is likely the customer's, and a wrong one would merge two firms.
    return list(dict.fromkeys((vat_ids if len(set(vat_ids)) == 1 else []) + accounts))


def _ibans(text: str) -> Iterator[str]:
    for found in _IBAN.finditer(text):
        # The last group may be the next word: "... 3000 BIC".
        readings = (one.replace(" ", "") for one in (found[0], found[0].rpartition(" ")[0]))
        yield from [one for one in readings if is_iban(one)][:1]


def _vat_ids(text: str) -> Iterator[str]:
    return filter(is_vat_id, (_NOT_ALPHANUMERIC.sub("", found[0]) for found in _VAT_ID.finditer(text)))


def _close_block(first: Cell) -> list[Cell]:
    block = [first]
    for cell in first.block_below(7):
        if cell.gap_to(block[-1]) > 1.3:
            break
        block.append(cell)
    return block


def _is_someone_elses(cell: Cell) -> bool:
    above = cell.above if cell.above and cell.gap_to(cell.above) < 1 else None
    below = cell.below if cell.below and cell.below.line.text[0].islower() else None
    around = [word for near in (above, cell.left, cell, below) if near for word in near.words]
    return has_phrase("not_the_issuers", around)
