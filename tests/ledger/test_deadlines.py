import json
from datetime import date

import pytest
from icalendar import Calendar

from docmind_assets.ledger.deadlines import find_deadlines, record_deadlines
from docmind_assets.ledger.payments import match_payments
from docmind_assets.model.results import Extraction
from docmind_assets.model.terms import ContractTerms, Period
from docmind_assets.model.values import Evidence


@pytest.fixture(autouse=True)
def paperwork(books):
    notice = Period(count=3, unit="month", evidence=Evidence(page=2, quote="three months' notice; in writing"))
    terms = Extraction(terms=ContractTerms(renewal=Period(count=1, unit="year"), notice=notice))
    books.add("desk.pdf", "contract", correspondent_name="Dock House", expiry_date="2026-12-31", extraction=terms)
    books.bill("open.pdf", "Norvik\r\nEND:VEVENT", "2026-06-01", "50.00")
    books.bill("late.pdf", "Norvik", "2026-04-01", "40.00")
    books.bill("forgotten.pdf", "Norvik", "2025-01-01", "30.00")
    books.bill("paid.pdf", "Norvik", "2026-06-01", "20.00", extraction=Extraction(is_marked_paid=True))
    books.bill("reminder.pdf", "Norvik", "2026-06-01", "40.00", subtype="reminder")
    match_payments(books.archive)


def listed(books, as_of):
    return [(str(one.date), one.kind, one.entry.file_name) for one in find_deadlines(books.archive, as_of)]


def test_what_is_due_in_order(books):
    assert listed(books, date(2026, 6, 1)) == [
        ("2026-04-15", "payment", "late.pdf"),
        ("2026-06-15", "payment", "open.pdf"),
        ("2026-09-30", "notice", "desk.pdf"),
        ("2026-12-31", "expiry", "desk.pdf"),
    ]
    assert len(record_deadlines(books.archive, date(2026, 6, 1))) == 4
    assert [one.entry.file_name for one in find_deadlines(books.archive, date(2026, 6, 1), next_only=1)] == ["open.pdf"]


def test_a_missed_notice_moves_on_and_a_known_debt_stays(books):
    books.set("forgotten.pdf", "paid", "false")
    assert listed(books, date(2027, 1, 1)) == [
        ("2025-01-15", "payment", "forgotten.pdf"),
        ("2027-09-30", "notice", "desk.pdf"),
    ]


def test_events_keep_their_ids_when_a_date_is_corrected(books, desk, tmp_path):
    def events():
        desk.run("deadlines --as-of 2026-06-01 --ics", tmp_path / "due.ics")
        calendar = Calendar.from_ical((tmp_path / "due.ics").read_bytes())
        return {str(event["uid"]): event["dtstart"].dt for event in calendar.walk("VEVENT")}

    before = events()
    books.set("desk.pdf", "notice_deadline", "2026-08-31")
    after = events()
    assert len(before) == 4 and before.keys() == after.keys()
    assert set(after.values()) - set(before.values()) == {date(2026, 8, 31)}


def test_the_command_cites_the_clause(desk):
    assert "desk.pdf, page 2: \"three months' notice" in desk.run("deadlines --as-of 1.6.2026").stdout
    first = json.loads(desk.run("deadlines --as-of 2026-06-01 --json").stdout)[0]
    assert (first["amount"], first["is_overdue"]) == ("40.00", True)
