"""How long a contract or policy runs, and how it ends."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from docmind_assets.model.values import Evidence


class Period(BaseModel):
    count: int
    unit: Literal["day", "week", "month", "year"]
    evidence: Evidence | None = None


class ContractTerms(BaseModel):
    start_date: date | None = None
    term: Period | None = None
    renewal: Period | None = None
    notice: Period | None = None
