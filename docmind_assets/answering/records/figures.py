"""Answers with a figure or a list: the figure, how the question was read, and what was and was not counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from docmind_assets.answering.records.cash import doubtful_payments
from docmind_assets.answering.records.date_ranges import MONTHS_IN
from docmind_assets.answering.records.query import RecordQuery
from docmind_assets.answering.records.reading import describe
from docmind_assets.answering.records.result import Basis, RecordAnswer, cite
from docmind_assets.answering.records.vocabulary import Language
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import Entry, field_evidence, get_entries
from docmind_assets.archive.selection import Selection
from docmind_assets.archive.tally import Part, Tally, pick_ids, tally
from docmind_assets.ledger.money import in_currency, money_text, rounded, totals_text

MOST_LISTED = 30
_FIELDS = {"amount": "amount", "net": "net_amount", "tax": "tax_amount"}


def totals_of(parts: Iterable[Part]) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for part in parts:
        if part.total is not None:
            totals[part.currency] += part.total
    return {currency: in_currency(total, currency) for currency, total in sorted(totals.items())}


class Figures:
    def __init__(self, archive: Archive, query: RecordQuery, language: Language, today: date) -> None:
        self.archive, self.query, self.language, self.today = archive, query, language, today
        self.picked = self._pick()
        selection = query.selection if self.picked is None else replace(query.selection, ids=tuple(self.picked))
        counts_any = query.operation in ("count", "list", "latest", "earliest")
        self.basis = Basis(selection, None if counts_any and query.measure == "amount" else query.measure)
        self.tally: Tally = tally(archive, selection, self.basis.measure, query.by, max(MOST_LISTED, query.limit))
        self.left_out = [part for part in self.tally.parts if part.left_out]
        self.in_review = [part for part in self.tally.counted if part.in_review]
        self.listed = self.picked or self.tally.listed(self.tally.counted)
        shown = {*self.listed, *self.tally.listed(self.left_out), *self.tally.listed(self.in_review)}
        self.entries = {entry.id: entry for entry in get_entries(archive, list(shown))}

    def answer(self, unreadable: int) -> RecordAnswer:
        lines = [*self._headline(), describe(self.query, self.language), *self._own_invoices(), *self._details()]
        if unreadable:
            lines.append(self.language.say("unreadable", count=unreadable))
        name = _FIELDS[self.query.measure]
        evidence = field_evidence(self.archive, self.listed, name)
        totals = {currency: f"{total:f}" for currency, total in totals_of(self.tally.counted).items()}
        # A list of invoices without their credit notes has no total that could be called spending.
        is_partial = self.query.operation != "sum" and any(part.left_out == "credit_note" for part in self.left_out)
        return RecordAnswer(
            "\n".join(lines),
            citations=[
                citation for one in self.listed for citation in cite(self.entries[one], name, evidence.get(one))
            ],
            totals=None if is_partial or self.query.selection.types is None or self._ranks_groups() else totals,
            count=self.tally.count,
            basis=self.basis,
        )

    def _ranks_groups(self) -> bool:
        return self.query.by is not None and self.query.operation in ("largest", "smallest")

    def _pick(self) -> list[str] | None:
        query = self.query
        if query.operation not in ("largest", "smallest", "latest", "earliest") or self._ranks_groups():
            return None
        return pick_ids(self.archive, query.selection, query.measure, query.operation, query.limit)

    def _headline(self) -> Iterator[str]:
        operation, say, counted = self.query.operation, self.language.say, self.tally.counted
        if not counted:
            yield say("nothing")
        elif self._ranks_groups():
            yield from self._top_groups()
        elif operation == "average":
            yield from self._averages()
        elif self.picked:
            lines = [self._line(self.entries[one]) for one in self.picked]
            yield say(operation, entries=lines[0] if len(lines) == 1 else "".join(f"\n- {line}" for line in lines))
            if self.query.limit > 1:
                yield say("sum", totals=self._money(counted), documents=self._documents(counted))
        else:
            values = {"totals": self._money(counted), "documents": self._documents(counted)}
            yield say("sum" if operation == "sum" else "count", **values)

    def _averages(self) -> Iterator[str]:
        counted, by = self.tally.counted, self.query.by
        totals, sizes = totals_of(counted), Counter[str]()
        for part in counted:
            sizes[part.currency] += part.size
        means = {currency: rounded(total / sizes[currency], currency) for currency, total in totals.items()}
        if by in MONTHS_IN and (units := self._units_spanned(self.query.selection, MONTHS_IN[by])):
            totals = totals_of(part for part in self.tally.parts if part.left_out in (None, "credit_note"))
            shares = {currency: rounded(total / units, currency) for currency, total in totals.items()}
            unit = self.language.say(f"noun.{by}")
            yield self.language.say("average_per", averages=self._joined(shares), unit=unit, count=units)
        yield self.language.say("average", averages=self._joined(means), documents=self._documents(counted))

    def _units_spanned(self, selection: Selection, months: int) -> int:
        """Of the period asked about, up to today; without one, from the first document to the last."""
        days = [day for part in self.tally.counted for day in (part.first_day, part.last_day) if day]
        if not days:
            return 0
        spans = [
            (min(days) if first == date.min else first, min(last, max(self.today, *days)))
            for first, last in selection.periods
        ]
        numbers = [
            [(day.year * 12 + day.month - 1) // months for day in span] for span in spans or [(min(days), max(days))]
        ]
        return len({number for first, last in numbers for number in range(first, last + 1)})

    def groups(self) -> dict[str, list[Part]]:
        groups = defaultdict(list)
        for part in self.tally.counted:
            groups[part.key or self.language.say("no_key")].append(part)
        return groups

    def _top_groups(self) -> Iterator[str]:
        groups = self.groups()
        rankings: list[dict[str, Decimal]] = [
            {key: Decimal(sum(p.size for p in parts)) for key, parts in groups.items()}
        ]
        if not self.query.ranks_by_count:
            totals = {key: totals_of(parts) for key, parts in groups.items()}
            currencies = totals_of(self.tally.counted)
            rankings = [{key: own[one] for key, own in totals.items() if one in own} for one in currencies]
        is_descending = self.query.operation == "largest"
        for ranking in rankings:
            for key in sorted(ranking, key=ranking.__getitem__, reverse=is_descending)[: self.query.limit]:
                yield self._group_line(key, groups[key])

    def _group_line(self, key: str, parts: list[Part]) -> str:
        return self.language.say("group", key=key, totals=self._money(parts), documents=self._documents(parts))

    def _own_invoices(self) -> Iterator[str]:
        """Whoever asks "Which invoices are unpaid?" may have meant these too."""
        if self.query.is_side_assumed:
            own = replace(self.query.selection, is_outgoing=True)
            if counted := tally(self.archive, own, self.query.measure, None, 1).counted:
                yield self.language.say("own_invoices", totals=self._money(counted), documents=self._documents(counted))

    def _details(self) -> Iterator[str]:
        say, counted = self.language.say, self.tally.counted
        paid, unpaid = ([part for part in counted if part.is_paid is state] for state in (True, False))
        if self.query.selection.date_field == "payment_date":
            yield from self._about_payments()
        elif (
            self.query.mentions_paying
            and self.query.operation == "sum"
            and unpaid
            and self.query.selection.paid is None
        ):
            yield say("paid_split" if paid else "none_paid", paid=self._money(paid), unpaid=self._money(unpaid))
        if self.query.by and counted:
            lines = [self._group_line(key, parts) for key, parts in self.groups().items()]
            yield from self._block(say("by", unit=say(f"noun.{self.query.by}")), lines[:MOST_LISTED], len(lines))
        if counted and not self.picked:
            yield from self._block(
                say("counted"), [self._line(self.entries[one]) for one in self.listed], self.tally.count
            )
        if self.left_out:
            reasons = {sample["id"]: part.left_out for part in self.left_out for sample in part.latest}
            ids = self.tally.listed(self.left_out)
            lines = [f"{self._line(self.entries[one])}: {say(f'reason.{reasons[one]}')}" for one in ids]
            yield from self._block(say("left_out"), lines, sum(part.size for part in self.left_out))
        if self.in_review:
            names = [self.entries[one].file_name for one in self.tally.listed(self.in_review)]
            yield from self._block(say("in_review"), names, sum(part.size for part in self.in_review))

    def _about_payments(self) -> Iterator[str]:
        yield self.language.say("by_payment")
        if undated := [part for part in self.left_out if part.left_out == "no_payment_date"]:
            yield self.language.say("day_unknown", totals=self._money(undated))
        if doubtful := doubtful_payments(self.archive, self.query.selection):
            lines = [
                f"{one.payment_date}, {one.description}, {money_text(one.amount, one.currency)}"
                for one in doubtful[-MOST_LISTED:]
                if one.amount is not None
            ]
            yield from self._block(self.language.say("doubtful"), lines, len(doubtful))

    def _block(self, title: str, lines: list[str], total: int) -> Iterator[str]:
        yield title
        yield from (f"- {line}" for line in lines)
        if total > len(lines):
            yield f"- {self.language.say('more', count=total - len(lines))}"

    def _line(self, entry: Entry) -> str:
        value = getattr(entry, self.query.measure)
        if value is None and self.query.measure == "net":
            value = entry.amount
        cells = [entry.issue_date, entry.correspondent_name or entry.title, entry.reference_number]
        cells.append(None if value is None else money_text(value, entry.currency))
        for name in ("due_date", "expiry_date"):
            is_wanted = name in (self.query.field, self.query.selection.date_field)
            if (is_wanted or (name == "due_date" and self.query.selection.paid is False)) and getattr(entry, name):
                cells.append(self.language.say(f"part.{name}", value=getattr(entry, name)))
        if self.query.field == "paid":
            cells.append(self.language.say("part.paid" if entry.paid else "part.unpaid"))
        return f"{', '.join(str(cell) for cell in cells if cell)} ({entry.file_name})"

    def _money(self, parts: list[Part]) -> str:
        return self._joined(totals_of(parts))

    def _joined(self, totals: dict[str, Decimal]) -> str:
        return totals_text(totals, f" {self.language.say('and')} ")

    def _documents(self, parts: list[Part]) -> str:
        count = sum(part.size for part in parts)
        return self.language.say("one_document" if count == 1 else "documents", count=count)
