import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.text.phrase_index import PhraseIndex, fold_words

INDEX = PhraseIndex((phrase, None) for phrase in ("net pay", "rückgeld", "*vertrag", "strom*", "bill of lading", "gas"))


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("NET\u00a0PAY:", {"net pay"}),
        ("NETPAY", {"net pay"}),
        ("internet payment", set()),
        ("Rueckgeld, RÜCKGELD, Ruckgeld", {"rückgeld"}),
        ("Mietvertrag und Stromzähler", {"vertrag", "strom"}),
        ("Vertragsnummer für Ökostrom", set()),
        ("Bill of sale, Las Vegas", set()),
        ("bill-of-lading", {"bill of lading"}),
    ],
)
def test_phrases_are_found_as_whole_words(text, phrases):
    assert {hit.phrase for hit in INDEX.find(fold_words(text))} == phrases


@settings(max_examples=200)
@given(st.text())
def test_folding_twice_changes_nothing(text):
    words = fold_words(text)
    assert fold_words(" ".join(words)) == words
