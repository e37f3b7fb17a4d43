"""Questions that read a field or find a document, and add nothing up."""

from datetime import date

from docmind_assets.model.results import Extraction
from tests.ledger.asking import CLAUSE, ask


def test_an_agreement_is_found_by_the_short_name_of_its_kind(books):
    for name, text, end in (("a", "Mutual Non-Disclosure Agreement", "2028-09-14"), ("b", "Lease", "2029-01-31")):
        books.add(name, "contract", text=text, expiry_date=end, correspondent_name="Volt plc")
    assert [fact.value for fact in ask(books.archive, "When does our NDA expire?").facts] == [date(2028, 9, 14)]


def test_a_notice_date_cites_its_clause(archive):
    [citation] = ask(archive, "When must I give Dock House notice?").citations
    assert (citation.page, citation.quote) == (2, CLAUSE)


def test_a_gap_is_found_in_the_month_that_has_no_bill(books):
    for month in (1, 2, 3, 5):
        books.bill(
            f"m{month}", "Volt plc", f"2026-0{month}-01", "40.00", document_type="utility_bill", text="Electricity"
        )
    assert "Volt plc for 2026-04" in ask(books.archive, "Is the electricity bill for April 2026 missing?").text
    assert "Keine Lücke" in ask(books.archive, "Fehlt die Stromrechnung für März 2026?").text


def test_an_iban_is_the_issuers_and_a_changed_one_is_shown_too(books):
    old, new, own = "DE02120300000000202051", "DE02500105170137075030", "DE02100500000054540402"
    for name, day, iban in (("a", "2026-01-01", old), ("b", "2026-02-01", old), ("c", "2026-03-01", new)):
        printed = Extraction(issuer_identifiers=["DE123456789", iban])
        books.bill(name, "Volt plc", day, "40.00", extraction=printed, text=f"Volt plc\nIBAN {iban[:4]} {iban[4:]}")
    books.bill(
        "d", "Pell Books", "2026-03-01", "9.00", is_outgoing=True, extraction=Extraction(issuer_identifiers=[own])
    )
    answer = ask(books.archive, "Auf welches Konto muss ich an Volt überweisen?")
    assert [fact.value for fact in answer.facts] == [old, new]
    assert [citation.document for citation in answer.citations] == ["b", "c"]
    assert ask(books.archive, "What is the IBAN of Pell Books?") is None


def test_a_balance_is_that_of_each_banks_last_statement(books):
    for bank, day, amount in (
        ("Aster", "2026-03-31", "10"),
        ("Aster", "2026-04-30", "20"),
        ("Brook", "2026-02-28", "5"),
    ):
        books.bill(bank + day, bank, day, amount, document_type="bank_statement")
    assert [fact.value for fact in ask(books.archive, "What is my bank balance?").facts] == [5, 20]
    assert "10.00 EUR" in ask(books.archive, "Kontostand Ende März 2026").text
    assert ask(books.archive, "What was my average bank balance?") is None


def test_notice_periods_are_looked_up_for_all_contracts(archive):
    assert CLAUSE in ask(archive, "what are the notice periods of our contracts").text


def test_a_subject_in_a_heading_outranks_one_in_a_clause(books):
    clauses = f"Cleaning agreement. {'The floors are swept daily. ' * 15} Liability is limited."
    books.add("cleaning", "contract", expiry_date="2028-01-31", text=clauses)
    books.add("cover", "insurance_document", expiry_date="2027-08-31", text="Versicherungsschein Haftpflicht")
    text = ask(books.archive, "wann läuft meine haftpflicht ab").text
    assert "2027-08-31" in text and "2028-01-31" not in text
