"""Tells questions about the records from those that a document's text has to answer."""

from docmind_assets.answering.records.direction import PAYING, asks_for_debtors
from docmind_assets.answering.records.intent import BOOKED, MONEY_VERBS
from docmind_assets.answering.records.query import RecordQuery
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.archive.catalog import Catalog
from docmind_assets.model.registry import BOOKED_TYPES

_FIGURES = ("ask:how_much", "ask:total", "ask:average", "ask:largest", "ask:smallest")
_OWN_MONEY = ("verb:spend", "verb:earn", "verb:owe")


def may_be_about_records(sentence: Sentence) -> bool:
    is_terse = sentence.said("name") and sentence.said("year", "month", "unit") and not sentence.said("unknown", "what")
    is_terse |= sentence.said("versus", "compared") and sentence.said("name", "subject", "tag")
    return is_terse or sentence.said("ask", "verb", "type", "field", "state", "measure", "still", "difference")


def asks_for_a_figure(sentence: Sentence, catalog: Catalog) -> bool:
    """Then a question that is not understood is refused: a quoted amount would pass for the total."""
    if not catalog.sides_of(None) or sentence.said("type:contract", "type:insurance_document", "condition", "code"):
        return False
    is_billed_by = any(catalog.sides_of(term.value) for term in sentence.terms if term.kind == "name")
    is_dated = sentence.said("period", "year", "month")
    if is_dated and sentence.said("measure:tax") and sentence.said("verb:owe"):
        return True
    if sentence.said("modal", "unreal") or (sentence.said("name") and not (is_billed_by or is_dated)):
        return False
    is_about_terms = not sentence.said("ask:how_much", "ask:total", "earlier")  # "do we get the lowest price"
    is_personal, is_past = sentence.said("person"), sentence.said("earlier")
    is_excepting = sentence.has_run("verb:spend|verb:earn", "without", "type") and not sentence.said("unknown")
    wants_figure = sentence.said(*_FIGURES) or (sentence.said("ask:count") and sentence.said(*BOOKED, *MONEY_VERBS))
    if sentence.said("difference") and is_dated and is_personal:
        return True
    if sentence.said(*_OWN_MONEY) and (
        is_dated or is_billed_by or is_excepting or (is_personal and wants_figure and not is_about_terms)
    ):
        return True
    if is_dated and is_billed_by and sentence.said("verb:cost") and not sentence.said("ask", "what"):
        return True  # "orla costs summer 2026"
    if not (wants_figure or (sentence.said("what") and sentence.said(*MONEY_VERBS))):
        return False
    is_about_bookings = sentence.said(*BOOKED, *MONEY_VERBS)
    if is_dated or is_billed_by:
        return is_about_bookings or (is_dated and is_billed_by) or sentence.said("ask:total", "ask:average")
    return is_about_bookings and (is_past or (sentence.said(*BOOKED) and sentence.said("ask:total", "ask:count")))


def is_anchored(query: RecordQuery, sentence: Sentence, catalog: Catalog, *, is_scoped: bool) -> bool:
    """ "How much does it cost?" and "When are invoices due?" are understood, but they ask what a contract says."""
    selection = query.selection
    types = set(selection.types or catalog.types_of(None))
    is_booked = types <= set(BOOKED_TYPES)
    if not catalog.types_of(selection.correspondents) & types:
        # A contract may tell what was paid once, such as a deposit, but not what was paid in a year or to a bank.
        has_no_clause = sentence.said("period") or catalog.types_of(selection.correspondents) == {"bank_statement"}
        is_own_payment = sentence.said(*PAYING) and sentence.said("person:i") and has_no_clause
        return is_booked and (sentence.said("verb:spend") or is_own_payment) and sentence.said("earlier")
    is_specific = sentence.said("name", "code", "period", "subject", "tag", "own_tag") or bool(query.subjects)
    if query.operation == "lookup":
        is_own = sentence.said("person:my", "ask:which") or (sentence.said("person") and sentence.said("type"))
        is_open = selection.paid is False and sentence.said("what", "ask:list", "still")
        return is_specific or is_scoped or query.field == "amount" or (is_own and sentence.said("type")) or is_open
    if query.is_difference and is_scoped:
        return False
    if not is_booked:
        is_priced = query.operation in ("sum", "average", "largest", "smallest")
        is_plain = sentence.said("type") and not sentence.said("modal", "refers")
        return sentence.said(*MONEY_VERBS, "type:payslip") if is_priced else is_plain
    if query.operation == "gaps" or asks_for_debtors(sentence):
        return True
    if is_scoped and not is_specific:
        return sentence.said("ask:how_much", "ask:total") or (sentence.said("what") and sentence.said("measure"))
    is_past_payment = sentence.said(*MONEY_VERBS) and sentence.said("earlier", "still") and sentence.said("person")
    is_past_payment |= sentence.said("verb:bill", "verb:paid") and sentence.said("person") and sentence.said("currency")
    return is_specific or is_past_payment or sentence.said(*BOOKED, "type:reminder", "type:any", *_OWN_MONEY, "state")
