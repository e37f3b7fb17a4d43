"""`deadlines` and `payments`."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import click

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.entries import Entry, entry_ids, get_entries
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.payments import PaymentMatch, doubtful_matches, matches_of
from docmind_assets.cli.options import (
    FILE,
    archive_to_write,
    browse_archive,
    filter_options,
    json_option,
    to_date,
)
from docmind_assets.cli.output import SHORT_ID, count_of, note, print_json, print_table, say, written_whole
from docmind_assets.ledger.deadlines import Deadline, find_deadlines
from docmind_assets.ledger.money import NO_CURRENCY, in_currency, money_text
from docmind_assets.ledger.payments import unpaid_invoices
from docmind_assets.ledger.series import find_gaps


@click.command()
@click.option("--as-of", metavar="DATE", callback=to_date, help="Default: today.")
@click.option("--ics", type=FILE, help="Also write an iCalendar file. Importing it again updates its events.")
@json_option
def deadlines(as_of: date | None, ics: Path | None, as_json: bool) -> None:
    """Show payments due, expiries and last days to give notice.

    A payment stays listed for 90 days after its date; `docmind payments` lists every unpaid invoice.
    """
    found = find_deadlines(archive_to_write(ics) if ics else browse_archive(), as_of or date.today())
    if ics:
        from docmind_assets.ledger.calendar_file import as_calendar

        with written_whole(ics) as file:
            file.write(as_calendar(found))
        note(f"Wrote {count_of(len(found), 'event')} to {ics}.")
    if as_json:
        print_json([_deadline_fields(deadline) for deadline in found])
    elif found:
        rows = ([one.date, one.summary, one.entry.file_name, _remarks(one)] for one in found)
        print_table(["Date", "Deadline", "File", "Notes"], rows)
        for deadline in found:
            if deadline.clause:
                say(f'\n{deadline.entry.file_name}, page {deadline.clause.page}: "{deadline.clause.quote}"')
    else:
        note("Nothing is due.")


def _remarks(deadline: Deadline) -> str:
    remarks = {"overdue, no payment found": deadline.is_overdue, "review": deadline.entry.review_reasons}
    return "; ".join(remark for remark, applies in remarks.items() if applies)


def _deadline_fields(deadline: Deadline) -> dict[str, Any]:
    return {
        "date": deadline.date,
        "kind": deadline.kind,
        "summary": deadline.summary,
        "is_overdue": deadline.is_overdue,
        "clause": deadline.clause.model_dump() if deadline.clause else None,
        **_entry_fields(deadline.entry),
    }


def _entry_fields(entry: Entry) -> dict[str, Any]:
    names = ("id", "file_name", "correspondent_name", "reference_number", "due_date", "side", "currency", "amount")
    return {name: getattr(entry, name) for name in names}


def _match_fields(match: PaymentMatch) -> dict[str, Any]:
    return asdict(match) | {"amount": match.amount and in_currency(match.amount, match.currency or NO_CURRENCY)}


@click.command()
@filter_options
@json_option
def payments(selection: DocumentFilter, as_json: bool) -> None:
    """Show matched payments, unpaid invoices, doubtful matches and gaps in regular series.

    Decide a doubtful match with `docmind set DOC paid true` or `false`.
    """
    archive = browse_archive()
    with archive.reading():
        selected = set(entry_ids(archive, selection))
        matched = [one for one in matches_of(archive, selected) if one.is_certain]
        doubtful = [
            one for one in doubtful_matches(archive) if not selected.isdisjoint((one.invoice_id, one.payment_id))
        ]
        unpaid, gaps = unpaid_invoices(archive, selection), find_gaps(archive)
    if as_json:
        print_json(
            {
                "matched": [_match_fields(match) for match in matched],
                "doubtful": [_match_fields(match) for match in doubtful],
                "unpaid": [_entry_fields(entry) for entry in unpaid],
                "gaps": [asdict(gap) for gap in gaps],
            }
        )
        return
    _print_matches(archive, "Paid", matched)
    _print_unpaid("No payment found: to pay", [entry for entry in unpaid if entry.side == "spending"])
    _print_unpaid("No payment found: to receive", [entry for entry in unpaid if entry.side == "income"])
    _print_matches(archive, "Doubtful: decide with `docmind set DOC paid true` or `false`", doubtful)
    for gap in gaps:
        say(f"Missing: no {gap.document_type.replace('_', ' ')} from {gap.correspondent_name} for {gap.month}.")
    if not (matched or unpaid or doubtful or gaps):
        note("No payments and no open invoices.")


def _print_matches(archive: Archive, title: str, matches: Sequence[PaymentMatch]) -> None:
    invoices = {entry.id: entry for entry in get_entries(archive, [match.invoice_id for match in matches])}
    rows = [[*_cells(invoices[one.invoice_id]), one.payment_date, one.description, one.basis] for one in matches]
    _print_section(title, ["Paid on", "Payment", "Agrees in"], rows)


def _print_unpaid(title: str, invoices: Sequence[Entry]) -> None:
    _print_section(title, ["Due"], [[*_cells(entry), entry.due_date] for entry in invoices])


def _cells(invoice: Entry) -> list[object]:
    amount = None if invoice.amount is None else money_text(invoice.amount, invoice.currency)
    return [invoice.id[:SHORT_ID], invoice.file_name, invoice.correspondent_name, invoice.reference_number, amount]


def _print_section(title: str, more_headers: list[str], rows: list[list[object]]) -> None:
    if rows:
        say(title)
        print_table(["ID", "File", "Correspondent", "Number", "Amount", *more_headers], rows, right={"Amount"})
        say("")
