"""The parts of a question that bound, exclude or include: "over 100 euros", "without VAT", "after credit notes"."""

from dataclasses import dataclass, field
from decimal import Decimal

from docmind_assets.answering.records.direction import PAYING
from docmind_assets.answering.records.query import NotUnderstood
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.answering.records.terms import Term
from docmind_assets.archive.selection import Measure

_LEAST_STEP = Decimal("0.01")
_BEYOND_ANY_DAY = 32
_CREDIT, _TAX = "type:credit_note", "measure:tax"
_NEVER_COUNTED = ("repeat", "type:reminder", "type:quote")
_EXCLUDABLE = ("name", "type", "tag", "own_tag", "subject", "repeat", _TAX)
_COMPARISONS = ("over", "under", "at_least", "at_most")
_NARROWING = (*_COMPARISONS, "between", "code", "number", "tagged")
_DESCRIBING = ("currency", "state", "tag", "not")
_SKIPPED = ("person:my", "from", "to", "towards", "earlier", "already", "vague")


@dataclass
class Modifiers:
    excluded: list[Term] = field(default_factory=list)  # names, types, tags and subjects
    counts_credits: bool | None = None
    measure: Measure = "amount"
    least_amount: Decimal | None = None
    most_amount: Decimal | None = None


def read_modifiers(sentence: Sentence) -> Modifiers:
    found = Modifiers()
    _read_bounds(sentence, found)
    _turn_excluded_states(sentence)
    left_out, kept = _read_exclusions(sentence), _read_inclusions(sentence)
    found.excluded = [term for term in left_out if not term.means(_CREDIT, _TAX, *_NEVER_COUNTED)]
    if any(term.means(_TAX) for term in (*left_out, *kept)):  # "before tax" can only mean the tax on a price
        sentence.take("vague")
    for terms, is_counted in ((kept, True), (left_out, False)):
        if any(term.means(_CREDIT) for term in terms):
            found.counts_credits = is_counted
    # Beside credit notes, "net" means what is left after them.
    is_net = bool(sentence.take("measure:net")) and not (found.counts_credits and not sentence.said(_TAX))
    if is_net or any(term.means(_TAX) for term in left_out):
        found.measure = "net"
    if tax := sentence.take(_TAX):
        if found.measure == "net" or sentence.said("measure:gross"):
            raise NotUnderstood("unclear", tax)
        found.measure = "tax"
    if found.measure == "amount":
        sentence.take("measure:gross")
    return found


def _read_bounds(sentence: Sentence, found: Modifiers) -> None:
    for at in sentence.find("year"):  # "over 2000 euros"
        if sentence.is_at(at + 1, "currency"):
            sentence.terms[at] = Term("number", Decimal(sentence.terms[at].value), sentence.terms[at].text)
    for sign in ((), ("currency",)):
        for second in ((), ("currency",)):
            for run in sentence.take_runs("between|from", *sign, "number", "and|to|until|dash", *second, "number"):
                _check_is_money(sentence, run)
                found.least_amount, found.most_amount = sorted(term.value for term in run if term.kind == "number")
        for run in sentence.take_runs("over|under|at_least|at_most|since|until", *sign, "number"):
            _check_is_money(sentence, run)
            _bound(found, run[0], run[-1].value)
    for pattern in (("currency", "number"), ("number", "currency"), ("number",)):  # "100 euros or more"
        for run in sentence.take_runs(*pattern, "or"):
            amount = next(term.value for term in run if term.kind == "number")
            _bound(found, run[-1]._replace(kind=run[-1].value), amount)
    if found.least_amount and found.most_amount and found.least_amount > found.most_amount:
        raise NotUnderstood("unclear", [term for term in sentence.terms if term.means(*_COMPARISONS, "number")])
    for run in (*sentence.take_runs("currency", "number"), *sentence.take_runs("number", "currency")):
        found.least_amount = found.most_amount = next(term.value for term in run if term.kind == "number")


def _check_is_money(sentence: Sentence, bound: list[Term]) -> None:
    """ "Since 15" and "from 3 to 6" are more likely days or months."""
    if not (bound[0].means(*_COMPARISONS) or sentence.said("currency")) and bound[-1].value < _BEYOND_ANY_DAY:
        raise NotUnderstood("unclear_date", bound)


def _bound(found: Modifiers, comparison: Term, amount: Decimal) -> None:
    # In German, a bill "over" 309,40 is a bill for that amount.
    if comparison.kind == "over" and amount % 1 and not comparison.text.isascii():
        found.least_amount = found.most_amount = amount
    elif comparison.means("over", "at_least", "since"):
        found.least_amount = amount + _LEAST_STEP * (comparison.kind == "over")
    else:
        found.most_amount = amount - _LEAST_STEP * (comparison.kind == "under")


def _turn_excluded_states(sentence: Sentence) -> None:
    """ "Without the unpaid invoices" leaves what is paid."""
    for at in sentence.find("without"):
        has_noun = sentence.is_at(at + 2, "type:bill", "type:purchase")
        is_qualified = sentence.is_at(at + 2 + has_noun, "from", "to", "towards", *_EXCLUDABLE)
        if sentence.is_at(at + 1, "state:unpaid", "state:paid", "verb:paid") and not is_qualified:
            state = sentence.terms[at + 1]
            sentence.terms[at + 1] = Term("state", "paid" if state.value == "unpaid" else "unpaid", state.text)
            sentence.use(at, *([at + 2] if has_noun else []))


def _read_exclusions(sentence: Sentence) -> list[Term]:
    excluded = [term for at in sentence.find("without") for term in _take_objects(sentence, at, 1, _EXCLUDABLE)]
    excluded += [term for at in sentence.find("excluded") for term in _take_objects(sentence, at, -1, _EXCLUDABLE)]
    if not sentence.said(
        *PAYING, "verb:bill", "verb:send", "verb:receive", "field", "renewal", "still"
    ):  # or it negates these
        excluded += [term for at in sentence.find("not") for term in _take_objects(sentence, at, 1, ("name",))]
    for at in sentence.find("before"):
        excluded += _take_objects(sentence, at, 1, (_CREDIT, _TAX))
    for at in sentence.find("deducting"):
        excluded += _take_objects(sentence, at, 1, (_TAX,))
    return excluded


def _read_inclusions(sentence: Sentence) -> list[Term]:
    kept = [term for at in sentence.find("included") for term in _take_objects(sentence, at, -1, (_CREDIT, _TAX))]
    for at in sentence.find("including", "deducting", "after", "with"):
        kept += _take_objects(sentence, at, 1, (_CREDIT, _TAX))
    if kept:  # the other half of "after deducting" or "once ... is subtracted"
        sentence.take("deducting", "included")
        for at in sentence.find("after"):
            if sentence.terms[at + 1 : at + 2] and sentence.terms[at + 1].means("deducting", _CREDIT):
                sentence.use(at)
    if sentence.has_run("type:bill|type:receipt", "and|comma", _CREDIT):
        kept += sentence.take(_CREDIT)
    return kept


def _take_objects(sentence: Sentence, operator: int, step: int, names: tuple[str, ...]) -> list[Term]:
    """The terms that an operator applies to: those next to it, joined by "and". Uses both up if there are any."""
    positions: list[int] = []
    at, is_joined = operator + step, True
    if "type" in names and step > 0 and _are_bills_of_a_name(sentence, at):
        sentence.use(at)
        at += 1
    while sentence.is_at(at, *names, *_SKIPPED, "and", "dash") or _continues_a_list(sentence, at, step, positions):
        term = sentence.terms[at]
        if term.means("and", "comma"):
            is_joined = True
        elif term.means(*names):
            if (
                not is_joined and term.kind != "repeat"
            ):  # "without Orla's receipts" excludes neither all of Orla nor all receipts
                break
            positions.append(at)
            is_joined = False
        at += step
    if not is_joined and sentence.is_at(at, *names) and not _is_plain_pair(sentence, positions[-1], at):
        return []
    if step > 0 and positions and _is_qualified(sentence, positions[-1]):
        return []
    return sentence.use(operator, *positions)[1:] if positions else []


def _is_qualified(sentence: Sentence, last: int) -> bool:
    """ "Without invoices over 100" and "without the refund from May" exclude only some of them."""
    kept = Sentence([term for term in sentence.terms[last:] if not term.means("earlier", "already", "still")])
    noun = int(kept.is_at(1, "type:bill"))  # "the Orla invoice"
    if not kept.is_at(noun, "type"):
        return kept.is_at(1, "state") and kept.is_at(2, "type")
    if kept.is_at(noun + 1, *_NARROWING) or (kept.is_at(noun + 1, "from") and kept.is_at(noun + 2, "period")):
        return True
    if kept.is_at(0, "type:bill"):
        return kept.is_at(1 + kept.is_at(1, "comma"), *_DESCRIBING, "period")
    return not kept.is_at(0, _CREDIT, *_NEVER_COUNTED) and kept.is_at(noun + 1, *_DESCRIBING)


def _are_bills_of_a_name(sentence: Sentence, at: int) -> bool:
    return (
        sentence.is_at(at, "type:bill")
        and sentence.is_at(at + 1, "from", "to", "towards")
        and sentence.is_at(at + 2, "name")
    )


def _continues_a_list(sentence: Sentence, at: int, step: int, positions: list[int]) -> bool:
    """The comma of "without Orla, Halder and Morlat", but not that of "invoices, credit notes excluded"."""
    if not (positions and sentence.is_at(at, "comma")):
        return False
    last = sentence.terms[positions[-1]]
    at += step * (1 + sentence.is_at(at + step, "and"))
    if step < 0 or sentence.is_at(at, "type:bill", "type:purchase", "type:any"):
        return last.kind == "name" and sentence.is_at(at, "name")
    goes_on = sentence.is_at(at + 1, "and") and sentence.is_at(at + 2, *_EXCLUDABLE)
    if sentence.is_at(at, last.kind, "repeat") or (goes_on and sentence.is_at(at, *_EXCLUDABLE)):
        return True
    if sentence.is_at(at, *_EXCLUDABLE) and positions[0] > 1 and not last.means(_CREDIT, _TAX, *_NEVER_COUNTED):
        raise NotUnderstood("unclear", [last, sentence.terms[at]])
    return False


def _is_plain_pair(sentence: Sentence, first: int, second: int) -> bool:
    """ "Without Orla's invoices" and "before credit notes from Orla" are clear."""
    one, other = sentence.terms[first], sentence.terms[second]
    if one.means("name", "subject", "tag", "own_tag") and other.means("type:bill"):
        sentence.use(second)
        return True
    return one.means(_CREDIT, _TAX, *_NEVER_COUNTED)
