"""Questions of someone who both sends and receives invoices."""

from dataclasses import replace

import pytest

from docmind_assets.answering.records.check import check_against_records
from tests.ledger.books import Books
from tests.ledger.test_questions import ask


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    books = Books(tmp_path_factory.mktemp("books") / "home")
    with books.archive.database.kept_open():
        books.bill("sale-9", "Pell Books", "2026-09-22", "1200.00", "Q-1001", tax_amount="200.00", is_outgoing=True)
        books.bill("sale-10", "Orla Ltd", "2026-10-26", "600.00", "Q-1002", tax_amount="100.00", is_outgoing=True)
        books.bill("bill-9", "Volt plc", "2026-09-28", "240.00", "V-1001", tax_amount="40.00")
        books.bill("bill-10", "Volt plc", "2026-10-14", "60.00", "V-1002", tax_amount="10.00")
        books.bill("till", "Corner Shop", "2026-10-03", "12.00", tax_amount="2.00", document_type="receipt")
        yield books.archive


@pytest.mark.parametrize(
    ("question", "euros"),
    [
        ("What was my profit in 2026?", "1488.00"),
        ("Income versus expenses in October 2026", "528.00"),
        ("My revenue minus my costs in 2026, without VAT", "1240.00"),
        ("Einnahmen und Ausgaben 2026", "1488.00"),
        ("Wie hoch war mein Gewinn 2026 netto?", "1240.00"),
        ("Umsatzsteuer im 3. Quartal 2026", "160.00"),
        ("Vorsteuer 2026", "52.00"),
        ("Output VAT 2026", "300.00"),
        ("How much VAT did I pay in 2026?", "52.00"),
        ("How much VAT did I charge in 2026?", "300.00"),
        ("VAT on receipts in 2026", "2.00"),
    ],
)
def test_income_against_spending(archive, question, euros):
    assert ask(archive, question).totals == {"EUR": euros}


def test_a_difference_is_broken_down_and_shows_both_sides(archive):
    text = ask(archive, "Profit by month in 2026").text
    assert "- 2026-09: 960.00 EUR\n- 2026-10: 528.00 EUR" in text
    assert "Income\nTotal: 1800.00 EUR" in text and "Spending\nTotal: 312.00 EUR" in text


def test_the_judge_catches_a_wrong_difference(archive):
    wrong = replace(ask(archive, "Profit in 2026"), totals={"EUR": "1800.00"})
    assert "contradicted" in {claim.verdict for claim in check_against_records(wrong, archive)}


def test_there_is_no_profit_without_invoices_of_ones_own(books):
    books.bill("bill", "Volt plc", "2026-09-28", "240.00")
    answer = ask(books.archive, "What was my profit in 2026?")
    assert answer.abstained and "own_names" in answer.text
