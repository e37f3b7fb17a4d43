"""The day on which a contract takes effect, and the day on which it ends."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from docmind_assets.extraction.contracts.prose import Prose
from docmind_assets.extraction.contracts.wording import Mention, wording
from docmind_assets.model.values import Candidate, DayOrder, FieldValue
from docmind_assets.text.dates import FoundDate, find_dates

_OPENING = 2500  # characters in which a contract introduces itself
_HEAD = 800  # characters in which a date needs no wording to be the document's own
_YEAR = re.compile(r"[12][09]\d\d|[./-]\d\d?[./-]\d\d")
_LONGEST_DATE = 36
_USUAL_POLICY_DAYS = frozenset([*range(180, 185), *range(364, 367)])

# About how often a date is right when this is its cue and no other speaks against it.
_CONFIDENCE = {
    "defined": 0.96,  # Effective Date: ...
    "stated": 0.92,  # This Agreement begins on ...
    "made": 0.9,  # This Agreement is made on ...
    "defined_late": 0.89,
    "dated": 0.88,  # may be said of an earlier agreement
    "dateline": 0.8,
    "stated_late": 0.75,
    "signed": 0.7,
    "usual_length": 0.7,  # two dates a year or half a year apart
    "stray": 0.4,
}
_SAYS_START = ("defined", "stated", "defined_late", "stated_late")
_DISPUTED = 0.8  # what remains of a confidence when another good cue names another day


class DateMention(NamedTuple):
    found: FoundDate
    mention: Mention


class Cued(NamedTuple):
    cue: str
    date: DateMention


def find_date_mentions(prose: Prose) -> list[DateMention]:
    """Reads only around what may be a year, which is many times quicker than reading everything."""
    mentions: list[DateMention] = []
    for year in _YEAR.finditer(prose.text):
        read_to = mentions[-1].mention.end if mentions else 0
        if year.start() < read_to:
            continue
        left = max(read_to, year.start() - _LONGEST_DATE)
        for found in find_dates(prose.text[left : year.end() + 10]):
            start, end = left + found.start, left + found.end
            if start <= year.start() < end:
                mentions.append(DateMention(found, Mention(prose, start, end)))
    return mentions


def effective_date(prose: Prose, dates: list[DateMention], order: DayOrder | None) -> FieldValue | None:
    """A contract that names no start takes effect when it is made."""
    cued = _cued_starts(dates)
    if wording("blank_date").search(prose.lowered, 0, _OPENING):
        cued = [Cued("stray", one.date) for one in cued]
    signatures = [one for one in cued if one.cue == "signed"]
    last_signature = max(signatures[:3], key=lambda one: one.date.found.read(order), default=None)
    return _best([one for one in cued if one.cue != "signed" or one is last_signature], order)


def stated_start(dates: list[DateMention], order: DayOrder | None) -> FieldValue | None:
    return _best([one for one in _cued_starts(dates) if one.cue in _SAYS_START], order)


def expiry_date(
    dates: list[DateMention], order: DayOrder | None, start: date | None, is_policy: bool
) -> tuple[FieldValue | None, bool]:
    """With it, whether the contract ends before that day is over."""
    cued = [Cued(cue, one) for one in dates if (cue := _end_cue(one.mention))]
    cued += (one for one in _range_ends(dates, order) if is_policy or one.cue != "usual_length")
    cued = [one for one in cued if not start or one.date.found.read(order) > start]
    best = max(cued, key=lambda one: _CONFIDENCE[one.cue], default=None)
    return _best(cued, order), bool(best and best.date.mention.precedes("daytime_after"))


def _cued_starts(dates: list[DateMention]) -> list[Cued]:
    return [Cued(cue, one) for one in dates if (cue := _start_cue(one.mention))]


def _start_cue(mention: Mention) -> str | None:
    is_opening = mention.start < _OPENING
    if mention.precedes("effective_after") or mention.is_labelled("effective_before"):
        return "defined" if is_opening else "defined_late"
    if mention.comes_after("other_contract") or mention.is_labelled("other_date_before"):
        return None
    if mention.follows("starts_before") and (mention.start < _HEAD or mention.is_near("about_contract")):
        return "stated" if is_opening else "stated_late"
    if mention.follows("made_before") and is_opening:
        return "dated" if mention.follows("dated_before") else "made"
    if mention.follows("made_before") and mention.comes_after("signing"):
        return "signed"
    return None if _end_cue(mention) else _bare_date_cue(mention)


def _bare_date_cue(mention: Mention) -> str | None:
    length = len(mention.prose.text)
    ends_line = mention.precedes("dateline_after")
    if mention.follows("date_label_before") or (ends_line and mention.follows("dateline_before")):
        return "dateline" if mention.start < min(_OPENING, length) / 2 else "signed"
    return "stray" if ends_line and not _HEAD < mention.start < length - _HEAD else None


def _end_cue(mention: Mention) -> str | None:
    if mention.is_labelled("expiry_before"):
        return "defined"
    is_ending = mention.follows("ends_before") and mention.comes_after("term_subject")
    return (
        "stated"
        if is_ending and not (mention.comes_after("not_the_term") or mention.precedes("deadline_after"))
        else None
    )


def _range_ends(dates: list[DateMention], order: DayOrder | None) -> Iterator[Cued]:
    for first, second in pairwise(dates):
        link = first.mention.prose.lowered[first.mention.end : second.mention.start]
        is_range = bool(wording("range_link").fullmatch(link))
        if is_range and _start_cue(first.mention) in _SAYS_START:
            yield Cued("stated", second)
        elif (is_range or link == "\t") and (
            second.found.read(order) - first.found.read(order)
        ).days in _USUAL_POLICY_DAYS:
            yield Cued("usual_length", second)


def _best(cued: list[Cued], order: DayOrder | None) -> FieldValue | None:
    by_day: dict[date, Cued] = {}
    for one in sorted(cued, key=lambda one: -_CONFIDENCE[one.cue]):
        by_day.setdefault(one.date.found.read(order), one)
    if not by_day:
        return None
    best, *others = by_day.values()
    is_disputed = bool(others) and _CONFIDENCE[others[0].cue] > _CONFIDENCE["signed"]
    confidence = _CONFIDENCE[best.cue] * (_DISPUTED if is_disputed else 1)
    alternatives = [_candidate(one.date, (1 - confidence) / len(others), order) for one in others[:3]]
    field = FieldValue(**dict(_candidate(best.date, confidence, order)), alternatives=alternatives)
    found = best.date.found
    if found.month_first and order is None:
        field.by_day_order = {"dmy": found.value.isoformat(), "mdy": found.month_first.isoformat()}
    return field


def _candidate(one: DateMention, confidence: float, order: DayOrder | None) -> Candidate:
    evidence = one.mention.prose.evidence(one.mention.start, one.mention.end)
    return Candidate(value=one.found.read(order).isoformat(), confidence=round(confidence, 3), evidence=evidence)
