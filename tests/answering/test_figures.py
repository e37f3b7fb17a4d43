from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.answering.judge.figures import find_figures


def is_stated(claimed, source):
    [figure] = [one for one in find_figures(claimed) if not one.is_vague]
    return any(figure.is_stated_by(other) for other in find_figures(source))


@pytest.mark.parametrize(
    ("claimed", "source"),
    [
        ("30 days", "thirty (30) days"),
        ("two years", "a 24-month term"),
        ("14 Tage", "zwei Wochen"),
        ("$12.5 million", "US $12,500,000.00"),
        ("$250k", "two hundred and fifty thousand dollars"),
        ("1428 Euro", "1.428,00 €"),
        ("1.5%", "one and one-half percent"),
        ("3%", "three (3) percent"),
        ("2025-04-13", "the 13th day of April, 2025"),
        ("4/9/2025", "April 9, 2025"),
        ("in 2019", "5 March 2019"),
        ("monthly", "per calendar month"),
        ("£45", "Lamp  2  £45.00"),
        ("€90", "Total  90.00"),
    ],
)
def test_a_figure_is_the_same_however_it_is_spelled(claimed, source):
    assert is_stated(claimed, source)


@pytest.mark.parametrize(
    ("claimed", "source"),
    [
        ("30 days", "thirty (30) months"),
        ("30 days", "thirty (30) business days"),
        ("$100 thousand", "$100 million"),
        ("€108", "£108.00"),
        ("£2", "Lamps for 2 days  £45.00"),
        ("3 May 2019", "March 5, 2019"),
        ("in September", "31 October 2025"),
        ("15%", "1.5%"),
        ("2%", "2. Late Payment"),
        ("12 days", "as in Section 12"),
        ("a year", "per month"),
    ],
)
def test_another_value_or_unit_is_another_figure(claimed, source):
    assert not is_stated(claimed, source)


PIECES = ["one", "hundred", "and", "a half", "million", "(", ")", "3", "1,5", "4.2.1", "%", "$", "days", "May", "İ"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map(" ".join))
def test_any_text_states_its_own_figures(text):
    figures = find_figures(text)
    assert all(figure.is_stated_by(figure) and text[figure.start : figure.end] for figure in figures)
    assert all(left.end <= right.start for left, right in pairwise(figures))
