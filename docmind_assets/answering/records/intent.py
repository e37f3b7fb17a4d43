"""What a question wants to know: the operation, the field and the grouping."""

from docmind_assets.answering.records.direction import PAYING
from docmind_assets.answering.records.query import PICKS, NotAboutRecords, NotUnderstood, Operation
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.archive.sums import Grouping

BOOKED = ("type:bill", "type:utility_bill", "type:receipt", "type:purchase", "type:credit_note")
MONEY_VERBS = ("verb:spend", "verb:cost", "verb:pay", "verb:paid", "verb:bill", "verb:owe", "verb:earn")
_GROUPS = "unit:month|unit:quarter|unit:year|unit:correspondent|unit:type|unit:tag"
_SPECIAL: tuple[Operation, ...] = ("gaps", "average", "count", *PICKS)
_MOST_PICKED = 100


def read_field(sentence: Sentence) -> str | None:
    """The field that a look-up asks for."""
    if printed := sentence.take("field:iban", "field:amount"):
        return _printed_field(sentence, printed[0].value)
    asks_when = sentence.said("ask:when") or sentence.has_run("ask:latest", "person:i", "modal")  # "the latest I can"
    if asks_when or sentence.said("field"):
        sentence.take("unreal")
    stops_renewal = sentence.said("renewal") and sentence.said("avoid", "not", "before")
    if sentence.said("field:notice_deadline") or stops_renewal:
        asks_when |= bool(sentence.take("notice_period")) and sentence.said("name")  # the answer quotes the clause
        if sentence.said("ask:how_much") or not (asks_when or sentence.said("ask:which", "period")):
            raise NotAboutRecords  # "how much notice" is in the clause
        sentence.take("field:notice_deadline", "field:expiry_date", "renewal", "avoid", "beside_notice")
        sentence.take("not", "before", "condition", "without", "edge", "duration")
        return "notice_deadline"
    if sentence.has_run("ask:which", "type") and not sentence.said("period", "field") and sentence.take("renewal"):
        return "renewal"
    if sentence.take("field:expiry_date") or (sentence.said("duration") and sentence.take("step:-1")):  # "does it last"
        sentence.take("duration")
        return "expiry_date"
    is_to_pay = sentence.said(*PAYING) and sentence.said("modal", "last_day")
    if sentence.take("field:due_date") or (asks_when and is_to_pay) or sentence.has_run("verb:pay", "ask:when"):
        if sentence.said("name", "code"):  # else "how long do we have to pay" asks for a contract's terms
            sentence.take("duration")
        return "due_date"
    if sentence.take("field:reference_number") and not sentence.said("code"):
        # A customer, tax or phone number is not the document's own.
        if not sentence.said("type") or sentence.has_run("unit|measure|subject|tag|unknown", "field:reference_number"):
            raise NotAboutRecords
        return "reference_number"
    if sentence.said("verb:pay", "verb:paid", "state") and (asks_when or not sentence.said("ask")):
        is_yes_or_no = sentence.terms[0].means("earlier", "type", "person:my") and not sentence.said("what")
        return (
            "paid"
            if asks_when or sentence.said("code") or (is_yes_or_no and sentence.said("name", "subject"))
            else None
        )
    return "issue_date" if asks_when else None


def _printed_field(sentence: Sentence, field: str) -> str:
    """An issuer's IBAN, or the amount of a bank statement, which is its closing balance."""
    if sentence.said("ask:when", "ordinal:1", *(f"ask:{name}" for name in _SPECIAL if name != "latest")):
        raise NotAboutRecords
    if field == "amount" and sentence.said("verb"):  # "what arrived in my account"
        raise NotAboutRecords
    sentence.take("edge:end", "unreal")
    return field


def read_grouping(sentence: Sentence) -> Grouping | None:
    runs = [
        *sentence.take_runs("per|by|after", _GROUPS),
        *sentence.take_runs("ask:which|ask:largest|ask:smallest", _GROUPS),
    ]
    runs += sentence.take_runs("per|by|after", "verb:earn", "unit:correspondent")  # "by client"
    if sentence.said("ask:average"):
        list(sentence.take_runs("per", "|".join(BOOKED)))
    if not runs and (sentence.said("ask:average") or _is_habitual(sentence)):  # "im Monat"
        runs += sentence.take_runs("unit:month|unit:year")
    groups = {run[-1].value for run in runs}
    if sentence.has_run("ask:count", "unit:correspondent") or sentence.has_run("ask:count", "verb", "unit"):
        raise NotAboutRecords  # documents are counted, not correspondents
    if sentence.take("unit:correspondent") and not sentence.said("name") and sentence.said("ask:largest", "ask:list"):
        groups.add("correspondent")
    if sentence.take("ask:who") and not sentence.said("name"):
        groups.add("correspondent")
    if sentence.said("ask:largest", "ask:smallest") and not groups:  # "what month was the dearest"
        groups = {term.value for term in sentence.take("unit:month", "unit:quarter", "unit:year")}
    if len(groups) > 1:
        raise NotUnderstood("unclear", [term for term in sentence.terms if term.means("unit", "ask:who")])
    return groups.pop() if groups else None


def _is_habitual(sentence: Sentence) -> bool:
    """ "What do I pay?", not "What did I pay?" """
    return sentence.said("verb:spend", "verb:pay", "verb:cost") and not sentence.said("earlier", "period", "ask:total")


def read_operation(sentence: Sentence, field: str | None, by: Grouping | None) -> Operation:
    asked = {str(term.value) for term in sentence.terms if term.kind == "ask"}
    if sentence.has_run("ask:count", "currency"):  # "how many euros"
        asked = asked - {"count"} | {"how_much"}
    sentence.take("ask")
    asked |= {"latest" for _ in sentence.take("step:-1", "ordinal:last")}
    if any(sentence.has_run("step:0", *between, "type:bill") for between in ((), ("subject|name",))):
        asked.add("latest")  # "the current bill"
    asked |= {"earliest" for _ in sentence.take("ordinal:1")}
    if (
        field in ("due_date", "expiry_date", "notice_deadline")
        and sentence.take("step:1")
        and field != "notice_deadline"
    ):
        asked.add("earliest")
    if field in ("notice_deadline", "iban", "amount"):
        return "lookup"
    special = [name for name in _SPECIAL if name in asked]
    if len(special) > 1:
        raise NotUnderstood("unclear", [term for term in sentence.terms if term.means("ask", "step", "ordinal")])
    if special and not (special == ["count"] and "how_much" in asked):
        return special[0]
    if by in ("month", "quarter") and _is_habitual(sentence) and sentence.said("what", "ask:how_much"):
        return "average"
    is_about_money = bool(asked & {"how_much", "total"})
    if field and not (is_about_money and field in ("due_date", "issue_date")):
        return "lookup"
    wants_documents = bool(asked & {"list", "which"}) and sentence.said("type", "state")
    wants_documents |= sentence.has_run("what", "type") and not sentence.said(*MONEY_VERBS)
    return "list" if wants_documents and not is_about_money else "sum"


def read_limit(sentence: Sentence) -> int:
    """The 3 of "the 3 largest" or "the last three invoices"."""
    picks = ("ask:largest", "ask:smallest", "ask:latest", "ask:earliest", "step:-1", "ordinal:1")
    for at in sentence.find("number"):
        number = sentence.terms[at].value
        beside = sentence.terms[max(at - 1, 0) : at + 2]
        if number % 1 == 0 and 0 < number <= _MOST_PICKED and any(term.means(*picks) for term in beside):
            sentence.use(at)
            return int(number)
    return 1
