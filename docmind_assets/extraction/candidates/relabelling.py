"""Corrects the roles of amounts where the other amounts or the kind of document say more than the label."""

from collections.abc import Callable, Collection
from decimal import Decimal

from docmind_assets.extraction.candidates.arithmetic import TOTAL_ROLES, AmountMention, magnitude, summing_up
from docmind_assets.extraction.candidates.labels import Concepts
from docmind_assets.model.results import Routing

_CHARGES = ("total", "grand_total", "gross", "new_charges")
_BALANCES = ("credit", "outstanding", "amount_due", "closing_balance")
_TENDERS = ("card", "paid", "total_paid", "payment")


def relabel(mentions: list[AmountMention], routing: Routing | None) -> None:
    _relabel_large_taxes(mentions)
    _relabel_last_carry_over(mentions)
    _relabel_past_debits(mentions)
    for kind in (routing.document_type, routing.subtype or "") if routing else ():
        for rule in _RULES.get(kind, ()):
            rule(mentions)


def label_concepts(mention: AmountMention) -> Concepts:
    return mention.labels[0].cell.concepts() if mention.labels else frozenset()


def _give_role(mention: AmountMention, role: str) -> None:
    if mention.role == "credit":
        mention.traits.append("in_credit")  # its sign must outlive its role
    mention.labels[0] = mention.labels[0]._replace(role=role)


def _with_role(mentions: list[AmountMention], roles: Collection[str]) -> list[AmountMention]:
    return summing_up([one for one in mentions if one.role in roles and one.found.value])


def _labelled(mentions: list[AmountMention], concept: str) -> set[Decimal]:
    return {magnitude(one) for one in mentions if concept in label_concepts(one)} - {Decimal(0)}


def _relabel_large_taxes(mentions: list[AmountMention]) -> None:
    """ "Incl. VAT" labels the tax on one receipt and the total on the next; only the size tells."""
    sizes = [magnitude(one) for one in mentions if one.role != "cash" and "whole_number" not in one.traits]
    largest = max(sizes, default=0)
    for mention in mentions:
        is_large = mention.role == "tax" and 2 * magnitude(mention) > largest
        if is_large and label_concepts(mention) & {"including", "included"}:
            _give_role(mention, "gross")


def _relabel_last_carry_over(mentions: list[AmountMention]) -> None:
    """What is carried forward with no amount after it goes to the next statement, not to the next page."""
    if mentions and "carry_over" in label_concepts(mentions[-1]):
        _give_role(mentions[-1], "closing_balance")


def _relabel_past_debits(mentions: list[AmountMention]) -> None:
    """A direct debit between the old balance and the new one has been collected already."""
    roles = [mention.role for mention in mentions]
    if "previous" in roles and "closing_balance" in roles:
        for mention in mentions[roles.index("previous") : roles.index("closing_balance")]:
            if mention.role == "amount_due" and "debit" in label_concepts(mention):
                _give_role(mention, "paid")


def _relabel_settled_charges(mentions: list[AmountMention]) -> None:
    """Where old balance + charges - payments is printed too, the charges are only a step towards it."""
    payments = [magnitude(one) for one in _with_role(mentions, ("paid", "total_paid"))]
    carried = {Decimal(0), *map(magnitude, _with_role(mentions, ("previous",)))}
    changes = {old - paid for old in carried for paid in (*payments, sum(payments, Decimal(0))) if paid} - {0}
    balances = [
        (one, -magnitude(one) if one.role == "credit" else one.found.value) for one in _with_role(mentions, _BALANCES)
    ]
    # With nothing carried over, a taxed total is the expense to book, and what remains to pay is only a part of it.
    is_expense = len(carried) == 1 and bool(_with_role(mentions, ("tax",)))
    for charges in _with_role(mentions, _CHARGES):
        results = {magnitude(charges) + change for change in changes} - {magnitude(charges)}
        for balance, owed in balances:
            if owed in results and (owed < 0 or not is_expense):
                _give_role(charges, "other")
                _give_role(balance, "amount_due")


def _relabel_tipped_total(mentions: list[AmountMention]) -> None:
    """A tip that is added at the card terminal makes the payment the total."""
    tips = _labelled(mentions, "tip")
    for total in _with_role(mentions, TOTAL_ROLES):
        for tender in _with_role(mentions, _TENDERS):
            if magnitude(tender) - magnitude(total) in tips:
                _give_role(total, "subtotal")
                _give_role(tender, "grand_total")


def _relabel_cash_back(mentions: list[AmountMention]) -> None:
    """Cash that is drawn at the till is charged to the card, but buys nothing."""
    drawn = _labelled(mentions, "cash_back")
    charged = {magnitude(total) + cash for total in _with_role(mentions, TOTAL_ROLES) for cash in drawn}
    for tender in _with_role(mentions, _TENDERS):
        if magnitude(tender) in charged:
            _give_role(tender, "other")


def _relabel_original_total(mentions: list[AmountMention]) -> None:
    """A credit note may be for a part of the invoice whose total it repeats."""
    totals = _with_role(mentions, {*TOTAL_ROLES, "credit"})
    cited = [one for one in totals if "original" in label_concepts(one) and one.role != "credit"]
    if len(cited) < len(totals):
        for mention in cited:
            _give_role(mention, "other")


def _relabel_partial_refund(mentions: list[AmountMention]) -> None:
    """Beside the "original total", what is refunded is the receipt's own total."""
    refunds = [one for one in _with_role(mentions, ("credit",)) if "refund" in label_concepts(one)]
    totals = _with_role(mentions, TOTAL_ROLES)
    if refunds and totals and all("original" in label_concepts(one) for one in totals):
        _relabel_original_total(mentions)
        _give_role(refunds[-1], "total")


def _relabel_credit_balances(mentions: list[AmountMention]) -> None:
    """At a bank, "Saldo zu Ihren Gunsten" is a balance like any other."""
    for mention in mentions:
        if mention.role in ("credit", "outstanding") and _names_a_side(label_concepts(mention)):
            _give_role(mention, "closing_balance")


def _names_a_side(concepts: Concepts) -> bool:
    return "balance" in concepts and not concepts.isdisjoint({"credit", "overdrawn"})


def _relabel_tax_refunds(mentions: list[AmountMention]) -> None:
    """On an invoice a "tax refund" is a part of the total; from the tax office it is the result."""
    for mention in mentions:
        if mention.role in ("tax", "tax_due", "paid") and "refund" in label_concepts(mention):
            _give_role(mention, "credit")


_RULES: dict[str, tuple[Callable[[list[AmountMention]], None], ...]] = {
    "utility_bill": (_relabel_settled_charges,),
    "receipt": (_relabel_tipped_total, _relabel_cash_back, _relabel_partial_refund),
    "credit_note": (_relabel_original_total,),
    "bank_statement": (_relabel_credit_balances,),
    "tax_document": (_relabel_tax_refunds,),
}
