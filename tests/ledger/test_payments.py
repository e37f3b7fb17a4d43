from datetime import date
from itertools import permutations

import pytest

from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.payments import doubtful_matches
from docmind_assets.archive.records import list_ids
from docmind_assets.archive.removal import delete_documents
from docmind_assets.ledger.payments import match_payments, unpaid_invoices
from docmind_assets.ledger.series import find_gaps, missing_months
from docmind_assets.ledger.totals import totals
from docmind_assets.model.results import Extraction
from tests.ledger.books import Books, id_of


def doubted(books):
    return {match.invoice_id for match in doubtful_matches(books.archive)}


def spending(books):
    match_payments(books.archive)
    return [str(total.amount) for total in totals(books.archive, DocumentFilter())]


@pytest.mark.parametrize(
    ("row", "paid", "is_doubted"),
    [
        (("2026-03-20", "Transfer NV-2026-17", "-61.20"), True, False),
        (("2026-03-20", "RgNr.nv 2026/17 thanks", "-61.20"), True, False),
        (("2026-03-20", "DIRECT DEBIT NORVIK JOINERY", "-61.20"), True, False),
        (("2026-03-20", "Norvik Travel", "-61.20"), None, True),
        (("2026-03-20", "Card payment", "-61.20"), None, True),
        (("2026-03-20", "Transfer NV-2026-17", "-30.00"), None, True),
        (("2026-03-20", "Norvik Joinery NV-2026-16", "-61.20"), None, False),
        (("2026-03-20", "Transfer NV-2026-17", "61.20"), None, False),
        (("2026-01-20", "Norvik Joinery", "-61.20"), None, False),
        (("2026-11-20", "Transfer NV-2026-170", "-61.20"), None, False),
    ],
)
def test_a_row_pays_an_invoice_only_when_enough_agrees(books, row, paid, is_doubted):
    books.bill("a", "Norvik Joinery Ltd", "2026-03-10", "61.20", "NV-2026-17")
    books.statement("s", row)
    assert books.paid("a") == [paid]
    assert bool(doubted(books)) is is_doubted


def test_one_row_pays_one_invoice_and_a_person_decides_which(books):
    books.bill("a", "Norvik Ltd", "2026-03-01", "50.00")
    books.bill("b", "Norvik Ltd", "2026-03-04", "50.00")
    books.statement("s", ("2026-03-09", "Norvik", "-50.00"))
    assert books.paid("a", "b") == [None, None]
    assert doubted(books) == {id_of("a"), id_of("b")}

    books.set("a", "paid", "true")
    assert books.paid("a", "b") == [True, None]
    assert not doubted(books)


def test_overlapping_statements_do_not_pay_twice(books):
    books.bill("a", "Norvik Ltd", "2026-03-01", "50.00")
    books.bill("b", "Norvik Ltd", "2026-03-04", "50.00")
    for name in ("march", "quarter"):
        books.statement(name, ("2026-03-19", "Norvik", "-50.00"))
    assert books.paid("a", "b") == [None, True]


def test_a_series_with_one_account_number_is_matched_by_date(books):
    for month in (1, 2, 3):
        books.bill(f"m{month}", "Volt plc", f"2026-0{month}-01", "40.00", "8800123", document_type="utility_bill")
    books.statement("s", ("2026-01-10", "DD 8800123", "-40.00"), ("2026-02-10", "DD 8800123", "-40.00"))
    assert books.paid("m1", "m2", "m3") == [True, True, None]


def test_currency_direction_and_unbalanced_statements_count(books):
    books.bill("dollars", "Acme Inc", "2026-03-01", "20.00", "AC-10001", currency="USD")
    books.bill("own", "Client Ltd", "2026-03-01", "900.00", "Q-2026-1", is_outgoing=True)
    books.bill("named", "Norvik Ltd", "2026-03-01", "33.00")
    books.statement("s", ("2026-03-05", "AC-10001", "-20.00"), ("2026-03-06", "Q-2026-1", "900.00"))
    books.statement("torn", ("2026-03-07", "Norvik", "-33.00"), is_balanced=False)
    assert books.paid("dollars", "own", "named") == [None, True, None]
    assert doubted(books) == {id_of("dollars"), id_of("named")}


def test_the_order_of_arrival_does_not_matter(tmp_path):
    steps = [
        lambda books: books.bill("a", "Norvik Ltd", "2026-03-01", "50.00", "NV-1001"),
        lambda books: books.bill("b", "Norvik Ltd", "2026-03-04", "50.00", "NV-1002"),
        lambda books: books.statement("s", ("2026-03-09", "Norvik NV-1002", "-50.00")),
    ]
    for number, order in enumerate(list(permutations(steps))[::2]):
        books = Books(tmp_path / str(number))
        with books.archive.database.kept_open():
            for step in order:
                step(books)
                match_payments(books.archive)
            assert books.paid("a", "b") == [None, True]


def test_removing_the_statement_takes_its_payments_back(books):
    books.bill("a", "Norvik Ltd", "2026-03-01", "50.00", "NV-1001")
    books.bill("copy", "Norvik Ltd", "2026-03-01", "50.00", "NV-1001")
    books.set("copy", "duplicate_of", id_of("a"))
    books.statement("s", ("2026-03-09", "NV-1001", "-50.00"))
    assert books.paid("a", "copy") == [True, True]
    delete_documents(books.archive, [id_of("s")])
    assert books.paid("a", "copy") == [None, None]


def test_a_stamp_says_paid_a_reminder_says_unpaid_and_a_person_has_the_last_word(books):
    books.bill("stamped", "Norvik Ltd", "2026-03-01", "10.00", extraction=Extraction(is_marked_paid=True))
    books.bill("late", "Norvik Ltd", "2026-03-01", "20.00", "NV-1002")
    books.bill("reminder", "Norvik Ltd", "2026-04-01", "25.00", subtype="reminder", cites=["NV-1002"])
    assert books.paid("stamped", "late") == [True, False]
    books.set("stamped", "paid", "false")
    assert books.paid("stamped") == [False]


@pytest.mark.parametrize(
    ("receipt", "paid", "total"),
    [
        ({"amount": "80.00", "subtype": "payment_receipt", "cites": ["NV-1001"]}, True, "80.00"),
        ({"amount": "80.00", "subtype": "payment_receipt"}, True, "80.00"),
        ({"amount": "80.00", "reference": "NV-1001"}, True, "80.00"),
        ({"amount": "30.00", "subtype": "payment_receipt", "cites": ["NV-1001"]}, None, "80.00"),
        ({"amount": "30.00", "subtype": "payment_receipt"}, None, "80.00"),
        ({"amount": "30.00", "subtype": "payment_receipt", "cites": ["NV-0900"]}, None, "110.00"),
        ({"amount": "80.00", "subtype": "payment_receipt", "cites": ["NV-0900"]}, None, "160.00"),
        ({"amount": "80.00"}, None, "160.00"),
    ],
)
def test_a_receipt_counts_only_when_its_invoice_does_not(books, receipt, paid, total):
    books.bill("a", "Norvik Ltd", "2026-03-01", "80.00", "NV-1001")
    books.bill("r", "Norvik Ltd", "2026-03-20", document_type="receipt", **receipt)
    assert books.paid("a") == [paid]
    assert spending(books) == [total]


def test_the_unpaid_filter_leaves_out_what_nobody_has_to_pay(books):
    books.bill("open", "Norvik", "2025-03-01", "120.00", "1")
    books.bill("reminder", "Norvik", "2025-04-01", "120.00", "1", subtype="reminder")
    books.bill("credit", "Norvik", "2025-03-05", "-12.00", "2", subtype="credit_note")
    books.bill("slip", "Kiosk", "2025-03-06", "3.00", document_type="receipt")
    assert list_ids(books.archive, DocumentFilter(paid=False)) == [id_of("open")]
    assert list_ids(books.archive, DocumentFilter(paid=True)) == [id_of("slip")]


def test_an_invoice_that_is_credited_in_full_is_not_unpaid(books):
    books.bill("a", "Norvik Ltd", "2026-03-01", "80.00", "NV-1001")
    books.bill("b", "Norvik Ltd", "2026-04-01", "80.00", "NV-1002")
    books.bill("credit", "Norvik Ltd", "2026-04-02", "-80.00", "CN-7", subtype="credit_note", cites=["NV-1001"])
    assert spending(books) == ["80.00"]
    assert [entry.file_name for entry in unpaid_invoices(books.archive, DocumentFilter())] == ["b"]


@pytest.mark.parametrize(
    ("days", "missing"),
    [
        ("01-05 02-05 03-05 04-05 06-05", ["2026-05"]),
        ("01-31 03-01 03-31 04-30 06-01", []),
        ("01-10 02-10 03-10 06-10 07-10", ["2026-04", "2026-05"]),
        ("01-03 01-20 04-11 05-29 11-02", []),
        ("01-05 02-05 03-05 11-05 12-05", []),
    ],
)
def test_only_a_regular_series_has_gaps(days, missing):
    assert list(missing_months([date.fromisoformat(f"2026-{day}") for day in days.split()])) == missing


def test_the_command_shows_payments_open_invoices_and_gaps(books, desk):
    for month in (1, 2, 3, 5):
        books.bill(f"m{month}.pdf", "Volt plc", f"2026-0{month}-01", f"4{month}.00", document_type="utility_bill")
    books.statement("s.pdf", ("2026-01-10", "Direct debit Volt", "-41.00"))
    match_payments(books.archive)
    assert [gap.month for gap in find_gaps(books.archive)] == ["2026-04"]
    paid, unpaid = desk.run("payments").stdout.split("No payment found")
    assert "m1.pdf" in paid and "41.00 EUR" in paid
    assert "m2.pdf" in unpaid and "no utility bill from Volt plc for 2026-04" in unpaid
    assert '"amount": "41.00"' in desk.run("payments --json").stdout
