"""A year's spending, and what is due."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.progress import archive_state
from docmind_assets.archive.sums import Total
from docmind_assets.ledger.deadlines import find_deadlines
from docmind_assets.ledger.payments import unpaid_invoices
from docmind_assets.ledger.series import find_gaps
from docmind_assets.ledger.totals import totals
from docmind_assets.web.dependencies import TheArchive
from docmind_assets.web.rendering import render

router = APIRouter()

LISTED = 12
LOOK_AHEAD = timedelta(days=366)


def _totals_by_year(archive: Archive) -> dict[int, list[Total]]:
    by_year = defaultdict(list)
    for total in totals(archive, DocumentFilter(), "year"):
        if total.key:
            by_year[int(total.key)].append(total)
    return by_year


def _spent(found: list[Total], currency: str | None) -> dict[str | None, Decimal]:
    return {total.key: total.amount for total in found if total.side == "spending" and total.currency == currency}


@lru_cache(maxsize=1)
def _figures(archive: Archive, _state: tuple[str, int], year: int | None, currency: str) -> dict[str, Any]:
    """Kept until the archive's state changes, since they take several passes over all of it."""
    today, by_year = date.today(), _totals_by_year(archive)
    year = year or max((one for one in by_year if one <= today.year), default=today.year)
    spending = sorted(
        (total for total in by_year.get(year, []) if total.side == "spending"), key=lambda total: -total.count
    )
    currency = currency or next((total.currency for total in spending), "")
    in_year = DocumentFilter(date_from=date(year, 1, 1), date_to=date(year, 12, 31))
    by_month, by_name = (_spent(totals(archive, in_year, by), currency) for by in ("month", "correspondent"))
    coming = find_deadlines(archive, today, next_only=LISTED)
    months = [date(year, month, 1) for month in range(1, 13)]
    return {
        "year": year,
        "years": sorted(by_year, reverse=True),
        "year_totals": by_year.get(year, []),
        "currency": currency,
        "currencies": [total.currency for total in spending],
        "by_month": [(month, by_month.get(f"{month:%Y-%m}", Decimal(0))) for month in months],
        "by_name": sorted(by_name.items(), key=lambda pair: -pair[1])[:LISTED],
        "deadlines": [one for one in coming if one.date <= today + LOOK_AHEAD],
        "unpaid": unpaid_invoices(archive, DocumentFilter(), LISTED),
        "gaps": [gap for gap in find_gaps(archive) if gap.month.startswith(str(year))][:LISTED],
        "today": today,
    }


@router.get("/overview")
def overview(
    request: Request, archive: TheArchive, year: Annotated[int | None, Query(ge=1, le=9999)] = None, currency: str = ""
) -> Response:
    with archive.reading():
        # A restore puts another file in place, whose changes may add up to the same state.
        state = archive_state(archive), archive.database.path.stat().st_mtime_ns
        figures = _figures(archive, state, year, currency)
    return render(request, "overview.html", **figures)
