"""One document's candidates, found once and only when a field asks for them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from docmind_assets.extraction.candidates.amounts import find_amount_mentions
from docmind_assets.extraction.candidates.arithmetic import AmountMention
from docmind_assets.extraction.candidates.dates import DateMention, describe_dates, find_date_mentions
from docmind_assets.extraction.candidates.day_order import SettledOrder, clues_of_place, settle_day_order
from docmind_assets.extraction.candidates.mentions import Mention
from docmind_assets.extraction.candidates.ranker import Ranking, rank, scopes_of, weights_for
from docmind_assets.extraction.candidates.references import ReferenceMention, find_reference_mentions
from docmind_assets.extraction.candidates.sheets import Sheet
from docmind_assets.model.pages import Page, ParsedDocument
from docmind_assets.model.registry import FIELD_KINDS, label_hints
from docmind_assets.model.results import Routing
from docmind_assets.model.values import DayOrder
from docmind_assets.text.countries import Country, find_countries

# A document's own values stand near its start or its end; between them lie items, calls or clauses.
_FIRST_PAGES, _LAST_PAGES = 8, 4
_PAGES_OF_PROSE = 2
_MOST_LINES_OF_A_PAGE = 1500


class Reading:
    def __init__(self, parsed: ParsedDocument, routing: Routing) -> None:
        self.parsed, self.routing = parsed, routing
        self.hints = label_hints(routing.document_type, routing.subtype)
        self.scopes = scopes_of(routing.document_type, routing.subtype)
        self.sheets = [Sheet(page) for page in self._telling_pages() if len(page.lines) <= _MOST_LINES_OF_A_PAGE]
        self._rankings: dict[str, Ranking[Any]] = {}

    def ranking(self, field: str) -> Ranking[Any]:
        if field not in self._rankings:
            weights = weights_for(field, self.scopes)
            self._rankings[field] = rank(field, self.mentions_for(field), self.hints[field], weights)
        return self._rankings[field]

    def mentions_for(self, field: str) -> Sequence[Mention[Any]]:
        kind = FIELD_KINDS[field]
        return self.dates if kind == "date" else self.amounts if kind == "money" else self.references

    @cached_property
    def dates(self) -> list[DateMention]:
        describe_dates(self._dates, self.day_order.order)
        return self._dates

    @cached_property
    def amounts(self) -> list[AmountMention]:
        return find_amount_mentions(self.sheets, self.routing)

    @cached_property
    def references(self) -> list[ReferenceMention]:
        return find_reference_mentions(self.sheets[:_PAGES_OF_PROSE])

    @cached_property
    def day_order(self) -> SettledOrder:
        return settle_day_order(self._dates, lambda: clues_of_place(self.sheets, self.countries, self.routing.language))

    @property
    def decided_day_order(self) -> DayOrder | None:
        return self.day_order.order if self.day_order.confidence else None

    @cached_property
    def countries(self) -> Counter[Country]:
        return find_countries("\n".join(sheet.page.text for sheet in self.sheets[:_PAGES_OF_PROSE]))

    @cached_property
    def _dates(self) -> list[DateMention]:
        return find_date_mentions(self.sheets)

    def _telling_pages(self) -> list[Page]:
        pages = self.parsed.pages
        if self.routing.document_type in ("contract", "generic_letter"):
            return pages[:_PAGES_OF_PROSE]
        return pages[:_FIRST_PAGES] + pages[_FIRST_PAGES:][-_LAST_PAGES:]
