import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmind_assets.answering.decompose import decompose
from docmind_assets.answering.mention import find_mention


@pytest.mark.parametrize(
    ("question", "intent"),
    [
        ("What are the penalties for late payment?", "penalty"),
        ("When is payment due?", "payment_terms"),
        ("What happens if IP is infringed?", "intellectual_property"),
        ("What are the indemnification obligations?", "indemnification"),
        ("How can the contract be terminated?", "termination"),
        ("What are the confidentiality obligations?", "confidentiality"),
        ("What services are provided?", "scope_of_services"),
        ("Am I allowed a hamster or a small dog?", "pets"),
        ("Wie viel Kaution wird verlangt?", "deposit"),
        ("How tall is the Eiffel Tower?", "general"),
    ],
)
def test_intent(question, intent):
    assert decompose(question, models_folder=None).intent == intent


def test_a_question_is_taken_apart():
    parts = decompose("In the 2025 Norvik agreement, is a fee due after 30 days?", models_folder=None)
    assert parts.constraints == {"names": ["Norvik"], "kind": "contract", "year": 2025}
    assert parts.temporals == ["2025", "30 days"]
    assert {"fee", "due"} <= set(parts.entities)


@pytest.mark.parametrize(
    ("question", "names", "subject"),
    [
        ("Under the Norvik supply agreement, who pays?", ["Norvik"], "who pays?"),
        ("Who pays? I mean Ada's deal with Norvik.", ["Ada", "Norvik"], "Who pays?"),
        ("Who pays? (the contract between Norvik and the Quill Group)", ["Norvik", "Quill", "Group"], "Who pays?"),
        ("Does the Norvik lease renew?", ["Norvik"], "Does the lease renew?"),
        ("Does the Norvik sales and support deal renew, and when?", ["Norvik"], "Does the contract renew, and when?"),
        ("does the norvik agreement renew", ["norvik"], "does the contract renew"),
        ("What does scan_12.pdf say on fees?", ["scan_12.pdf"], "What does the contract say on fees?"),
        ("When is invoice A-1240 due?", ["A-1240"], "When is the invoice due?"),
    ],
)
def test_the_document_is_told_from_the_subject(question, names, subject):
    mention = find_mention(question)
    assert (mention.names, mention.subject) == (names, subject)


@pytest.mark.parametrize(
    "question",
    [
        "Is this an exclusive deal?",
        "What if we fall behind on our bills?",
        "How much insurance must the Provider carry?",
        "What Is The Late Fee?",
        "Can we end the whole contract?",
        "Wie hoch ist die Kaution?",
    ],
)
def test_a_question_that_names_no_document_is_left_whole(question):
    assert {name: value for name, value in vars(find_mention(question)).items() if value} == {"subject": question}


@given(st.lists(st.sampled_from(["the", "my", "Norvik", "'s", "lease", "deal", "with", "2025", "(", "?", ",", "mit"])))
def test_no_order_of_words_loses_the_whole_question(words):
    assert bool(find_mention(" ".join(words)).subject) == bool(words)
