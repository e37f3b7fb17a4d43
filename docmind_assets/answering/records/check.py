"""The judge's check of an answer from the records: it adds the single amounts up again, and reads each field again."""

from collections.abc import Iterator
from decimal import Decimal

from docmind_assets.answering.records.lookups import field_value
from docmind_assets.answering.records.result import Basis, Fact, RecordAnswer
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.deadlines import stored_terms
from docmind_assets.archive.records import get_record
from docmind_assets.archive.tally import counted_thousandths
from docmind_assets.ledger.deadlines import last_day_for_notice
from docmind_assets.ledger.money import money_text
from docmind_assets.model.answers import JudgedClaim


def check_against_records(answer: RecordAnswer, archive: Archive) -> list[JudgedClaim]:
    if answer.abstained:
        return []
    if answer.sides:
        checked = [claim for side in answer.sides for claim in check_against_records(side, archive)]
        return [*checked, *_check_difference(answer.totals or {}, *(side.totals or {} for side in answer.sides))]
    with archive.reading():
        figures = _check_figures(answer, answer.basis, archive) if answer.basis else ()
        return [*figures, *(_check_fact(fact, archive) for fact in answer.facts)]


def _check_figures(answer: RecordAnswer, basis: Basis, archive: Archive) -> Iterator[JudgedClaim]:
    amounts = counted_thousandths(archive, basis.selection, basis.measure)
    count = sum(map(len, amounts.values()))
    stated = count if answer.count is None else answer.count
    yield _judged(f"Documents counted: {stated}.", stated == count, f"The records hold {count}.")
    if answer.totals is not None:
        for currency in sorted(amounts.keys() | answer.totals.keys()):
            total, again = answer.totals.get(currency, "0"), Decimal(sum(amounts.get(currency, ()))) / 1000
            yield _judged(
                f"The total is {total} {currency}.",
                Decimal(total) == again,
                f"Its records add up to {money_text(again, currency)}.",
            )


def _check_difference(left: dict[str, str], income: dict[str, str], spending: dict[str, str]) -> Iterator[JudgedClaim]:
    for currency in sorted({*left, *income, *spending}):
        stated, earned, spent = (Decimal(totals.get(currency, 0)) for totals in (left, income, spending))
        yield _judged(f"The difference is {stated} {currency}.", stated + spent == earned, f"It is {earned - spent}.")


def _check_fact(fact: Fact, archive: Archive) -> JudgedClaim:
    record = get_record(archive, fact.document_id)
    stored = field_value(record, fact.field)
    if fact.field == "notice_deadline":
        stored = next((last_day_for_notice(one, fact.as_of) for one in stored_terms(archive, [record.id])), None)
    claim = _judged(fact.text, stored == fact.value, f"The record's {fact.field} is {stored}.")
    return claim.model_copy(update={"document": record.file_name})


def _judged(text: str, holds: bool, reason: str) -> JudgedClaim:
    return JudgedClaim(text=text, verdict="supported" if holds else "contradicted", reason=reason)
