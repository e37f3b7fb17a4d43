"""Turns the terms that speak of time into ranges of dates."""

from collections.abc import Sequence
from datetime import date

from docmind_assets.answering.records.date_ranges import (
    DAY,
    DAYS_IN,
    MONTHS_IN,
    Span,
    calendar_unit,
    open_range,
    rolling,
)
from docmind_assets.answering.records.query import NotUnderstood
from docmind_assets.answering.records.terms import Term
from docmind_assets.archive.selection import DateRange

_ANY_UNIT = "|".join(f"unit:{name}" for name in (*MONTHS_IN, *DAYS_IN))
_JOINERS = ("and", "comma", "dash", "to", "until")
_OPENERS = ("from", "between", "since", "after", "before", "until", "by", "to", "over")
_RECENT_YEARS = 4
_LONGEST_COUNT = 1000


_Atom = DateRange | Span


def read_periods(terms: Sequence[Term], today: date, *, looks_ahead: bool) -> list[Term]:
    """The same terms, with one of kind "period" for each stretch that speaks of time."""
    reader = _Reader(list(terms), today, looks_ahead)
    try:
        return reader.read()
    except (ValueError, OverflowError):  # 31 February, or a thousand years ago
        raise NotUnderstood("unclear_date", terms[reader.start : reader.at]) from None


class _Reader:
    def __init__(self, terms: list[Term], today: date, looks_ahead: bool) -> None:
        self.terms, self.today, self.looks_ahead = terms, today, looks_ahead
        self.start = self.at = 0
        self.whole: Term | None = None  # the period last read, from which a later one may be excepted

    def read(self) -> list[Term]:
        self._move_a_stray_year()
        read: list[Term] = []
        while self.at < len(self.terms):
            self.start = self.at
            is_exception = bool(self.whole and self._take("without"))
            if not (ranges := self._expression()):
                read.append(self.terms[self.start])
                self.at = self.start + 1
                continue
            period = Term("period", ranges, " ".join(term.text for term in self.terms[self.start : self.at]))
            if is_exception and self.whole:
                if self._take("type|name"):  # "except the March invoices" keeps that month's receipts
                    raise NotUnderstood("unclear", self.terms[self.start : self.at])
                read[read.index(self.whole)] = self.whole = _without(self.whole, period)
            else:
                stretch = self.terms[self.start : self.at]
                is_an_origin = stretch[0].kind == "from" and not any(term.means(*_JOINERS) for term in stretch)
                read += [stretch[0], period] if is_an_origin else [period]  # "the refund from May"
                self.whole = period
        return [term for term in read if term.kind != "to_now"]

    def _move_a_stray_year(self) -> None:
        """ "In 2026, how much in March?" is about March 2026."""
        years = [at for at, term in enumerate(self.terms) if term.kind == "year"]
        parts = [at for at, term in enumerate(self.terms) if term.means("month", "unit:quarter", "unit:half")]
        if len(years) == 1 and parts and not (years[0] and self.terms[years[0] - 1].means(*_OPENERS[2:-1])):
            year, part = years[0], parts[-1]
            is_numbered = part + 1 < len(self.terms) and self.terms[part + 1].kind in ("number", "ordinal")
            has_exception = any(term.kind == "without" for term in self.terms[year : parts[0]])
            has_exception &= not self.terms[parts[0] - 1].means("name", "measure", "type:credit_note")
            if (year < parts[0] and not has_exception) or year > part + 1 + is_numbered:
                self.terms.insert(part + is_numbered + (year > part), self.terms.pop(year))

    def _take(self, *patterns: str) -> list[Term] | None:
        """The next terms, if each means one of its pattern's names, which | separates."""
        ahead = self.terms[self.at : self.at + len(patterns)]
        if len(ahead) < len(patterns) or not all(t.means(*p.split("|")) for t, p in zip(ahead, patterns, strict=True)):
            return None
        if any(term.kind == "number" and (term.value % 1 or not 0 < term.value < _LONGEST_COUNT) for term in ahead):
            return None
        self.at += len(patterns)
        return ahead

    def _expression(self) -> tuple[DateRange, ...]:
        if taken := self._take("before", "number", _ANY_UNIT):  # "vor zwei Monaten"
            return (calendar_unit(self.today, taken[2].value, -int(taken[1].value)),)
        opener = (self._take("|".join(_OPENERS)) or [Term("", "", "")])[0].kind
        edge = self._take("edge")
        if not (atoms := self._atoms(after_edge=bool(edge))):
            return ()
        if len(atoms) == 1 and self._runs_on(opener):
            opener = "since"
        joiners = [joiner for joiner, _ in atoms[1:]]
        is_range = opener == "between" or any(joiner in ("dash", "to", "until") for joiner in joiners)
        ranges = self._with_years([atom for _, atom in atoms], is_range)
        if is_range:
            if len(ranges) != 2 or ranges[0].first > ranges[1].last or opener in ("before", "after"):
                raise NotUnderstood("unclear", self.terms[self.start : self.at])
            first = ranges[0].last if edge and edge[0].value == "end" else ranges[0].first
            return (DateRange(first, ranges[1].last),)
        if opener == "to":  # "through March" may mean during it, or up to it
            raise NotUnderstood("unclear", self.terms[self.start : self.at])
        if opener == "over" and ranges[0].first == ranges[0].last:  # "over 10.05." may be an amount
            raise NotUnderstood("unclear_date", self.terms[self.start : self.at])
        if opener in ("", "from", "over"):
            return () if edge else tuple(ranges)
        if len(ranges) > 1:
            raise NotUnderstood("unclear", self.terms[self.start : self.at])
        return (open_range(opener, ranges[0], edge[0].value if edge else None),)

    def _runs_on(self, opener: str) -> bool:
        """As in "from May on", "May until now" and "von Mai an", but not in "von Mai an Orla"."""
        if opener not in ("", "from", "between", "since"):
            return False
        if self._take("and" if opener == "between" else "dash", "to_now:now"):
            return True
        if opener != "from":
            is_a_month = self.terms[self.start].means("month", "date")
            return bool(self._take("onwards") or (is_a_month and self._take("to_now:surely")))
        following = self.terms[self.at + 1 : self.at + 2]
        has_object = any(not term.means("verb", "earlier", "comma", "ask") for term in following)
        return bool(self._take("onwards|to_now:surely|to_now:perhaps") or (not has_object and self._take("towards")))

    def _atoms(self, *, after_edge: bool) -> list[tuple[str, _Atom]]:
        """Each with the word that joins it to the one before."""
        first = self._atom(after_edge)
        atoms = [("", first)] if first else []
        while atoms:
            before = self.at
            joiner = self._take("comma", "and") or self._take("|".join(_JOINERS))
            has_edge = bool(self._take("edge:end"))
            if not (joiner and (atom := self._atom(has_edge))):
                self.at = before
                break
            atoms.append((joiner[-1].kind, atom))
        return atoms

    def _atom(self, after_edge: bool) -> _Atom | None:
        before = self.at
        if span := self._part_of_a_year():
            year = self._year(after_comma=True)
            if year or not self.terms[before].means("step:-1"):
                return span.in_year(year) if year else span
        self.at = before
        if taken := self._take("date"):
            if taken[0].value.month_first:
                raise NotUnderstood("unclear_date", taken)
            return DateRange(taken[0].value.value, taken[0].value.value)
        if year := self._year():
            return Span(1, 12).in_year(year)
        if after_edge and (taken := self._take("unit:year|unit:month|unit:quarter|unit:week")):
            return calendar_unit(self.today, taken[0].value, 0)
        return self._relative()

    def _year(self, *, after_comma: bool = False) -> int | None:
        if (
            taken := self._take("year")
            or self._take("unit:year", "year")
            or (after_comma and self._take("comma", "year"))
        ):
            return int(taken[-1].value)
        if taken := self._take("step", "unit:year", "year"):
            return int(taken[-1].value)
        taken = self._take("step", "unit:year")
        return self.today.year + taken[0].value if taken else None

    def _part_of_a_year(self) -> Span | None:
        ordinal = "ordinal|number|step:-1"
        if taken := self._take("ordinal:1|step:-1|ordinal:last", "number", "unit:month"):
            months = min(int(taken[1].value), 12)
            return Span(1 if taken[0].means("ordinal:1") else 13 - months, months)
        for unit in ("quarter", "half"):
            if taken := self._take(ordinal, f"unit:{unit}") or self._take(f"unit:{unit}", "number"):
                number = next(term for term in taken if term.kind != "unit")
                place = 12 // MONTHS_IN[unit] if number.value in (-1, "last") else int(number.value)
                return Span((place - 1) * MONTHS_IN[unit] + 1, MONTHS_IN[unit])
        if span := self._leading_ordinal():
            return span
        if taken := self._take("number|ordinal", "month") or self._take("month", "number|ordinal"):
            month, day = sorted(taken, key=lambda term: term.kind != "month")
            may_be_a_year = taken[1].kind == "number" and abs(day.value - self.today.year % 100) <= _RECENT_YEARS
            if may_be_a_year and not any(term.kind == "year" for term in self.terms):  # "Dec 26"
                raise NotUnderstood("unclear_date", taken)
            return Span(month.value, day=int(day.value))
        taken = self._take("month") or self._take("unit:month", "month")
        return Span(taken[-1].value) if taken else None

    def _leading_ordinal(self) -> Span | None:
        """The "first" of "first and second quarter", or the 1 of "1 to 15 March"."""
        before = self.at
        joined = ("number|ordinal", "|".join(_JOINERS))
        taken = self._take(*joined, "number|ordinal", "month|unit:quarter") or self._take(*joined, "date")
        if not taken or taken[0].value == "last":
            self.at = before
            return None
        self.at, number, last = before + 1, int(taken[0].value), taken[-1]
        if last.kind == "unit":
            return Span(3 * number - 2, 3)
        return Span(last.value if last.kind == "month" else last.value.value.month, day=number)

    def _relative(self) -> _Atom | None:
        if taken := self._take("step:-1|step:1|past", "number", _ANY_UNIT):
            return rolling(self.today, taken[2].value, int(taken[1].value) * (taken[0].value or -1))
        if taken := self._take("past", _ANY_UNIT):
            return rolling(self.today, taken[1].value, -1)
        if taken := self._take("step", _ANY_UNIT):
            return calendar_unit(self.today, taken[1].value, taken[0].value)
        if taken := self._take("number", _ANY_UNIT, "ago"):
            return calendar_unit(self.today, taken[1].value, -int(taken[0].value))
        if taken := self._take("step:-1|step:0|step:1", "month"):
            step, month = taken[0].value, taken[1].value
            is_other_year = step * (month - self.today.month) <= 0
            return Span(month).in_year(self.today.year + step * is_other_year)
        return None

    def _with_years(self, atoms: list[_Atom], is_range: bool) -> list[DateRange]:
        """A month without a year takes its neighbour's, or else is the last one that has begun."""
        dated = [atom for atom in atoms if isinstance(atom, DateRange)]
        spans = [atom for atom in atoms if isinstance(atom, Span)]
        if not (dated or self.looks_ahead) and spans == sorted(spans, key=lambda span: span.month):
            return [span.in_year(self._nearest(spans[-1]).first.year) for span in spans]  # "Q1 and Q3" of one year
        ranges: list[DateRange] = []
        for at, atom in enumerate(atoms):
            if isinstance(atom, DateRange):
                ranges.append(atom)
            elif later := next((one for one in atoms[at:] if isinstance(one, DateRange)), None):
                is_year_before = is_range and atom.in_year(later.last.year).first > later.last
                ranges.append(atom.in_year(later.last.year - is_year_before))
            elif ranges and (is_range or dated):
                is_year_after = is_range and atom.in_year(ranges[-1].first.year).last < ranges[-1].first
                ranges.append(atom.in_year(ranges[-1].first.year + is_year_after))
            else:
                ranges.append(self._nearest(atom))
        return ranges

    def _nearest(self, span: Span) -> DateRange:
        if self.whole and (first := self.whole.value[0].first).year == self.whole.value[-1].last.year:
            return span.in_year(first.year)
        months_ahead = span.month - self.today.month
        if self.looks_ahead:  # what was due last month is still asked about
            return span.in_year(self.today.year + (months_ahead < -2) - (months_ahead > 9))
        return span.in_year(self.today.year - (months_ahead > 0))


def _without(whole: Term, exception: Term) -> Term:
    ranges: list[DateRange] = list(whole.value)
    for cut in exception.value:
        around = next((one for one in ranges if one.first <= cut.first and cut.last <= one.last and one != cut), None)
        if around is None:
            raise NotUnderstood("unclear", [whole, exception])
        ranges.remove(around)
        if around.first < cut.first:
            ranges.append(DateRange(around.first, cut.first - DAY))
        if cut.last < around.last:
            ranges.append(DateRange(cut.last + DAY, around.last))
    return Term("period", tuple(sorted(ranges)), f"{whole.text} {exception.text}")
