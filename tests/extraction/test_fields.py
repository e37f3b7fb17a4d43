from pathlib import Path

import pytest

from docmind_assets.extraction.fields import extract_fields
from docmind_assets.model.results import Routing
from docmind_assets.parsing.parse import parse
from docmind_assets.text.language import detect_language
from docmind_assets.text.phrase_index import fold_words


def samples():
    """Model-written paperwork: a title, a line of expectations ("-" is absent, "_" a space), then the text."""
    for path in sorted((Path(__file__).parent / "samples").glob("*.txt")):
        for sample in path.read_text(encoding="utf-8").split("=== ")[1:]:
            title, expectations, text = sample.split("\n", 2)
            yield pytest.param(text, dict(pair.split("=") for pair in expectations.split()), id=title)


def read(text, kind="invoice"):
    parsed = parse(text.encode(), passwords=[], readings={}, ocr=None).document
    document_type, _, subtype = kind.partition("/")
    language = detect_language(fold_words(text))
    routing = Routing(document_type=document_type, subtype=subtype or None, confidence=1, language=language)
    return parsed, routing, extract_fields(parsed, routing, [])


@pytest.mark.parametrize(("text", "expected"), list(samples()))
def test_sample(text, expected):
    _, _, extraction = read(text, expected["type"])
    found = {field: value.value.replace(" ", "_") for field, value in extraction.fields.items()}
    found |= {
        "type": expected["type"],
        "paid": "yes" if extraction.is_marked_paid else "no",
        "cites": ",".join(extraction.cited_references),
    }
    assert {key: found.get(key) for key, want in expected.items() if found.get(key, "-") not in want.split("|")} == {}
