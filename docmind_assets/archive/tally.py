"""Everything that an answer says about a selection, from one pass over the records."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.rows import fetch_column
from docmind_assets.archive.selection import MEASURED, Measure, Selection
from docmind_assets.archive.sums import Grouping, group_key

Pick = Literal["largest", "smallest", "latest", "earliest"]

_ORDERS: dict[Pick, str] = {
    "largest": "PARTITION BY currency ORDER BY abs(value) DESC, day DESC",
    "smallest": "PARTITION BY currency ORDER BY abs(value), day DESC",
    "latest": "ORDER BY day DESC",
    "earliest": "ORDER BY day",
}


class Part(NamedTuple):
    """The selected documents that are alike in these five respects."""

    left_out: str | None
    currency: str
    key: str | None
    is_paid: bool
    in_review: bool
    size: int
    total: Decimal | None
    first_day: date | None
    last_day: date | None
    latest: list[dict[str, str]]  # the `day` and `id` of some of them


@dataclass(frozen=True)
class Tally:
    parts: list[Part]
    most_listed: int

    @property
    def counted(self) -> list[Part]:
        return [part for part in self.parts if part.left_out is None]

    @property
    def count(self) -> int:
        return sum(part.size for part in self.counted)

    def listed(self, parts: list[Part]) -> list[str]:
        """The ids of their latest documents, in the order of their dates."""
        samples = sorted((sample["day"], sample["id"]) for part in parts for sample in part.latest)
        return [document_id for _, document_id in samples[-self.most_listed :]]


def _selected(selection: Selection, measure: Measure | None, columns: str) -> tuple[str, dict[str, object]]:
    (condition, parameters), (reason, more) = selection.where(), selection.left_out(measure)
    query = f"""(SELECT {columns}, currency, {reason} AS reason, {MEASURED[measure or "amount"]} AS value,
        {selection.day} AS day FROM entries WHERE {condition})"""
    return query, parameters | more


def tally(archive: Archive, selection: Selection, measure: Measure | None, by: Grouping | None, listed: int) -> Tally:
    """With no `measure`, documents without an amount count too."""
    key = group_key(by, selection.day)
    columns = f"id, {key} AS key, paid IS true AS is_paid, len(review_reasons) > 0 AS in_review"
    selected, parameters = _selected(selection, measure, columns)
    query = f"""SELECT reason, currency, key, is_paid, in_review, count(*), sum(value), min(day), max(day),
            max({{'day': coalesce(day, DATE '0001-01-01'), 'id': id}}, {listed:d})
        FROM {selected} GROUP BY ALL ORDER BY key, currency"""
    with archive.reading() as connection:
        return Tally([Part(*row) for row in connection.execute(query, parameters).fetchall()], listed)


def pick_ids(archive: Archive, selection: Selection, measure: Measure, pick: Pick, limit: int) -> list[str]:
    """Amounts are compared within their currency only, so each currency has its own largest."""
    is_by_amount = pick in ("largest", "smallest")
    selected, parameters = _selected(selection, measure if is_by_amount else None, "id")
    query = f"""SELECT id FROM (
            SELECT id, currency, row_number() OVER ({_ORDERS[pick]}, id) AS place FROM {selected}
            WHERE reason IS NULL {"" if is_by_amount else "AND day IS NOT NULL"}
        ) WHERE place <= {limit:d} ORDER BY {"currency, " if is_by_amount else ""}place"""
    with archive.reading() as connection:
        return fetch_column(connection, query, parameters)


def counted_thousandths(archive: Archive, selection: Selection, measure: Measure | None) -> dict[str, list[int]]:
    """The single amounts behind a total, by currency. Whole numbers are many times quicker to fetch than decimals."""
    selected, parameters = _selected(selection, measure, "1")
    # The cast rounds, which is exact below a trillion; wide decimals take twice as long.
    query = f"""SELECT currency, list((coalesce(value, 0)::DOUBLE * 1000)::BIGINT) FROM {selected}
        WHERE reason IS NULL GROUP BY ALL"""
    with archive.reading() as connection:
        return dict(connection.execute(query, parameters).fetchall())
