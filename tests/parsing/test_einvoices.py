import io
from decimal import Decimal

import pypdfium2
import pytest

from docmind_assets.model.tables import LineItem, TaxLine
from tests.parsing.samples import EXAMPLES, cells, parsed, pdf, writing

UBL = (EXAMPLES / "e-invoice.xml").read_text(encoding="utf-8")
CII = """<r:CrossIndustryInvoice xmlns:r="urn:cii" xmlns="urn:ram">
<r:ExchangedDocument><ID>R-7</ID><TypeCode>380</TypeCode>
<IssueDateTime><DateTimeString format="102">20260316</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
<ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Norvik Ltd</Name></SellerTradeParty>
</ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
<SpecifiedTradeSettlementHeaderMonetarySummation>
<TaxTotalAmount currencyID="GBP">170.00</TaxTotalAmount><TaxTotalAmount currencyID="EUR">200</TaxTotalAmount>
<GrandTotalAmount>1200.00</GrandTotalAmount><DuePayableAmount>700.00</DuePayableAmount>
</SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""


def values(document):
    return {name: field.value for name, field in document.embedded_invoice.fields.items()}


def pdf_with(xml):
    document, output = pypdfium2.PdfDocument(pdf(writing(["Invoice R-7", "Total 1.200,00"]))), io.BytesIO()
    document.new_attachment("factur-x.xml").set_data(xml.encode())
    document.save(output)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_ubl_gives_exact_values_and_a_readable_page(encoding):
    document = parsed(UBL.encode(encoding))
    assert values(document) == {
        "issue_date": "2026-05-18",
        "due_date": "2026-06-17",
        "amount": "95.20",
        "net_amount": "80.00",
        "tax_amount": "15.20",
        "currency": "EUR",
        "reference_number": "DM-1187",
        "holder_name": "Ada Quill",
        "correspondent_name": "Druckerei Möwe GmbH",
    }
    invoice = document.embedded_invoice
    assert invoice.issuer_identifiers == ["DE123456789"]
    assert invoice.line_items == [
        LineItem(description="Visitenkarten", quantity=500, unit_price="0.16", amount=80, tax_rate=19)
    ]
    assert invoice.tax_lines == [TaxLine(rate=19, net_amount=80, tax_amount=Decimal("15.20"))]
    assert ["Gesamtbetrag", "95.20 EUR"] in cells(document)


@pytest.mark.parametrize("root", ["CrossIndustryInvoice", "CrossIndustryDocument", "Invoice"])
def test_xml_in_a_pdf_gives_values_that_point_to_the_page(root):
    document = parsed(pdf_with(CII.replace("CrossIndustryInvoice", root)))
    assert (values(document)["amount"], values(document)["tax_amount"]) == ("1200.00", "200.00")
    amount = document.embedded_invoice.fields["amount"]
    assert (amount.provenance, amount.evidence.quote) == ("embedded_xml", "Total 1.200,00")
    assert amount.evidence.box == document.pages[0].lines[1].words[1].box


@pytest.mark.parametrize(("code", "total"), [("381", "1200.00"), ("381", "-1200.00"), ("380", "-1200.00")])
def test_a_credit_note_is_negative_however_it_says_so(code, total):
    document = parsed(CII.replace(">380<", f">{code}<").replace("1200.00", total).encode())
    assert (values(document)["amount"], document.embedded_invoice.subtype) == ("-1200.00", "credit_note")


def test_a_value_that_is_not_valid_is_left_out():
    document = parsed(CII.replace("20260316", "20261340").replace(">200<", ">NaN<").encode())
    assert values(document).keys() == {"amount", "currency", "reference_number", "correspondent_name"}


def test_a_pdf_with_damaged_xml_is_read_from_its_pages():
    document = parsed(pdf_with(CII[:200]))
    assert document.embedded_invoice is None
    assert "Invoice R-7" in document.text
    assert "damaged" in document.warnings[0]


@pytest.mark.parametrize(("is_charge", "amount"), [("true", "5.00"), ("false", "-5.00")])
def test_a_discount_or_surcharge_on_the_whole_invoice_is_an_item(is_charge, amount):
    added = f"""<cac:AllowanceCharge><cbc:ChargeIndicator>{is_charge}</cbc:ChargeIndicator>
        <cbc:AllowanceChargeReason>Zubeho\u0308r</cbc:AllowanceChargeReason><cbc:Amount>5</cbc:Amount>
        </cac:AllowanceCharge><cac:TaxTotal>"""
    items = parsed(UBL.replace("<cac:TaxTotal>", added).encode()).embedded_invoice.line_items
    assert LineItem(description="Zubehör", amount=Decimal(amount)) in items
