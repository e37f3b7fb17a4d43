import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Fees are due monthly.", "Is that clear?", "Yes."],
        ["Norvik Ltd. Harbour Road pays Mr. J. Quill in U.S. Dollars.", "He agrees."],
        ["8.2. Interest runs at 1.5% under Section 4.", "It is added monthly."],
        ['It is called the "Term."', "(b) It renews."],
        ["Der Vertrag endet am 31. Dezember gem. Abs. 2 der Anlage.", "Er verlängert sich."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@settings(max_examples=150)
@given(st.text(alphabet='aB1 .?\n"()'))
def test_nothing_but_space_is_lost(text):
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence == sentence.strip() != "" for sentence in sentences)
