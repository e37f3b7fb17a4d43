import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.errors import InvalidValueError
from docmind_assets.extraction.normalize import normalize_value


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("issue_date", " 3 March 2025\r\n", "2025-03-03"),
        ("issue_date", "4.9.25", "2025-09-04"),
        ("issue_date", "2025-03-03T00:00:00Z", "2025-03-03"),
        ("due_date", "Monday, March 3rd, 2025", "2025-03-03"),
        ("amount", "1.234,50 €", "1234.50"),
        ("amount", "eur 12,5", "12.50"),
        ("amount", "1 234.50", "1234.50"),
        ("amount", "$1,200", "1200.00"),
        ("amount", "(80)", "-80.00"),
        ("amount", "62.10 cr", "-62.10"),
        ("tax_amount", "-0", "0.00"),
        ("currency", "eur", "EUR"),
        ("currency", "£", "GBP"),
        ("currency", "pen", "PEN"),
        ("reference_number", " RE  25\t17 ", "RE 25 17"),
    ],
)
def test_canonical_text(field, text, value):
    assert normalize_value(field, text) == value


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("issue_date", "4/9/2025", "2025-09-04 or 2025-04-09"),
        ("issue_date", "31.02.2025", "not one date"),
        ("issue_date", "1.3.2025 - 31.3.2025", "not one date"),
        ("amount", "1.234", "two ways"),
        ("amount", "-01,001", "two ways"),
        ("amount", "0.0001.-", "more than 3 decimals"),
        ("amount", "12k", "not an amount"),
        ("amount", "NaN", "not an amount"),
        ("amount", "10 20", "not an amount"),
        ("currency", "$", "USD or CAD"),
        ("amount", "1.23456", "more than 3 decimals"),
        ("currency", "XYZ", "not a currency"),
        ("holder_name", " ", "empty"),
        ("colour", "red", "no field"),
    ],
)
def test_a_refusal_names_its_cause(field, text, cause):
    with pytest.raises(InvalidValueError, match=cause):
        normalize_value(field, text)


@settings(max_examples=400)
@given(st.sampled_from(["amount", "issue_date"]), st.text("0123456789.,-/ €", max_size=12))
def test_canonical_text_stays_as_it_is(field, text):
    try:
        value = normalize_value(field, text)
    except InvalidValueError:
        return
    # Three decimals are only taken beside a currency that has a decimal point.
    typed = f"{value} USD" if len(value.partition(".")[2]) == 3 else value
    assert normalize_value(field, typed) == value
