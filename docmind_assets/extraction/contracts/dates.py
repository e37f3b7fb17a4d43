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
_MOST_DATES = 150
_YEAR = re.compile(r"[12][09]\d\d|[./-]\d\d?[./-]\d\d")
_DATE_LENGTH = 36

# How often each cue is right when no other speaks against it.
_DEFINED, _STARTS, _MADE, _DATELINE, _SIGNED, _STRAY = 0.96, 0.92, 0.9, 0.86, 0.7, 0.4
_LATE_DEFINED, _STARTS_LATE = 0.89, 0.75
_DISPUTED = 0.8  # what remains of a confidence when another good cue names another day


class DateMention(NamedTuple):
    found: FoundDate
    mention: Mention


Scored = tuple[float, DateMention]


def find_date_mentions(prose: Prose) -> list[DateMention]:
    mentions: list[DateMention] = []
    for year in _YEAR.finditer(prose.text):
        read_to = mentions[-1].mention.end if mentions else 0
        if year.end() <= read_to:
            continue
        left = max(read_to, year.start() - _DATE_LENGTH)
        for found in find_dates(prose.text[left : year.end() + 10]):
            start, end = left + found.start, left + found.end
            if start <= year.start() < end:
                mentions.append(DateMention(found, Mention(prose, start, end)))
        if len(mentions) >= _MOST_DATES:
            break
    return mentions


def effective_date(prose: Prose, dates: list[DateMention], order: DayOrder | None) -> FieldValue | None:
    scored = [(score, one) for one in dates if (score := _score_start(one.mention))]
    if wording("blank_date").search(prose.lowered, 0, _OPENING):
        scored = [(min(score, _STRAY), one) for score, one in scored]
    signatures = [one for score, one in scored if score == _SIGNED]
    if signatures:  # it binds once the last party has signed
        last = max(signatures[:3], key=lambda one: one.found.read(order))
        scored = [(score, one) for score, one in scored if score != _SIGNED or one is last]
    return _best(scored, order)


def expiry_date(dates: list[DateMention], order: DayOrder | None, start: date | None) -> tuple[FieldValue | None, bool]:
    """With it, whether the contract ends before that day is over."""
    scored = [(score, one) for one in dates if (score := _score_end(one.mention))]
    scored += _range_ends(dates)
    scored = [(score, one) for score, one in scored if not start or one.found.read(order) > start]
    best = max(scored, key=lambda pair: pair[0], default=None)
    return _best(scored, order), bool(best and best[1].mention.precedes("daytime_after"))


def _score_start(mention: Mention) -> float:
    is_opening = mention.start < _OPENING
    if mention.precedes("effective_after") or mention.is_labelled("effective_before"):
        return _DEFINED if is_opening else _LATE_DEFINED
    if mention.comes_after("other_contract") or mention.is_labelled("other_date_before"):
        return 0
    if mention.follows("starts_before") and (mention.is_near("about_contract") or mention.start < _OPENING / 3):
        return _STARTS if is_opening else _STARTS_LATE
    if mention.follows("made_before") and (is_opening or mention.comes_after("signing")):
        return _MADE if is_opening else _SIGNED
    stands_alone = mention.follows("dateline_before") and mention.precedes("dateline_after")
    if stands_alone or mention.follows("date_label_before"):
        return _DATELINE if mention.start < min(_OPENING, len(mention.prose.text)) / 2 else _SIGNED
    is_at_an_end = mention.start < _OPENING / 3 or len(mention.prose.text) - mention.end < _OPENING / 3
    return _STRAY if is_at_an_end and not _score_end(mention) and mention.precedes("dateline_after") else 0


def _score_end(mention: Mention) -> float:
    if mention.is_labelled("expiry_before"):
        return _DEFINED
    is_ending = mention.follows("ends_before") and mention.comes_after("term_subject")
    is_deadline = mention.comes_after("not_the_term") or mention.precedes("deadline_after")
    return _STARTS if is_ending and not is_deadline else 0


def _range_ends(dates: list[DateMention]) -> Iterator[Scored]:
    for first, second in pairwise(dates):
        is_range = wording("range_link").fullmatch(first.mention.prose.lowered, first.mention.end, second.mention.start)
        if is_range and _score_start(first.mention) >= _STARTS_LATE:
            yield _MADE, second


def _best(scored: list[Scored], order: DayOrder | None) -> FieldValue | None:
    by_day: dict[date, Scored] = {}
    for score, one in sorted(scored, key=lambda pair: -pair[0]):
        by_day.setdefault(one.found.read(order), (score, one))
    if not by_day:
        return None
    (score, best), *others = by_day.values()
    if others and others[0][0] > _SIGNED:
        score *= _DISPUTED
    field = FieldValue(
        **dict(_candidate(score, best, order)),
        alternatives=[_candidate(min(other, 1 - score), one, order) for other, one in others[:3]],
    )
    if best.found.month_first and order is None:
        field.by_day_order = {"dmy": best.found.value.isoformat(), "mdy": best.found.month_first.isoformat()}
    return field


def _candidate(score: float, one: DateMention, order: DayOrder | None) -> Candidate:
    mention = one.mention
    evidence = mention.prose.evidence(mention.start, mention.end)
    return Candidate(value=one.found.read(order).isoformat(), confidence=round(score, 3), evidence=evidence)
