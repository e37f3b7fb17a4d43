"""Puts finished records into a real archive, so that these tests do not depend on what extraction finds."""

import hashlib
from datetime import date, datetime, timedelta
from decimal import Decimal

from docmind_assets.archive.archive import PAGES_FILE, Archive
from docmind_assets.archive.decisions import store_override
from docmind_assets.archive.entries import get_entries
from docmind_assets.archive.packing import pack_pages
from docmind_assets.archive.projections import record_row
from docmind_assets.archive.rows import insert_rows
from docmind_assets.ledger.payments import match_payments
from docmind_assets.model.record import Intelligence, Metadata, Record
from docmind_assets.model.results import Extraction
from docmind_assets.model.tables import Statement, Transaction
from docmind_assets.model.values import Evidence, FieldValue
from docmind_assets.parsing.parse import parse
from docmind_assets.settings import load_settings


def id_of(name):
    return hashlib.sha256(name.encode()).hexdigest()


def parsed_text(text):
    return parse(text.encode(), passwords=[], readings={}, ocr=None).document


class Books:
    def __init__(self, home, **settings):
        self.archive = Archive(load_settings(home=home, **settings))

    def add(self, name, document_type="invoice", *, text=None, extraction=None, **values):
        extraction = extraction or Extraction()
        if values.get("amount"):
            evidence = Evidence(page=1, quote=f"Total {values['amount']}")
            extraction.fields["amount"] = FieldValue(value=values["amount"], confidence=1, evidence=evidence)
        metadata = Metadata(intelligence=Intelligence(extraction=extraction))
        record = Record(id=id_of(name), document_type=document_type, title=name, metadata=metadata, **values)
        with self.archive.writing() as connection:
            insert_rows(connection, "records", [record_row(record)])
            insert_rows(connection, "document_paths", [{"document_id": record.id, "path": f"/inbox/{name}"}])
            insert_rows(connection, "progress", [{"document_id": record.id, "ingested_at": datetime.now(), "size": 1}])
        folder = self.archive.store.folder(record.id)
        folder.keep_original(name.encode())
        folder.put(PAGES_FILE, pack_pages(parsed_text(text or f"{values.get('correspondent_name')}\nPaperwork")))

    def bill(self, name, correspondent, day, amount, reference=None, *, cites=(), **values):
        values.setdefault("extraction", Extraction(cited_references=list(cites)))
        if day and values.get("document_type") != "receipt":
            values.setdefault("due_date", date.fromisoformat(day) + timedelta(days=14))
        given = {"correspondent_name": correspondent, "issue_date": day, "amount": amount, "currency": "EUR"}
        self.add(name, reference_number=reference, **given | values)

    def statement(self, name, *rows, is_balanced=True, currency="EUR"):
        transactions = [
            Transaction(booking_date=day, description=text, amount=Decimal(sum_)) for day, text, sum_ in rows
        ]
        extraction = Extraction(statement=Statement(transactions=transactions, is_balanced=is_balanced))
        self.add(name, "bank_statement", currency=currency, extraction=extraction)

    def set(self, name, field, value):
        store_override(self.archive, id_of(name), field, value)

    def paid(self, *names):
        match_payments(self.archive)
        return [entry.paid for entry in get_entries(self.archive, [id_of(name) for name in names])]
