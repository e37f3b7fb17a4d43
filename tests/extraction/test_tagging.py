import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.extraction.tagging import normalize_tag, reuse_tags, suggest_tags
from docmind_assets.model.results import Extraction, Routing
from docmind_assets.parsing.parse import parse
from docmind_assets.settings import TagRule


def tags_of(text, document_type="invoice", correspondent=None, rules=(), language="en"):
    parsed = parse(text.encode(), passwords=[], readings={}, ocr=None).document
    routing = Routing(document_type=document_type, confidence=1)
    return suggest_tags(parsed, routing, Extraction(), correspondent=correspondent, rules=rules, language=language).tags


def test_topics_come_from_the_text_and_the_issuer():
    assert list(tags_of("Webhosting, September")) == ["software"]
    assert list(tags_of("Two nights", correspondent="Hotel Adler", language="de")) == ["reise"]


def test_a_passing_mention_gives_no_tag():
    assert tags_of("Shelves. Delivered by parcel to the hotel. Paper invoice on request.") == {}


def test_more_signs_give_more_confidence():
    assert tags_of("Toner")["office"] < tags_of("Toner, copy paper")["office"] < 1


def test_a_statement_is_not_tagged_by_its_rows():
    assert list(tags_of("Statement\n01.02. Taxi 12,00\n02.02. Webhosting 9,00", "bank_statement")) == ["banking"]


@pytest.mark.parametrize(
    ("conditions", "applies"),
    [
        ({"contains": ["PROJECT ORION", "other"]}, True),
        ({"contains": ["Vega"]}, False),
        ({"correspondent": "booking"}, True),
        ({"correspondent": "ING"}, False),
        ({"contains": ["orion"], "document_type": "receipt"}, False),
    ],
)
def test_a_rule_needs_all_its_conditions(conditions, applies):
    rules = [TagRule(tag="Client A", **conditions)]
    tags = tags_of("For project\nOrion", correspondent="Booking Ltd", rules=rules)
    assert tags == ({"client-a": 1} if applies else {})


@pytest.mark.parametrize(
    ("text", "tag"),
    [("  Home_Office ", "home-office"), ("#Büro", "büro"), ("Bu\u0308ro", "büro"), ("R&D", "r&d"), ("--", "")],
)
def test_normalising(text, tag):
    assert normalize_tag(text) == tag


@settings(max_examples=200)
@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalize_tag(normalize_tag(text)) == normalize_tag(text)


@pytest.mark.parametrize(
    ("tag", "known", "is_reused"),
    [
        ("Taxes", "tax", True),
        ("utility", "utilities", True),
        ("reisen", "reise", True),
        ("sofware", "software", True),
        ("home office", "homeoffice", True),
        ("taxi", "tax", False),
        ("care", "car", False),
        ("heating", "hearing", False),
        ("taxes-2024", "taxes-2042", False),
        ("project-a", "project-ab", False),
    ],
)
def test_reusing_the_archives_tags(tag, known, is_reused):
    assert reuse_tags({tag: 0.7}, {known, "travel"}) == {known if is_reused else tag: 0.7}


def test_two_spellings_become_one_tag_with_the_higher_confidence():
    assert reuse_tags({"meal": 0.9, "meals": 0.6}, {"meals"}) == {"meals": 0.9}
