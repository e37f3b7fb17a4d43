"""The dates and terms of a contract or an insurance policy."""

from dataclasses import dataclass
from datetime import date

from docmind_assets.extraction.contracts.dates import effective_date, expiry_date, find_date_mentions, stated_start
from docmind_assets.extraction.contracts.prose import Prose
from docmind_assets.extraction.contracts.terms import find_terms, notice_by_day
from docmind_assets.extraction.contracts.wording import wording
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.results import Routing
from docmind_assets.model.terms import ContractTerms, Period
from docmind_assets.model.values import DayOrder, FieldValue
from docmind_assets.text.periods import last_day

_USABLE_START = 0.6
_COMPUTED = 0.85  # what remains of the start's confidence in an end worked out from it


@dataclass(frozen=True)
class ContractFindings:
    fields: dict[str, FieldValue]  # issue_date (of a contract only) and expiry_date
    terms: ContractTerms | None


def find_contract(parsed: ParsedDocument, routing: Routing, day_order: DayOrder | None = None) -> ContractFindings:
    prose = Prose(parsed.pages)
    dates = find_date_mentions(prose)
    is_contract = routing.document_type == "contract"
    start = effective_date(prose, dates, day_order) if is_contract else stated_start(dates, day_order)
    terms = find_terms(prose)
    # A date that is doubtful, or is only the day of signing, must not become a deadline.
    if start and not start.by_day_order and start.confidence >= _USABLE_START:
        is_known = stated_start(dates, day_order) or not wording("starts_with_event").search(prose.lowered)
        terms.start_date = date.fromisoformat(start.value) if is_known else None
    end, terms.is_last_day_partial = expiry_date(dates, day_order, terms.start_date, is_policy=not is_contract)
    if end is None and start and terms.start_date and terms.term:
        end = _computed_end(start, terms.term)
    if end and terms.renewal and not terms.notice and not terms.is_last_day_partial:
        terms.notice = notice_by_day(prose, date.fromisoformat(end.value), day_order)
    fields = {"issue_date": start if is_contract else None, "expiry_date": end}
    return ContractFindings(
        {name: value for name, value in fields.items() if value}, terms if terms != ContractTerms() else None
    )


def _computed_end(start: FieldValue, term: Period) -> FieldValue:
    end = last_day(date.fromisoformat(start.value), term)
    return FieldValue(value=end.isoformat(), confidence=round(start.confidence * _COMPUTED, 3), evidence=term.evidence)
