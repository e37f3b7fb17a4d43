"""A year of paperwork, and a way to ask about it that also has each answer judged."""

from datetime import date

from docmind_assets.answering.records.answer import answer_from_records
from docmind_assets.answering.records.check import check_against_records
from docmind_assets.ledger.payments import match_payments
from docmind_assets.model.results import Extraction
from docmind_assets.model.tables import LineItem
from docmind_assets.model.terms import ContractTerms, Period
from docmind_assets.model.values import Evidence
from tests.ledger.books import id_of

TODAY = date(2027, 2, 10)
CLAUSE = "It renews for a year unless either party gives three months' notice."


def add_paperwork(books):
    paper = Extraction(line_items=[LineItem(description="Oak shelves", amount="100.00")])
    books.bill("n1", "Norvik Joinery Ltd", "2026-03-10", "120.00", "NV-1001", net_amount="100.00", extraction=paper)
    books.bill("n2", "Norvik Joinery Ltd", "2026-05-10", "60.00", "NV-1002", tax_amount="10.00")
    books.bill("n2-copy", "Norvik Joinery Ltd", "2026-05-10", "60.00", "NV-1002")
    books.set("n2-copy", "duplicate_of", id_of("n2"))
    books.bill("n2-reminder", "Norvik Joinery Ltd", "2026-06-10", "60.00", "NV-1002", subtype="reminder")
    books.bill("n-credit", "Norvik Joinery Ltd", "2026-07-01", "-12.00", "CN-4", subtype="credit_note")
    books.bill("n0", "Norvik Joinery Ltd", "2025-12-30", "7.00", "NV-0990", review_reasons=["low_confidence"])
    books.bill("n-undated", "Norvik Joinery Ltd", None, "1000.00", "NV-7")
    books.bill("travel", "Norvik Travel Ltd", "2026-11-02", "300.00", "T-55", tags=["travel"])
    books.bill("yen", "Kumo KK", "2026-11-20", "12000", currency="JPY", tags=["side-project"])
    books.bill("bread", "Bäckerei Mai", "2027-01-15", "4.40", document_type="receipt")
    for name, day, amount, text in (("e", "2026-09-01", "90.00", "Strom"), ("g", "2026-10-01", "45.00", "Erdgas")):
        books.bill(name, "Stadtwerke Holm", day, amount, document_type="utility_bill", text=f"Ihre Rechnung: {text}")
    books.bill("own", "Pell Books", "2026-08-01", "2000.00", "Q-2026-1", is_outgoing=True)
    books.statement("statement", ("2026-03-20", "Norvik NV-1001", "-120.00"))
    notice = Period(count=3, unit="month", evidence=Evidence(page=2, quote=CLAUSE))
    terms = Extraction(terms=ContractTerms(renewal=Period(count=1, unit="year"), notice=notice))
    lease = {"correspondent_name": "Dock House Ltd", "expiry_date": "2027-12-31", "text": "Desk agreement"}
    books.add("desk", "contract", extraction=terms, parties=["Dock House Ltd", "Ada Quill"], **lease)
    policy = {"correspondent_name": "Alder AG", "expiry_date": "2027-08-31", "reference_number": "P-77"}
    books.add("policy", "insurance_document", text="Versicherungsschein Hausrat", holder_name="Ada Quill", **policy)
    match_payments(books.archive)


def ask(archive, question, **options):
    answer = answer_from_records(question, archive, today=TODAY, **options)
    if answer and not answer.abstained:
        assert {claim.verdict for claim in check_against_records(answer, archive)} == {"supported"}
    return answer
