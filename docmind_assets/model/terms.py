"""How long a contract or policy runs, and how it ends."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from docmind_assets.model.values import Evidence

Unit = Literal["day", "week", "month", "year"]
NoticeTo = Literal["term_end", "month_end", "quarter_end", "year_end", "any_day"]


class Period(BaseModel):
    count: int
    unit: Unit
    evidence: Evidence | None = None


class ContractTerms(BaseModel):
    start_date: date | None = None
    term: Period | None = None
    renewal: Period | None = None  # only one that needs nobody's consent
    renewal_limit: int | None = None  # how often it renews at most
    open_ended: Evidence | None = None  # the clause that lets it run until cancelled, at once or after its term
    notice: Period | None = None
    notice_to: NoticeTo = "term_end"  # the days on which a notice can end the contract
    is_last_day_partial: bool = False  # it ends at noon or at 0:00 on its expiry date, as policies often do
