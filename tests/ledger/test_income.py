"""Questions of someone who both sends and receives invoices."""

from dataclasses import replace

import pytest

from docmind_assets.answering.records.check import check_against_records
from docmind_assets.ledger.payments import match_payments
from tests.ledger.asking import ask
from tests.ledger.books import Books


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    books = Books(tmp_path_factory.mktemp("books") / "home")
    with books.archive.database.kept_open():
        books.bill("sale-9", "Pell Books", "2026-09-22", "1200.00", "Q-1001", tax_amount="200.00", is_outgoing=True)
        books.bill("sale-10", "Orla Ltd", "2026-10-26", "600.00", "Q-1002", tax_amount="100.00", is_outgoing=True)
        books.bill("bill-9", "Volt plc", "2026-09-28", "240.00", "V-1001", tax_amount="40.00")
        books.bill("bill-10", "Volt plc", "2026-10-14", "60.00", "V-1002", tax_amount="10.00")
        books.bill("till", "Corner Shop", "2026-10-03", "12.00", tax_amount="2.00", document_type="receipt")
        books.statement("september", ("2026-09-30", "Account fee", "-3.00"))
        books.statement("october", ("2026-10-05", "Volt V-1001", "-240.00"), ("2026-10-29", "Pell Q-1001", "1200.00"))
        match_payments(books.archive)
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


@pytest.mark.parametrize(
    ("question", "euros"),
    [
        ("How much did I get paid in October?", "1200.00"),
        ("How much money came in in October 2026?", "1200.00"),
        ("Wie viel Geld ist im Oktober eingegangen?", "1200.00"),
        ("Zahlungseingänge im Oktober 2026", "1200.00"),
        ("What did Pell pay me in 2026?", "1200.00"),
        ("How much have my clients paid me?", "1200.00"),
        ("How much did I pay in October?", "252.00"),
        ("Wie viel habe ich im Oktober schon bezahlt?", "252.00"),
        ("What came in in October?", "1200.00"),
        ("How much have I been paid so far?", "1200.00"),
        ("How much left my account in October?", "252.00"),
        ("Wie viel wurde im Oktober abgebucht?", "252.00"),
        ("How much did I invoice in October?", "600.00"),
        ("How much did I spend in October?", "72.00"),
        ("How much of what Volt billed in September has been paid?", "240.00"),
    ],
)
def test_money_that_moved_goes_by_the_day_of_payment(archive, question, euros):
    assert ask(archive, question).totals == {"EUR": euros}


def test_payments_are_grouped_by_their_day_and_open_invoices_are_named(archive):
    text = ask(archive, "How much did I get paid per month from September to October 2026?").text
    assert "By month:\n- 2026-10: 1200.00 EUR" in text and "(sale-10): no payment found" in text


def test_money_received_is_not_told_for_a_month_without_a_statement(archive):
    answer = ask(archive, "How much did I get paid in the fourth quarter of 2026?")
    assert answer.abstained and "2026-11 and 2026-12" in answer.text


def test_what_was_billed_stands_in_for_what_was_paid_without_statements(archive):
    answer = ask(archive, "How much did I pay Volt in 2026?")
    assert answer.totals == {"EUR": "300.00"} and "none for 60.00 EUR" in answer.text


def test_an_instalment_is_named_beside_the_total(books):
    books.bill("sale", "Pell Books", "2026-09-22", "1200.00", "Q-1001", is_outgoing=True)
    books.statement("october", ("2026-10-29", "Pell Q-1001 first part", "500.00"))
    match_payments(books.archive)
    assert "- 2026-10-29, Pell Q-1001 first part, 500.00 EUR" in ask(books.archive, "What came in in October?").text


def test_an_invoice_marked_as_paid_takes_the_day_of_its_doubtful_payment_or_is_named(books):
    books.bill("transfer", "Pell Books", "2026-09-22", "1234.56", "Q-1001", is_outgoing=True)
    books.bill("cash", "Orla Ltd", "2026-10-02", "80.00", "Q-1002", is_outgoing=True)
    books.statement("october", ("2026-10-29", "Transfer", "1234.56"))
    for name in ("transfer", "cash"):
        books.set(name, "paid", True)
    match_payments(books.archive)
    answer = ask(books.archive, "How much did I get paid in October?")
    assert answer.totals == {"EUR": "1234.56"} and "80.00 EUR, paid on a day that is not known" in answer.text


def test_an_invoice_without_tax_counts_in_full_in_a_net_total(books):
    books.bill("taxed", "Volt plc", "2026-09-28", "240.00", tax_amount="40.00")
    books.bill("exempt", "Orla Ltd", "2026-09-29", "70.00")
    assert ask(books.archive, "Spending in 2026 without VAT").totals == {"EUR": "270.00"}


def test_a_cancelled_invoice_is_neither_open_nor_overdue(books):
    books.bill("cancelled", "Volt plc", "2026-09-01", "240.00", "V-1001")
    books.bill("open", "Volt plc", "2026-09-02", "70.00", "V-1002")
    books.bill("credit", "Volt plc", "2026-09-03", "-240.00", cites=["V-1001"], subtype="credit_note", due_date=None)
    match_payments(books.archive)
    assert ask(books.archive, "Which invoices are unpaid?").count == 1
    for question in ("How much is overdue?", "How much do I owe Volt?"):
        assert ask(books.archive, question).totals == {"EUR": "70.00"}


def test_a_supplier_who_is_on_no_statement_is_not_dropped_from_what_was_paid(books):
    books.bill("transfer", "Volt plc", "2026-10-02", "240.00", "V-1001")
    books.bill("card", "Orla Ltd", "2026-10-03", "70.00", "O-1001", due_date="2026-10-17")
    books.statement("october", ("2026-10-29", "Volt V-1001", "-240.00"))
    match_payments(books.archive)
    answer = ask(books.archive, "How much did I pay in October?")
    assert answer.totals == {"EUR": "310.00"} and "none for 70.00 EUR" in answer.text
    assert ask(books.archive, "How much left my account in October?").totals == {"EUR": "240.00"}
