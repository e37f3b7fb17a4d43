import asyncio
import json

import dagster as dg
import pytest

from docmind_assets import build_graph_workflow, run_docmind
from docmind_assets.answering import indexing, nodes
from docmind_assets.answering.ask import Asker
from docmind_assets.answering.state import initial_state
from docmind_assets.archive.answers import stored_answers
from docmind_assets.assets.assembly import build_definitions
from docmind_assets.model.answers import EMPTY_ARCHIVE, EMPTY_QUESTION, REFUSAL, Statement
from tests.llm.loopback import Loopback
from tests.paperwork import invoice

LATE_FEE = "If a payment is late, the Client shall pay a late fee of 1.5% per month on the outstanding balance."
QUESTION = "What are the penalties for late payment?"
ONE_PASS = ["retrieve", "generate", "judge"]


def agreement(provider="Norvik Ltd", law="England"):
    return f"""SERVICES AGREEMENT

This Agreement is made on 2 March 2026 between {provider} (the "Provider") and Ada Quill (the "Client").

1. Services

The Provider shall maintain the Client's website.

2. Late Payment

{LATE_FEE}

3. Governing Law

This Agreement is governed by the laws of {law}.
"""


@pytest.fixture
def filled(desk):
    desk.ingest({"norvik.txt": agreement(), "a.txt": invoice(), "empty.pdf": b""})
    return desk


def invent_with(monkeypatch, change):
    """Has `change` alter what generate writes, as a model that invents would."""
    generate = nodes.generate
    monkeypatch.setattr(nodes, "generate", lambda *given, **named: change(generate(*given, **named), named))


def reworded(statement, claim):
    return Statement(claim=claim, text=claim, citations=statement.citations)


def test_the_graph_takes_and_returns_plain_state(filled):
    given = initial_state(QUESTION)
    del given["document_id"]
    state = asyncio.run(build_graph_workflow().ainvoke(given))
    assert state["node_history"] == ["decompose", *ONE_PASS, "output"]
    assert (state["decomposition"]["intent"], state["judge_verdict"]["confidence_score"]) == ("penalty", 1)
    assert LATE_FEE in state["retrieved_sections"][0]["content"]
    assert state["final_output"] == state["generated_response"] == asyncio.run(run_docmind(QUESTION))
    assert json.loads(json.dumps(state)) == state


def test_a_stream_shows_what_each_node_found(filled):
    graph = build_graph_workflow()
    found = {name: update for chunk in graph.stream({"query": QUESTION}) for name, update in chunk.items()}
    assert list(found) == ["decompose", *ONE_PASS, "output"] == list(graph.get_graph().nodes)[1:-1]
    assert found["decompose"]["decomposition"]["intent"] == "penalty"
    assert found["retrieve"]["sections"][0].quotes[0].text == found["generate"]["statements"][0].claim == LATE_FEE
    assert (found["judge"]["judge_verdict"]["should_return"], found["judge"]["rejected"]) == (True, [])
    assert found["output"]["citations"][0]["quote"] == LATE_FEE


def test_questions_asked_of_one_graph_at_once_do_not_mix(filled):
    graph = build_graph_workflow()
    states = [{"query": query} for query in (QUESTION, "Which law governs?", "How much did I spend in 2026?", "?")] * 3

    async def ask_all():
        return await asyncio.gather(*map(graph.ainvoke, states))

    assert asyncio.run(ask_all()) == graph.batch(states) == [graph.invoke(state) for state in states]


def test_a_returned_state_can_be_asked_again(filled):
    graph = build_graph_workflow()
    again = graph.invoke(graph.invoke({"query": QUESTION}) | {"query": "Which law governs?"})
    assert ("England" in again["final_output"], again["retry_count"]) == (True, 0)


def test_a_contradicted_response_is_retried_without_what_was_rejected(filled, monkeypatch):
    wrong, rejections = LATE_FEE.replace("1.5%", "15%"), []

    def wrong_at_first(statements, named):
        rejections.append(list(named["rejected"]))
        return statements if named["rejected"] else [reworded(statements[0], wrong)]

    invent_with(monkeypatch, wrong_at_first)
    answer = Asker(filled.archive).ask(QUESTION)
    assert (answer.retry_count, rejections) == (1, [[], [wrong]])
    assert answer.citations[0].quote == LATE_FEE


def test_after_two_retries_the_answer_is_refused(filled, monkeypatch, caplog):
    caplog.set_level("INFO", "docmind_assets")
    invent_with(monkeypatch, lambda statements, _: [reworded(statements[0], LATE_FEE.replace("month", "week"))])
    answer = Asker(filled.archive).ask(QUESTION)
    assert (answer.final_output, answer.abstained, answer.citations, answer.retry_count) == (REFUSAL, True, [], 2)
    assert answer.node_history == ["decompose", *ONE_PASS * 3, "output"]
    assert "retry 2 of 2" in caplog.text


def test_an_unsupported_claim_is_dropped_from_the_output(filled, monkeypatch):
    invent_with(monkeypatch, lambda statements, _: [statements[0], reworded(statements[0], "Reminders cost €40.")])
    answer = Asker(filled.archive).ask(QUESTION)
    assert [claim.verdict for claim in answer.judge_verdict.claims] == ["supported", "unsupported"]
    assert (answer.abstained, "Reminders" in answer.final_output, len(answer.citations)) == (False, False, 1)


def test_a_question_that_nothing_answers_is_refused_at_once(filled):
    answer = Asker(filled.archive).ask("How tall do giraffes grow?")
    assert (answer.final_output, answer.abstained, answer.retry_count) == (REFUSAL, True, 0)


def test_a_sum_comes_from_the_records(filled):
    answer = json.loads(filled.run("ask 'How much did I spend in total in 2026?' --json").stdout)
    assert (answer["totals"], answer["count"], answer["abstained"]) == ({"EUR": "120.00"}, 1, False)
    assert answer["judge_verdict"]["should_return"]


def test_tracing_variables_send_nothing(filled, monkeypatch):
    from langchain_core.tracers.langchain import wait_for_all_tracers

    with Loopback() as server:
        connections = []
        server.verify_request = lambda request, address: connections.append(address)
        for prefix in ("LANGSMITH", "LANGCHAIN"):
            monkeypatch.setenv(f"{prefix}_TRACING", "true")
            monkeypatch.setenv(f"{prefix}_TRACING_V2", "true")
            monkeypatch.setenv(f"{prefix}_ENDPOINT", server.url)
        assert LATE_FEE in asyncio.run(run_docmind(QUESTION))
        wait_for_all_tracers()
    assert not connections


def test_what_cannot_be_asked_gets_a_plain_message(desk):
    assert desk.run("ask", QUESTION).stdout.strip() == EMPTY_ARCHIVE
    assert asyncio.run(run_docmind("  ")) == EMPTY_QUESTION
    assert EMPTY_QUESTION in desk.run("ask ''", status=2).stderr
    desk.ingest({"a.txt": invoice(), "empty.pdf": b""})
    assert "No document matches" in desk.run("ask Why --document b.txt", status=1).stderr
    assert "could not be read" in desk.run("ask Why --document empty.pdf", status=1).stderr
    assert "--each" in desk.run("ask Why --type invoice", status=2).stderr


def test_a_batch_answers_every_line_it_can(filled, tmp_path):
    lines = [
        {"id": "q1", "question": QUESTION, "document": "norvik.txt", "gold": ["ignored"]},
        {"id": 2, "question": QUESTION, "document": "nowhere.pdf"},
    ]
    batch = tmp_path / "questions.jsonl"
    batch.write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    answers = [json.loads(line) for line in filled.run("ask --batch", batch).stdout.splitlines()]
    assert [(answer["id"], answer["abstained"]) for answer in answers] == [("q1", False), (2, True)]
    assert answers[0]["citations"][0].items() >= {"document": "norvik.txt", "page": 1, "quote": LATE_FEE}.items()
    batch.write_text('{"id": 1, "question": "Why?"}\n{"id": 2}')
    assert "line 2: question" in filled.run("ask --batch", batch, status=1).stderr


def test_each_document_of_a_filter_gets_its_own_answer(filled):
    filled.ingest({"brandt.txt": agreement("Brandt GmbH", "Germany")})
    answers = json.loads(filled.run("ask 'Which law governs?' --each --type contract --json").stdout)
    laws = {answer["document"]: answer["citations"][0]["quote"].split()[-1] for answer in answers}
    assert laws == {"norvik.txt": "England.", "brandt.txt": "Germany."}
    assert "(no answer)" in filled.run("ask 'Which law governs?' --each --type invoice").stdout


def test_check_quotes_the_words_that_decide(filled, tmp_path):
    output = filled.run("check 'The late fee is 2% per month.' --document norvik.txt").stdout
    assert output == f'contradicted: The source says 1.5%, not 2%.\n"{LATE_FEE}" (norvik.txt, page 1)\n'
    batch = tmp_path / "claims.jsonl"
    lines = [{"id": "c1", "claim": LATE_FEE, "context": [LATE_FEE]}, {"id": "c2", "claim": LATE_FEE, "context": []}]
    batch.write_text("\n".join(map(json.dumps, lines)))
    verdicts = [json.loads(line) for line in filled.run("check --batch", batch).stdout.splitlines()]
    assert [(one["id"], one["verdict"], one["quote"]) for one in verdicts] == [
        ("c1", "supported", LATE_FEE),
        ("c2", "unsupported", None),
    ]


def test_standing_answers_are_renewed_when_documents_change_and_go_with_them(filled):
    def materialize(questions=None):
        config = {"ops": {"query_answers": {"config": {"questions": questions}}}}
        defined = build_definitions(filled.archive.settings)
        result = dg.materialize(defined.assets, config, resources=defined.resources, selection=["query_answers"])
        return result.asset_materializations_for_node("query_answers")[0].metadata["answered"].value

    filled.settings["standing_questions"] = [QUESTION]
    assert indexing.standing_answers_due(filled.archive)
    assert (materialize(["Which law governs?"]), materialize()) == (2, 0)
    assert not indexing.standing_answers_due(filled.archive)
    filled.ingest({"norvik.txt": agreement(law="Scotland")})
    assert materialize() == 0
    assert "Scotland" in stored_answers(filled.archive)[1].citations[0].quote
    filled.run("remove --yes norvik.txt")
    assert b"Scotland" not in filled.archive.database.path.read_bytes()
    assert not stored_answers(filled.archive)
