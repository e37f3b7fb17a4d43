from pathlib import Path

import numpy as np
import pytest

from tests.answering.test_retrieve import ask
from tests.conftest import Desk
from training.answering.plain import compose_agreement, read_plain_clauses

PAPERWORK = Path(__file__).parents[2] / "examples" / "paperwork"

POOL_CARE = """POOL CARE AGREEMENT

This Agreement is made on 5 May 2026 between Lido Care Ltd ("Contractor") and Hotel Marlin Ltd ("Hotel").

1. The Work

Contractor will skim, vacuum and chlorinate Hotel's two pools.

2. Money

Hotel will pay £400 a week. Any query about an invoice must be raised within nine days.

3. Liability

Contractor's aggregate liability is limited to £20,000.

4. Law

Welsh law governs this Agreement.
"""


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("examples"))
    desk.ingest({path.name: path.read_bytes() for path in PAPERWORK.iterdir() if path.suffix != ".jpg"})
    return desk


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("pools"))
    desk.ingest({"pools.txt": POOL_CARE})
    return desk


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What are the penalties for late payment?", "late fee of 1.5%"),
        ("When is payment due?", "payable within 14 days"),
        ("What happens if IP is infringed?", "obtain a licence for it or replace it"),
        ("What are the indemnification obligations?", "shall indemnify Client"),
        ("How can the contract be terminated?", "may terminate this Agreement"),
        ("What are the confidentiality obligations?", "keep Client's records confidential"),
        ("What services are provided?", "keep Client's books"),
    ],
)
def test_the_example_paperwork_answers_the_usual_questions(examples, question, words):
    assert any(words in one.claim for one in ask(examples, question))


@pytest.mark.parametrize(
    ("question", "words"),
    [("What services are provided?", "skim, vacuum"), ("What if we disagree with a bill?", "Any query")],
)
def test_a_clause_is_found_without_the_usual_words_of_its_topic(pools, question, words):
    assert words in ask(pools, question, "pools.txt")[0].claim


def test_a_clause_on_a_neighbouring_topic_is_no_answer(pools):
    assert ask(pools, "How much insurance must the Contractor have?", "pools.txt") == []


def test_every_clause_of_a_practice_agreement_is_marked_as_an_answer():
    agreement = compose_agreement(read_plain_clauses(), np.random.default_rng(0))
    clause_count = sum(len(section.text.splitlines()) for section in agreement.sections)
    assert set().union(*agreement.answers.values()) == set(range(clause_count))
