"""A small invoice, and the rules' results for it as each test wants them."""

from io import BytesIO

from PIL import Image, ImageDraw

from docmind_assets.model.results import Extraction, Routing
from docmind_assets.model.values import FieldValue
from docmind_assets.parsing.parse import parse

INVOICE = """\
Lindqvist Joinery Ltd
4 Harbour Row, Leith

Bill to: Marta Okafor

INVOICE

Invoice no: LJ-2041
Invoice date: 14 March 2026
Delivery date: 9 March 2026
Cough up: 13 April 2026

Oak shelf          150.00
Fitting             50.00

Net                200.00
VAT 20%             40.00
Total          EUR 240.00
"""
FIELDS = {
    "issue_date": "2026-03-14",
    "amount": "240.00",
    "net_amount": "200.00",
    "tax_amount": "40.00",
    "currency": "EUR",
    "reference_number": "LJ-2041",
    "holder_name": "Marta Okafor",
    "correspondent_name": "Lindqvist Joinery Ltd",
}
AS_INVOICE = Routing(document_type="invoice", confidence=0.95)


def parsed(text=INVOICE, **others):
    return parse(text.encode(), passwords=(), readings={}, ocr=None).document.model_copy(update=others)


def rules_found(**changes):
    """The right values, surely. A change is None for a field not found, or a value and a confidence."""
    found = {name: (value, 0.95) for name, value in FIELDS.items()} | changes
    return Extraction(fields={name: FieldValue(value=one[0], confidence=one[1]) for name, one in found.items() if one})


def model_says(confidence=0.99, **changes):
    values = FIELDS | changes
    return {**values, "field_confidence": dict.fromkeys(values, confidence)}


def scan():
    picture, file = Image.new("L", (600, 800), "white"), BytesIO()
    ImageDraw.Draw(picture).multiline_text((40, 40), INVOICE, font_size=20)
    picture.save(file, "PNG")
    return file.getvalue()
