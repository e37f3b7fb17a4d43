import pytest

from docmind_assets.extraction.validation import validate
from docmind_assets.model.results import Extraction, Routing
from docmind_assets.model.values import FieldValue
from docmind_assets.parsing.parse import parse

SOUND = {
    "issue_date": "2025-03-03",
    "due_date": "2025-03-17",
    "amount": "119.00",
    "net_amount": "100.00",
    "tax_amount": "19.00",
    "currency": "EUR",
    "reference_number": "re-25/17",
    "correspondent_name": "Holzbau Reinert GmbH",
}


def check(text="Rechnung", routing=None, **changes):
    fields = {
        field: FieldValue(value=value, confidence=0.99) if isinstance(value, str) else value
        for field, value in (SOUND | changes).items()
        if value
    }
    parsed = parse(text.encode(), passwords=[], readings={}, ocr=None).document
    return validate(parsed, routing or Routing(document_type="invoice", confidence=0.99), Extraction(fields=fields))


def reasons(validation):
    return [(concern.code, concern.field) for concern in validation.concerns]


def test_a_sound_invoice_needs_no_review():
    validation = check()
    assert (validation.concerns, validation.errors, validation.normalized_fields) == ([], [], SOUND)
    assert validation.duplicate_signals.reference == "RE2517"
    assert validation.confidence > 0.9


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"amount": None}, ("missing_field", "amount")),
        ({"amount": "129.00"}, ("sum_mismatch", "amount")),
        ({"amount": FieldValue(value="119.00", confidence=0.6)}, ("low_confidence", "amount")),
        ({"due_date": "2025-03-02"}, ("date_order", "due_date")),
        ({"due_date": "2029-03-17"}, ("implausible_date", "due_date")),
        ({"issue_date": "2125-03-03", "due_date": None}, ("implausible_date", "issue_date")),
        ({"currency": "money"}, ("invalid_value", "currency")),
    ],
)
def test_review_reasons(changes, reason):
    validation = check(**changes)
    assert reasons(validation) == [reason]
    assert validation.confidence < 0.6


def test_an_ambiguous_date_is_one_reason_whatever_its_order():
    readings = {"dmy": "2025-09-04", "mdy": "2025-04-09"}
    validation = check(issue_date=FieldValue(value="2025-09-04", confidence=0.99, by_day_order=readings))
    assert reasons(validation) == [("ambiguous_date", "issue_date")]


@pytest.mark.parametrize("changes", [{"due_date": None}, {"amount": "119.02"}, {"amount": "0.00", "net_amount": None}])
def test_what_is_no_reason(changes):
    assert reasons(check(**changes)) == []


def test_a_models_spelling_is_normalised():
    validation = check(amount=FieldValue(value="119,00 €", confidence=0.9, provenance="llm"))
    assert (validation.normalized_fields["amount"], validation.concerns) == ("119.00", [])


def test_a_doubtful_type_is_reviewed_until_a_person_sets_it():
    routing = Routing(document_type="invoice", confidence=0.3)
    assert reasons(check(routing=routing)) == [("uncertain_type", "document_type")]
    assert reasons(check(routing=routing.model_copy(update={"provider": "manual"}))) == []


@pytest.mark.parametrize(
    ("printed", "is_wrong"),
    [
        ("IBAN: DE89 3704 0044 0532 0130 00 BIC COBADEFF", False),
        ("IBAN NL91ABNA0417164300", False),
        ("IBAN DE89 3704 0044 XXXX XXXX 00", False),
        ("IBAN: DE89 3704 0044 0532 0130 01", True),
    ],
)
def test_check_digits(printed, is_wrong):
    assert any("check digits" in warning for warning in check(printed).warnings) == is_wrong
