"""The parties to a contract, read from its opening."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docmind_assets.extraction.contracts.prose import Prose
from docmind_assets.extraction.contracts.wording import wording
from docmind_assets.extraction.names.candidates import has_legal_form
from docmind_assets.extraction.names.vocabulary import is_word_of, words
from docmind_assets.model.values import FieldValue
from docmind_assets.text.names import compare_names, name_key, name_words, plain_words

_OPENING = 4000  # characters
_INTRODUCTION = 900  # characters after "between" in which the other parties are named
_MOST_PARTIES = 6
_TOKEN = re.compile(r"[^\s,;:()\[\]“”„\"]+|[,;:()\[\]“”„\"\n\t]")
_ROLE_REACH = 320

# How often a name found in each way is a party.
_INTRODUCED, _LABELLED, _DEFINED, _MENTIONED = 0.93, 0.9, 0.85, 0.6


@dataclass(slots=True)
class Party:
    name: str
    start: int
    end: int
    confidence: float
    is_customer: bool = False

    @property
    def is_firm(self) -> bool:
        plain = plain_words(self.name)
        return has_legal_form(plain) or any(is_word_of("business", word) for word in plain)

    def as_field(self, prose: Prose) -> FieldValue:
        return FieldValue(value=self.name, confidence=self.confidence, evidence=prose.evidence(self.start, self.end))


def find_parties(prose: Prose) -> list[Party]:
    """Each once, the surest first."""
    names = list(_capitalised_runs(prose.text[:_OPENING]))
    for name in names:
        _weigh(prose, name)
    parties: dict[str, Party] = {}
    for name in sorted((name for name in names if name.confidence), key=lambda name: -name.confidence):
        key = name_key(name.name)
        if all(compare_names(key, known) == "different" for known in parties):
            parties[key] = name
    sure = [party for party in parties.values() if party.confidence > _MENTIONED]
    return sure[:_MOST_PARTIES] if len(sure) > 1 else list(parties.values())[:2]


def _weigh(prose: Prose, party: Party) -> None:
    text = prose.lowered
    before = text[max(0, party.start - 60) : party.start]
    label = wording("party_label_before", "$").search(before)
    role = wording("role_after").match(text, party.end, party.end + _ROLE_REACH)
    label_words = set(plain_words(label[0])) if label else set()
    role_words = set(plain_words(text[role.end() : role.end() + 70].partition(")")[0])[:6]) if role else set()
    is_labelled = not label_words.isdisjoint(words("customer_role") | words("provider_role"))
    party.is_customer = not words("customer_role").isdisjoint(label_words if is_labelled else role_words)
    plain = plain_words(party.name)
    is_firm = has_legal_form(plain)
    is_person = 1 < len(plain) < 5 and not words("given_name").isdisjoint(plain)
    is_described = bool(wording("description_after").match(text, party.end))
    if _is_introduced(text, party, before, is_firm or is_person or is_described or bool(role)):
        party.confidence = _INTRODUCED if is_firm or role else _DEFINED
    elif is_labelled and len(plain) > 1:
        party.confidence = _LABELLED
    elif (is_firm and (role or is_described)) or (is_person and role and party.is_customer):
        party.confidence = _DEFINED
    elif is_firm:
        party.confidence = _MENTIONED


def _up_to_name() -> str:
    """What may stand between "and" and a party's name: ": (2) the"."""
    return rf"[\s:]*(?:\(?\w[.)]\s*)?(?:{wording('article').pattern}\s+){{0,2}}$"


def _is_introduced(text: str, party: Party, before: str, looks_like_party: bool) -> bool:
    if wording("between", _up_to_name()).search(before):
        return looks_like_party or " " in party.name
    is_next = wording("next_party_before", _up_to_name()).search(before)
    return bool(
        is_next
        and looks_like_party
        and wording("between").search(text, max(0, party.start - _INTRODUCTION), party.start)
    )


def _capitalised_runs(text: str) -> Iterator[Party]:
    """Runs of capitalised words, cut where a legal form ends or a word of the contract's own language stands."""
    run: list[re.Match[str]] = []
    tokens = list(_TOKEN.finditer(text))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if _continues(run, token[0], following[0] if following else ""):
            run.append(token)
            continue
        yield from _as_name(text, run)
        run = [token] if _is_name_word(token[0]) else []
    yield from _as_name(text, run)


def _is_legal_form(token: str) -> bool:
    return "".join(plain_words(token)) in name_words("legal_forms") and not (
        token.islower() and token.isalpha() and token != "plc"
    )


def _is_name_word(token: str) -> bool:
    if token.islower() or not any(letter.isalpha() for letter in token):
        return False
    plain = "".join(plain_words(token))
    return not is_word_of("contract", plain)


def _continues(run: list[re.Match[str]], token: str, following: str) -> bool:
    if not run:
        return False
    last = run[-1][0]
    if token in (",", "&") or token.lower() in words("particle"):
        if _is_legal_form(following):
            return token == "," or token == "&" or following.lower().startswith("co")
        return (
            token != ","
            and token.lower() not in name_words("joiners")
            and not _is_legal_form(last)
            and _is_name_word(following)
        )
    if _is_legal_form(token):
        return True
    is_complete = len(run) > 1 and _is_legal_form(last)
    ends_sentence = last.endswith(".") and len(last) > 5
    return _is_name_word(token) and not is_complete and not ends_sentence


def _as_name(text: str, run: list[re.Match[str]]) -> Iterator[Party]:
    if not run or len(run) > 10:
        return
    start, end = run[0].start(), run[-1].end()
    if text[end - 1] == "." and not _is_legal_form(run[-1][0]):
        end -= 1
    plain = plain_words(text[start:end])
    roles = words("customer_role") | words("provider_role")
    if any(
        word not in roles and word not in name_words("legal_forms") and not is_word_of("form", word) for word in plain
    ):
        yield Party(" ".join(text[start:end].split()), start, end, 0)
