"""Whether a bill says that it is settled, and which invoices a document cites."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.candidates.sheets import Cell, Sheet

_INVOICE_ROLES = ("invoice_number", "invoice", "original_invoice")


def is_marked_paid(reading: Reading) -> bool:
    """By a stamp, a sentence such as "Betrag dankend erhalten", or a balance of zero after a payment."""
    roles = {mention.role for mention in reading.amounts if mention.found.value}
    balances = [one.found.value for one in reading.amounts if one.role in ("outstanding", "amount_due", "balance")]
    if "previous" in roles:  # that payment was for the last bill
        return False
    if balances and roles & {"paid", "total_paid", "card", "cash", "payment"}:
        return not balances[-1]
    return any(_says_paid(sheet, cell) for sheet in reading.sheets_of_the_bill for cell in sheet.cells)


def cited_invoices(reading: Reading) -> list[str]:
    cited = (one for one in reading.references if one.role in _INVOICE_ROLES)
    return list(dict.fromkeys(one.value for one in cited if not {"is_date", "tiny"} & set(one.traits)))


def _says_paid(sheet: Sheet, cell: Cell) -> bool:
    concepts = cell.concepts() if cell.has_word else frozenset()
    if "settled" in concepts:
        return not concepts & {"unless", "until", "ignore"}
    is_stamp = "stamp" in concepts and cell.text.isalpha()
    return is_stamp and not any(other.amounts for other in sheet.beside(cell)[1]) and not _heads_a_column(sheet, cell)


def _heads_a_column(sheet: Sheet, cell: Cell) -> bool:
    below = sheet.below(cell, cell.line.box[0], cell.line.box[2])
    return below is not None and bool(below.amounts) and sum(map(len, sheet.beside(cell))) > 1
