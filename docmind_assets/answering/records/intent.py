"""What a question wants to know: the operation, who billed whom, and the paid state."""

from docmind_assets.answering.records.query import PICKS, NotAboutRecords, NotUnderstood, Operation
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.archive.sums import Grouping

BOOKED = ("type:bill", "type:utility_bill", "type:receipt", "type:purchase", "type:credit_note")
MONEY_VERBS = ("verb:spend", "verb:cost", "verb:pay", "verb:paid", "verb:bill", "verb:owe", "verb:earn")
_PAYING = ("verb:pay", "verb:paid", "state:paid")
_GROUPS = "unit:month|unit:quarter|unit:year|unit:correspondent|unit:type|unit:tag"
_SPECIAL: tuple[Operation, ...] = ("gaps", "average", "count", *PICKS)
_MOST_PICKED = 100


def read_direction(sentence: Sentence) -> bool | None:
    """True for the owner's own invoices, False for other people's, None when the question leaves it open."""
    is_subject, is_object = sentence.said("person:i"), sentence.said("person:me")
    sentence.take("giver")
    if sentence.said("person:other") and sentence.said("verb:spend") and not (is_subject or is_object):
        raise NotUnderstood("not_understood", sentence.take("person:other"))
    if sentence.said("verb:earn"):
        if sentence.said("verb:spend", "verb:cost") and not sentence.said("type:bill"):
            raise NotUnderstood("unclear", sentence.take("verb:earn", "verb:spend", "verb:cost"))
        return True
    if sentence.said("verb:spend", "verb:cost") and not sentence.said("verb:bill", "verb:send"):
        # Money that goes out is spent, but invoices that go out are the owner's.
        return sentence.said("outward") and sentence.has_run("ask:count|ask:which", "type:bill")
    if sentence.said("verb:receive"):
        return _direction_of_receiving(sentence)
    if sentence.said("verb:bill", "verb:send") or _is_a_verb(sentence):
        return False if is_object else True if is_subject and not _is_anothers_act(sentence) else None
    if sentence.said("verb:pay", "verb:paid", "verb:owe"):
        return False if is_subject else True if is_object and not sentence.said("type:credit_note") else None
    is_paid_to_me = sentence.said("state") and sentence.has_run("to", "person:me") and not sentence.said("type")
    return is_paid_to_me or None


def _direction_of_receiving(sentence: Sentence) -> bool | None:
    """Whoever receives an invoice spends, and whoever receives money earns."""
    if sentence.said("giver"):
        return sentence.said("type:bill")
    if sentence.said("verb:paid", "verb:pay") and not sentence.said("type"):
        return True
    if sentence.said("type", "verb:bill", "subject"):
        return None if sentence.has_run("per", "type") else False
    if sentence.said("name") and not (sentence.said("person:i") and sentence.said("ask:how_much", "ask:total")):
        return None
    return sentence.said("ask:how_much", "ask:total")


def _is_a_verb(sentence: Sentence) -> bool:
    """As in "did I invoice". A plural is a noun, and so is any German word."""
    follows_i = sentence.has_run("person:i", "type:bill") or sentence.has_run(
        "person:i", "step:-1|ordinal:1", "type:bill"
    )
    return follows_i and any(term.text.lower() in ("invoice", "bill") for term in sentence.terms)


def _is_anothers_act(sentence: Sentence) -> bool:
    """ "Have I paid what Arvo billed?" """
    return sentence.said("verb:pay", "verb:paid", "verb:owe", "state", "verb:spend") and sentence.has_run(
        "name", "verb:bill|verb:send|earlier"
    )


def read_paid_state(sentence: Sentence, field: str | None) -> bool | None:
    """ "What did I pay?" asks for spending. Only words about the state of an invoice select by it."""
    about_paying = sentence.said(*_PAYING)
    is_negated = about_paying and len(sentence.find("not")) == 1 and _negates_paying(sentence)
    if is_negated:
        sentence.take("not")
    is_to_pay = _is_still_to_pay(sentence, field)
    if sentence.take("state:unpaid", "state:overdue") or sentence.said("verb:owe") or is_negated or is_to_pay:
        if sentence.has_run("verb:paid|state:paid", "and|comma") and not is_negated:
            raise NotUnderstood("unclear", [term for term in sentence.terms if term.means("state", "verb:paid")])
        sentence.take("state:paid")
        return False
    if sentence.take("state:paid") or sentence.has_run("verb:paid", "type"):
        return True
    if sentence.said("verb:receive") and sentence.said("already") and not sentence.said("type"):
        return True
    is_of_documents = sentence.said("ask:count", "ask:which", "ask:list") or not sentence.said("person:i", "person:me")
    if sentence.said("verb:paid") and (sentence.said("already") or (is_of_documents and sentence.said("type:bill"))):
        return None if sentence.said("measure:tax") else True
    return None


def _is_still_to_pay(sentence: Sentence, field: str | None) -> bool:
    if sentence.said("verb:pay") and sentence.said("still"):
        return True
    if sentence.said("earlier"):
        return False
    if not sentence.said(*_PAYING):  # "what is left with Arvo"
        return field is None and sentence.said("still")
    # "I need to add up my payments" obliges nobody to pay.
    telling = Sentence([term for term in sentence.terms if term.means("modal:must", "ask", "what", *_PAYING)])
    if is_obliged := telling.has_run("modal:must", "|".join(_PAYING)):
        sentence.take("unreal")
    return is_obliged


def _negates_paying(sentence: Sentence) -> bool:
    """In "paid invoices that are not from Arvo", it negates something else."""
    [at] = sentence.find("not")
    following = [
        term for term in sentence.terms[at + 1 :] if not term.means("person", "still", "earlier", "verb:receive")
    ]
    if following and following[0].kind == "name" and not sentence.terms[at + 1].means("from"):
        following.pop(0)
    return bool(following) and following[0].means(*_PAYING)


def read_field(sentence: Sentence) -> str | None:
    """The field that a look-up asks for."""
    asks_when = sentence.said("ask:when")
    if asks_when or sentence.said("field"):
        sentence.take("unreal")
    stops_renewal = sentence.said("renewal") and sentence.said("avoid", "not", "before")
    if sentence.said("field:notice_deadline") or stops_renewal:
        if not (asks_when or sentence.said("ask:which", "period")):  # "how much notice" is in the clause
            raise NotAboutRecords
        sentence.take("field:notice_deadline", "field:expiry_date", "renewal", "avoid", "beside_notice")
        sentence.take("not", "before", "condition", "without", "edge", "duration")
        return "notice_deadline"
    if sentence.take("field:expiry_date") or (sentence.said("duration") and sentence.take("step:-1")):  # "does it last"
        sentence.take("duration")
        return "expiry_date"
    is_to_pay = sentence.said(*_PAYING) and sentence.said("modal", "last_day")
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


def read_grouping(sentence: Sentence) -> Grouping | None:
    runs = [
        *sentence.take_runs("per|by|after", _GROUPS),
        *sentence.take_runs("ask:which|ask:largest|ask:smallest", _GROUPS),
    ]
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
    asked |= {"earliest" for _ in sentence.take("ordinal:1")}
    if (
        field in ("due_date", "expiry_date", "notice_deadline")
        and sentence.take("step:1")
        and field != "notice_deadline"
    ):
        asked.add("earliest")
    if field == "notice_deadline":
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
