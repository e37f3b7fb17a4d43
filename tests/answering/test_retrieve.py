import pytest

from docmind_assets.answering.ask import Asker
from docmind_assets.answering.decompose import decompose
from docmind_assets.answering.generate import ANSWER_WORDS, generate
from docmind_assets.answering.indexing import read_index
from docmind_assets.answering.passages import best_passages
from docmind_assets.answering.ranking.question import is_about_another_number
from docmind_assets.answering.ranking.sentences import split_sentences
from docmind_assets.answering.retrieve import retrieve
from docmind_assets.model.answers import Quote, RetrievedSection
from resources.hub_models import SentenceEmbedder
from resources.search_index import IndexedDocument, IndexedSection
from tests.conftest import Desk
from tests.paperwork import invoice


def agreement(provider, year, law):
    return f"""CLEANING SERVICES AGREEMENT

This Agreement is made on 2 March {year} between {provider} (the "Provider") and Ada Quill (the "Client").

1. Services

The Provider shall clean the Client's offices.

2. Termination

This section applies to both parties. Either party may terminate this Agreement without cause on 45 days' notice.

3. Governing Law

This Agreement is governed by the laws of {law}.

4. Materials

The Provider orders its soap from Zembla Wholesale.
"""


LEASE = """Mietvertrag

Zwischen Olaf Renner und Ada Quill wird der folgende Vertrag über die Wohnung geschlossen.

§ 1 Miete

Die Miete beträgt monatlich 640 Euro und ist im Voraus zu zahlen.

§ 2 Sicherheit

Der Mieter zahlt eine Mietkaution in Höhe von 1.280 Euro.
"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("answers"))
    first, second = agreement("Norvik Ltd", 2025, "England"), agreement("Halden GmbH", 2026, "Austria")
    desk.ingest({"first.txt": first, "second.txt": second, "wohnung.txt": LEASE})
    return desk


def ask(desk, question, name=None):
    archive, parts = desk.archive, decompose(question, models_folder=None)
    sections = retrieve(archive, read_index(archive), parts, document_id=name and desk.id(name), attempt=0)
    return generate(sections, name_documents=name is None)


def sources(statements):
    return {statement.citations[0].document for statement in statements}


def test_everyday_wording_finds_the_sentence_and_not_the_start_of_its_section(filled):
    assert [one.text for one in ask(filled, "Could we bail out for no reason at all?", "first.txt")] == [
        "Either party may terminate this Agreement without cause on 45 days' notice. (See 2. Termination, page 1)"
    ]


@pytest.mark.parametrize(
    "question", ["Must they be insured?", "Is there a late fee?", "How big is the deposit?", "Who wrote Hamlet?"]
)
def test_what_the_document_does_not_say_gets_no_answer(filled, question):
    assert ask(filled, question, "first.txt") == []


def test_a_sentence_with_the_questions_own_words_answers_whatever_the_topic(filled):
    assert "Zembla Wholesale" in ask(filled, "Where is the soap ordered?", "first.txt")[0].claim


def test_each_document_that_answers_is_quoted_and_named(filled):
    assert {one.text for one in ask(filled, "Which law applies?")} == {
        "This Agreement is governed by the laws of England. (See first.txt, 3. Governing Law, page 1)",
        "This Agreement is governed by the laws of Austria. (See second.txt, 3. Governing Law, page 1)",
    }


@pytest.mark.parametrize(
    "question",
    [
        "Which law applies to the Halden agreement?",
        "which law applies to the halden agreement",
        "Can Halden cancel at any time?",
        "Which law governs contracts from 2026?",
        "Which law applies in second.txt?",
    ],
)
def test_a_question_that_singles_a_document_out_is_put_to_it_alone(filled, question):
    assert sources(ask(filled, question)) == {"second.txt"}


@pytest.mark.parametrize(
    "document",
    ["the Brightwater agreement", "the Zembla deal", "the franchise agreement", "my car lease", "contracts from 2019"],
)
def test_a_document_that_is_not_there_is_not_replaced_by_another(filled, document):
    assert ask(filled, f"Which law governs {document}?") == []


@pytest.mark.parametrize("question", ["Wie hoch ist die Kaution?", "How much is the deposit under my lease?"])
def test_a_german_document_answers_in_either_language(filled, question):
    assert ask(filled, question)[0].claim == "Der Mieter zahlt eine Mietkaution in Höhe von 1.280 Euro."


def test_the_nda_is_the_non_disclosure_agreement(desk):
    secrecy = agreement("Halden GmbH", 2026, "Austria").replace("CLEANING SERVICES", "NON-DISCLOSURE")
    desk.ingest({"first.txt": agreement("Norvik Ltd", 2025, "England"), "second.txt": secrecy})
    assert sources(ask(desk, "Which law governs the NDA?")) == {"second.txt"}


def test_a_pile_of_invoices_does_not_hide_the_contract(desk):
    terms = "\n5. Invoices\n\nEach invoice is payable within 30 days of receipt.\n"
    bills = {f"{number}.txt": invoice(str(number), footer="Payment terms: payment is due.") for number in range(10, 18)}
    desk.ingest(bills | {"first.txt": agreement("Norvik Ltd", 2025, "England") + terms})
    assert "first.txt" in sources(ask(desk, "What are the payment terms?"))


def test_a_sentence_is_embedded_once(filled, monkeypatch):
    first = ask(filled, "Which law applies?", "first.txt")
    embed, embedded = SentenceEmbedder.embed, set()
    monkeypatch.setattr(SentenceEmbedder, "embed", lambda self, texts: embedded.update(texts) or embed(self, texts))
    assert ask(filled, "Which law applies?", "first.txt") == first
    assert embedded <= {"Which law applies?"}


def test_both_halves_of_a_sentence_are_quoted_each_with_its_page():
    sections = [IndexedSection("Ending", 1, "The Client may cancel"), IndexedSection("Ending", 2, "only for cause.")]
    document = IndexedDocument("id", "a.pdf", "en", [], [], sections)
    passages = best_passages(document, split_sentences(sections), {1: 0.9}, 5)
    assert [one.text for one in generate(passages, name_documents=False)] == [
        "The Client may cancel (See Ending, page 1)",
        "only for cause. (See Ending, page 2)",
    ]


def test_an_answer_keeps_its_length_and_leaves_out_what_was_rejected():
    texts = [f"{word} " * (ANSWER_WORDS // 2) for word in ("one", "two", "three", "four")]
    quotes = [Quote(text=text, score=1 - at / 10, position=at) for at, text in enumerate(texts)]
    section = RetrievedSection(document="a", document_id="a", title="", page_num=1, content="", quotes=quotes)
    assert [one.claim for one in generate([section], name_documents=False, rejected=texts[:1])] == texts[1:3]


@pytest.mark.parametrize(
    ("question", "is_mistaken"),
    [
        ("What is my passport number?", True),
        ("Wie lautet meine Steuernummer?", True),
        ("What is the locker number?", False),
        ("Wie ist die Rechnungsnummer?", False),
        ("What is the maximum number of guests?", False),
    ],
)
def test_one_kind_of_number_is_not_taken_for_another(question, is_mistaken):
    assert is_about_another_number(question, "Rechnungsnummer: 17. Lockers: number 4.") == is_mistaken


@pytest.mark.parametrize("question", ["governing law halden", "halden which law applies"])
def test_a_name_in_lower_case_singles_out_its_contract(filled, question):
    answer = Asker(filled.archive).ask(question)
    assert {citation.document for citation in answer.citations} == {"second.txt"}


def test_an_answer_for_some_of_our_contracts_says_that_there_are_more(filled):
    text = Asker(filled.archive).ask("Which law governs our contracts?").final_output
    assert "England" in text and "Austria" in text and "2 of 3 contracts" in text
