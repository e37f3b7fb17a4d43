"""An answer is of one moment, whatever is committed while the question is on its way."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from docmind_assets import build_graph_workflow
from docmind_assets.answering import assisted, indexing, nodes, retrieve
from docmind_assets.answering.ask import Asker
from docmind_assets.answering.records import figures
from docmind_assets.archive import progress
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.model.answers import REFUSAL
from docmind_assets.web.app import create_app
from tests.answering.test_workflow import LATE_FEE, QUESTION, agreement
from tests.llm.loopback import Loopback
from tests.paperwork import invoice

TOTAL = "How much did I spend in total in 2026?"
FROM_RECORDS = [
    TOTAL,
    "How many invoices do I have?",
    "Which invoices are unpaid?",
    "Did I spend more in March 2026 or in April 2026?",
    "What is the amount of invoice 2041?",
]
FROM_PASSAGES = [QUESTION, "Which law governs our contracts?"]


def add(desk):
    desk.ingest({"c.txt": invoice("9", net="700.00"), "brandt.txt": agreement("Brandt GmbH", "Germany")})


def edit(desk):
    desk.run("set a.txt amount 999")
    desk.run("set norvik.txt document_type letter")


def supersede(desk):
    desk.ingest({"a.txt": invoice(net="300.00"), "norvik.txt": agreement(law="Scotland").replace("1.5%", "4%")})


def remove(desk):
    desk.run("remove a.txt norvik.txt")


@pytest.fixture
def filled(desk):
    desk.ingest(
        {"norvik.txt": agreement(), "a.txt": invoice(), "b.txt": invoice("7", date="3 April 2026", net="50.00")}
    )
    return desk


def commit_before(monkeypatch, module, name, commit):
    """Once, when that function is first called."""
    function, commits = getattr(module, name), [commit]

    def after_the_commit(*given, **named):
        while commits:
            commits.pop()()
        return function(*given, **named)

    monkeypatch.setattr(module, name, after_the_commit)


@pytest.mark.parametrize("commit", [add, edit, supersede, remove])
def test_a_commit_between_any_two_nodes_changes_no_answer(filled, commit):
    graph = build_graph_workflow()
    states = [{"query": query} for query in (*FROM_RECORDS, *FROM_PASSAGES)]
    states.append({"query": QUESTION, "document_id": filled.id("norvik.txt")})
    expected = graph.batch(states)
    assert [one["abstained"] for one in expected] == [False] * len(states)
    paused = []
    for state, answer in zip(states, expected, strict=True):
        for nodes_run in range(1, 5):
            steps = graph.stream(state, stream_mode="values")
            while len(next(steps).get("node_history", [])) < nodes_run:
                pass
            paused.append((steps, answer))
    commit(filled)
    for steps, answer in paused:
        assert list(steps)[-1].items() >= answer.items()
    assert graph.invoke({"query": TOTAL})["totals"] != expected[0]["totals"]


def test_the_judge_still_refuses_a_sum_that_its_amounts_do_not_give(filled, monkeypatch):
    answer = figures.Figures.answer

    def miscounted(*given):
        found = answer(*given)
        found.totals = {"EUR": "180.01"}
        return found

    monkeypatch.setattr(figures.Figures, "answer", miscounted)
    refused = Asker(filled.archive).ask(TOTAL)
    assert (refused.final_output, refused.judge_verdict.is_hallucinated) == (REFUSAL, True)
    assert refused.judge_verdict.claims[-1].reason == "Its records add up to 180.00 EUR."


@pytest.mark.parametrize("commit", [edit, remove])
def test_the_table_behind_a_sum_adds_up_to_it(filled, monkeypatch, commit):
    app = create_app(filled.archive, "127.0.0.1")
    with ThreadPoolExecutor(1) as other, TestClient(app, base_url="http://127.0.0.1") as client:
        commit_before(monkeypatch, nodes, "check_answer", lambda: other.submit(commit, filled).result())
        text, table = client.get("/ask", params={"q": TOTAL}).text.split("The documents behind it")
    assert ("180.00" in text, "120.00" in table, "60.00" in table, "999" in table) == (True, True, True, False)


def test_the_archive_can_be_written_while_a_model_is_loaded_or_a_provider_called(filled, monkeypatch):
    def retitle():
        filled.run("set a.txt title", filled.record("a.txt").title + "!")

    slow = [(nodes, "decompose"), (retrieve, "load_embedder"), (assisted, "write_answer"), (assisted, "second_opinion")]
    for module, name in slow:
        commit_before(monkeypatch, module, name, retitle)
    with Loopback() as server:
        server.script = [{"claims": [{"text": LATE_FEE, "source": 1, "quote": LATE_FEE}]}, {"verdicts": []}]
        filled.settings["llm"] = {"openai": {"model": "test-model", "base_url": server.url}}
        assert LATE_FEE in Asker(filled.archive).ask(QUESTION).final_output
    assert (server.steps, filled.record("a.txt").title[-4:]) == (["answer", "judge"], "!!!!")


def test_documents_that_an_ingest_has_not_indexed_yet_are_answered_for(desk, monkeypatch):
    indexing.update_index(desk.archive)
    with monkeypatch.context() as ingest_under_way:
        ingest_under_way.setattr(indexing, "_due", lambda archive, limit: [])
        desk.ingest({"norvik.txt": agreement(), "a.txt": invoice()})
    progress.reopen(desk.archive, indexing.STEP)
    monkeypatch.setattr(indexing, "_INGEST_BACKLOG", 2)
    asker = Asker(desk.archive)
    assert (asker.ask(TOTAL).totals, indexing.indexed_ids(desk.archive)) == ({"EUR": "120.00"}, set())
    assert LATE_FEE in asker.ask(QUESTION, desk.id("norvik.txt")).final_output


def test_asking_each_document_goes_on_when_one_is_removed(filled):
    answers = Asker(filled.archive).ask_each("What is the total?", DocumentFilter(document_type="invoice"))
    assert next(answers)[0].file_name == "b.txt"
    filled.run("remove a.txt")
    assert [(record.file_name, answer.abstained) for record, answer in answers] == [("a.txt", True)]


def test_a_standing_answer_is_printed_though_a_commit_keeps_it_from_being_stored(filled, monkeypatch):
    monkeypatch.setenv("DOCMIND_STANDING_QUESTIONS", TOTAL)
    commit_before(monkeypatch, nodes, "check_answer", lambda: add(filled))
    assert "180.00" in filled.run("ask --standing").stdout
