import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parsing.samples import parsed, pdf, writing

BODY = "The customer shall pay each invoice within thirty days of the day on which it is received."


def outline(text):
    return [(section.title, section.parent) for section in parsed(text.encode()).sections]


@pytest.mark.parametrize(
    "heading", ["8. Payment", "8.0 Payment terms", "ARTICLE IV - PAYMENT", "§ 3 Miete und Nebenkosten", "PAYMENT"]
)
def test_a_heading_on_its_own_line(heading):
    (section,) = parsed(f"{heading}\n\n{BODY}".encode()).sections
    assert (section.title, section.text) == (heading, BODY)


@pytest.mark.parametrize("opening", ["8.2 Late Payment.", "8.2Late Payment.", "8.2 Late Payment:"])
def test_a_heading_that_runs_into_its_paragraph(opening):
    (section,) = parsed(f"8. Fees\n\n{opening} {BODY}".encode()).sections
    assert (section.title, section.parent, section.text) == ("8.2 Late Payment", "8. Fees", f"{opening} {BODY}")


def test_a_number_takes_its_title_from_the_next_line():
    assert outline(f"ARTICLE 8\n\nPAYMENT\n\n{BODY}") == [("ARTICLE 8 PAYMENT", "")]


def test_a_clause_without_a_title_belongs_to_its_chapter():
    text = f"8. Fees\n\n8.1 Interest. {BODY}\n\n8.2 {BODY}\n\n9. {BODY}"
    assert outline(text) == [("8.1 Interest", "8. Fees"), ("8. Fees", ""), ("9.", "")]


def test_an_address_or_a_quantity_is_no_heading():
    assert outline(f"12 Harbour Road\n\n2 Blue Pens\n\n{BODY}") == [("", "")]


def test_paragraphs_are_joined_again_without_their_hyphens():
    rows = [
        "#Fees",
        "The customer shall pay each invoice in full and without any deduc-",
        "tion, and shall bear the cost of any bank transfer and of any third-",
        "party charges.",
        "Interest is due monthly.",
    ]
    (section,) = parsed(pdf(writing(rows))).sections
    assert section.title == "Fees"
    assert section.text.splitlines() == [
        "The customer shall pay each invoice in full and without any deduction, and shall bear the cost of any "
        "bank transfer and of any third-party charges.",
        "Interest is due monthly.",
    ]


def test_running_headers_page_numbers_and_contents_are_left_out():
    def page(number, rows):
        def draw(canvas):
            writing(["Norvik Ltd, confidential"], top=810)(canvas)
            writing(rows, top=700)(canvas)
            writing([f"Page {number} of 3"], top=30)(canvas)

        return draw

    contents = ["#Contents", *(f"{n}. Some title ........ {n}" for n in range(1, 6))]
    document = parsed(pdf(page(1, contents), page(2, ["#1. Fees", BODY]), page(3, ["It may pay by card."])))
    assert [(s.title, s.page, s.text) for s in document.sections] == [
        ("1. Fees", 2, BODY),
        ("1. Fees", 3, "It may pay by card."),
    ]
    assert "Page 2 of 3" in document.text


ROWS = ["", "8. Fees", "8.1 Interest. It is due on demand.", "ARTICLE 9", "TERM", "(a) an item;", f"1. {BODY}", BODY]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(ROWS), min_size=1, max_size=12))
def test_every_word_lands_in_a_section(rows):
    text = "\n".join(["Preface", *rows])
    kept = " ".join(f"{s.parent} {s.title} {s.text}" for s in parsed(text.encode()).sections)
    assert set(text.split()) <= set(kept.split())
