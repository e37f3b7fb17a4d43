"""How long a document is does not change what is found in it."""

import pytest

from docmind_assets.extraction.fields import extract_fields
from docmind_assets.extraction.routing.route import route
from tests.parsing.samples import parsed

HEAD = "Brightwell Media Ltd\nINVOICE\nInvoice number: LG-1013\nInvoice date: 14 March 2026\n"
CONDITIONS = ["Terms and conditions\nThese terms apply to all orders."] * 6


def values_of(document):
    return {name: found.value for name, found in extract_fields(document, route(document), []).fields.items()}


def of_pages(pages):
    return parsed("\f".join(pages).encode())


@pytest.mark.parametrize("label", ["Page total", "Subtotal", "Total"])
@pytest.mark.parametrize("count", [8, 40])
def test_the_total_and_its_terms_are_found_between_the_items_and_the_conditions(count, label):
    items = [f"Item {price}     £{price}.00\n{label}     £{price}.00" for price in range(100, 100 + count)]
    net = sum(range(100, 100 + count))
    sums = f"Subtotal   £{net}.00\nVAT 20%   £{net * 0.2:.2f}\nTotal   £{net * 1.2:.2f}\nPayment terms: net 30"
    values = values_of(of_pages([HEAD + items[0], *items[1:], sums, *CONDITIONS]))
    assert (values["amount"], values["due_date"]) == (f"{net * 1.2:.2f}", "2026-04-13")


def test_a_reference_is_found_behind_cover_sheets():
    values = values_of(of_pages(["Scanned post", "For accounts", HEAD + "Total due   £96.00"]))
    assert values["reference_number"] == "LG-1013"


def test_a_page_of_very_many_lines_is_read():
    row = "   ".join(["part"] * 40)
    assert values_of(of_pages([HEAD + "\n".join([row] * 40) + "\nTotal due   £96.00"]))["amount"] == "96.00"


def test_a_contracts_end_is_found_behind_many_pages_dates_and_periods():
    opening = "SERVICE AGREEMENT\nThis Agreement is made on 1 March 2026 between Norvik Ltd and Ada Quill."
    clauses = ["The Supplier shall deliver a batch within 14 days of 3 May 2027.\n" * 5] * 70
    end = "This Agreement expires on 28 February 2029."
    assert values_of(of_pages([opening, *clauses, end, *CONDITIONS]))["expiry_date"] == "2029-02-28"
