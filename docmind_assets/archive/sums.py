"""Sums of amounts. Each is for one currency."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.selection import Selects

Grouping = Literal["month", "quarter", "year", "correspondent", "type", "tag"]

_GROUP_KEYS: dict[Grouping | None, str] = {
    None: "NULL",
    "month": "strftime({day}, '%Y-%m')",
    "quarter": "year({day}) || '-Q' || quarter({day})",
    "year": "year({day})::VARCHAR",
    "correspondent": "correspondent_name",
    "type": "document_type",
    "tag": "tags[1]",  # the likeliest only, so that the groups add up to the total
}


@dataclass(frozen=True)
class Total:
    side: Literal["spending", "income"]
    key: str | None
    currency: str
    count: int
    amount: Decimal
    in_review: int  # how many of the documents counted a person should still look at


def group_key(by: Grouping | None, day: str = "issue_date") -> str:
    return _GROUP_KEYS[by].format(day=day)


def sum_bookings(archive: Archive, selection: Selects, by: Grouping | None) -> list[Total]:
    condition, parameters = selection.where()
    query = f"""SELECT side, {group_key(by)}, currency, count(*), sum(amount), count_if(len(review_reasons) > 0)
        FROM entries
        WHERE {condition} AND superseded_by IS NULL AND side IS NOT NULL AND left_out IS NULL AND amount IS NOT NULL
        GROUP BY ALL ORDER BY 1 DESC, 2, 3"""
    with archive.reading() as connection:
        return [Total(*row) for row in connection.execute(query, parameters).fetchall()]
