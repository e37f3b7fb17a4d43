from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmind_assets.model.terms import ContractTerms, Period
from docmind_assets.model.values import Evidence
from docmind_assets.text.periods import find_periods, last_day, notice_deadline, period_between

CLAUSE = Evidence(page=1, quote="It then continues indefinitely.")


def period(text):
    count, unit = text.split()
    return Period(count=int(count), unit=unit)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("thirty (30) calendar days", ["30 day"]),
        ("18 (eighteen) months", ["18 month"]),
        ("one hundred and eighty days", ["180 day"]),
        ("twenty-four months", ["24 month"]),
        ("two one-year terms", ["1 year"]),
        ("the fifth anniversary", ["5 year"]),
        ("vierundzwanzig monate", ["24 month"]),
        ("mit dreimonatiger frist um ein halbes jahr", ["3 month", "6 month"]),
        ("zwei kalendermonate", ["2 month"]),
        ("one quarter's notice, ein vierteljahr", ["3 month", "3 month"]),
        (
            "un an, vingt-quatre mois, één jaar, once meses, due anni",
            ["1 year", "24 month", "1 year", "11 month", "2 year"],
        ),
        ("rechnung 30 an herrn voss, due month, once year", []),
        ("ten business days", []),
        ("1.5 years, 0 days, on monday, am freitag", []),
    ],
)
def test_find_periods(text, expected):
    assert [found.period for found in find_periods(text, 0, len(text))] == [period(one) for one in expected]


@pytest.mark.parametrize(
    ("start", "term", "end"),
    [
        ("2027-03-01", "12 month", "2028-02-29"),
        ("2025-01-31", "1 month", "2025-02-28"),
        ("2024-02-29", "1 year", "2025-02-28"),
        ("2025-12-29", "2 week", "2026-01-11"),
    ],
)
def test_last_day(start, term, end):
    assert last_day(date.fromisoformat(start), period(term)).isoformat() == end


@pytest.mark.parametrize(
    ("expiry", "notice", "as_of", "deadline"),
    [
        ("2027-09-30", "3 month", "2027-01-01", "2027-06-30"),
        ("2027-09-30", "3 month", "2027-06-30", "2027-06-30"),
        ("2027-09-30", "3 month", "2027-07-01", "2028-06-30"),
        ("2027-02-28", "3 month", "2026-01-01", "2026-11-30"),
        ("2027-05-30", "3 month", "2027-01-01", "2027-02-28"),
        ("2027-04-30", "1 month", "2027-01-01", "2027-03-31"),
        ("2007-02-28", "30 day", "2028-01-01", "2028-01-30"),
    ],
)
def test_deadline_of_a_yearly_renewal(expiry, notice, as_of, deadline):
    terms = ContractTerms(renewal=period("1 year"), notice=period(notice))
    assert notice_deadline(terms, date.fromisoformat(expiry), date.fromisoformat(as_of)).isoformat() == deadline


def test_a_minimum_term_has_one_deadline():
    terms = ContractTerms(notice=period("1 month"), notice_to="any_day", open_ended=CLAUSE)
    assert notice_deadline(terms, date(2027, 2, 16), date(2027, 1, 1)) == date(2027, 1, 16)
    assert notice_deadline(terms, date(2027, 2, 16), date(2027, 1, 17)) is None


@pytest.mark.parametrize(
    ("terms", "expiry"),
    [
        (ContractTerms(renewal=period("1 year")), date(2027, 9, 30)),
        (ContractTerms(renewal=period("1 year"), notice=period("3 month")), None),
        (ContractTerms(notice=period("30 day"), notice_to="any_day"), date(2027, 9, 30)),
        (ContractTerms(term=period("2 year"), notice=period("1 month"), notice_to="month_end"), None),
        (ContractTerms(renewal=period("1 year"), notice=period("999 year")), date(900, 1, 1)),
    ],
)
def test_no_deadline_is_guessed(terms, expiry):
    assert notice_deadline(terms, expiry, date(2027, 1, 1)) is None


PERIODS = st.builds(Period, count=st.integers(1, 24), unit=st.sampled_from(["week", "month", "year"]))
DAYS = st.dates(date(2015, 1, 1), date(2035, 1, 1))


@given(PERIODS, PERIODS, DAYS, DAYS)
def test_a_deadline_stays_until_it_has_passed(renewal, notice, expiry, as_of):
    terms = ContractTerms(renewal=renewal, notice=notice)
    deadline = notice_deadline(terms, expiry, as_of)
    assert as_of <= deadline == notice_deadline(terms, expiry, deadline)
    assert notice_deadline(terms, expiry, deadline + timedelta(days=1)) > deadline


@pytest.mark.parametrize(
    ("day", "expected"), [("2026-09-30", "3 month"), ("2026-11-15", "46 day"), ("2026-12-15", "16 day")]
)
def test_a_named_day_as_a_period_before_the_end(day, expected):
    assert period_between(date.fromisoformat(day), date(2026, 12, 31)) == period(expected)
