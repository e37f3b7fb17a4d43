"""Questions that set two correspondents or two periods side by side: "Q1 vs Q3", "more in May or in June"."""

from collections.abc import Sequence
from itertools import pairwise

from docmind_assets.answering.records.date_ranges import calendar_unit
from docmind_assets.answering.records.query import NotUnderstood
from docmind_assets.answering.records.sentence import Sentence
from docmind_assets.answering.records.terms import Term
from docmind_assets.archive.sums import Grouping

_UNITS: tuple[Grouping, ...] = ("month", "quarter", "year")


def with_sides_listed(terms: Sequence[Term]) -> list[Term]:
    """ "A versus B" is read as "A and B, compared". Income versus spending is a difference, and stays as it is."""
    versus = [term for term in terms if term.kind == "versus"]
    # "More than" bounds an amount, unless a name follows it.
    versus += [
        one for one, other in pairwise(terms) if one.means("over", "under") and " " in one.text and other.kind == "name"
    ]
    if not versus or any(term.means("verb:earn") for term in terms):
        return list(terms)
    listed = [term._replace(kind="and") if term in versus else term for term in terms]
    return [*listed, versus[0]._replace(kind="compared")]


def read_comparison(sentence: Sentence) -> tuple[Grouping, int] | None:
    """What the sides are, and how many."""
    if not (words := sentence.take("compared")):
        return None
    names = {term.value for term in sentence.terms if term.kind == "name"}
    periods = [period for term in sentence.terms if term.kind == "period" for period in term.value]
    if len(names) > 1 and len(periods) <= 1:
        return "correspondent", len(names)
    if len(periods) > 1 and len(names) <= 1:
        for unit in _UNITS:
            if all(period == calendar_unit(period.first, unit, 0) for period in periods):
                return unit, len(periods)
    raise NotUnderstood("not_understood", words)
