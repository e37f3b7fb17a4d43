"""Income against spending: the two totals, each with its own working, and what is left between them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal

from docmind_assets.answering.records.figures import MOST_LISTED, Figures, totals_of
from docmind_assets.answering.records.query import RecordQuery
from docmind_assets.answering.records.result import RecordAnswer
from docmind_assets.answering.records.vocabulary import Language
from docmind_assets.archive.archive import Archive
from docmind_assets.ledger.money import in_currency, totals_text


def answer_difference(
    archive: Archive, query: RecordQuery, language: Language, today: date, unreadable: int
) -> RecordAnswer:
    income, spending = (
        Figures(archive, replace(query, selection=replace(query.selection, is_outgoing=side)), language, today)
        for side in (True, False)
    )
    left = _less(totals_of(income.tally.counted), totals_of(spending.tally.counted))
    sides = (income.answer(0), spending.answer(unreadable))
    headline = "tax_difference" if query.measure == "tax" else "difference"
    lines = [
        language.say(headline, totals=_text(left, language)) if left else language.say("nothing"),
        language.say("difference_note"),
        *_breakdown(income, spending, language),
        *(f"\n{language.say(name)}\n{side.text}" for name, side in zip(("income", "spending"), sides, strict=True)),
    ]
    return RecordAnswer(
        "\n".join(lines),
        citations=[citation for side in sides for citation in side.citations],
        totals={currency: f"{amount:f}" for currency, amount in left.items()},
        count=income.tally.count + spending.tally.count,
        sides=sides,
    )


def _breakdown(income: Figures, spending: Figures, language: Language) -> Iterator[str]:
    if not income.query.by:
        return
    earned, spent = income.groups(), spending.groups()
    keys = sorted(earned.keys() | spent.keys())
    yield language.say("by", unit=language.say(f"noun.{income.query.by}"))
    for key in keys[:MOST_LISTED]:
        yield f"- {key}: {_text(_less(totals_of(earned.get(key, ())), totals_of(spent.get(key, ()))), language)}"
    if len(keys) > MOST_LISTED:
        yield f"- {language.say('more', count=len(keys) - MOST_LISTED)}"


def _less(income: Mapping[str, Decimal], spending: Mapping[str, Decimal]) -> dict[str, Decimal]:
    return {
        currency: in_currency(income.get(currency, Decimal()) - spending.get(currency, 0), currency)
        for currency in sorted(income.keys() | spending.keys())
    }


def _text(totals: Mapping[str, Decimal], language: Language) -> str:
    return totals_text(totals, f" {language.say('and')} ")
