"""Fluent answers and the model as judge, through `docmind ask`."""

import json

import pytest

from docmind_assets import build_graph_workflow
from docmind_assets.model.answers import REFUSAL
from tests.llm.loopback import Raw

FEE = "A late payment bears a fee of 2% for each month."
AGREEMENT = f"""\
# SERVICE AGREEMENT

This agreement is made between Norrland Data Ltd and Pia Tamm.

# 1. Late Payment

{FEE} Reminders are sent by post.

# 2. Governing Law

This agreement is governed by the laws of Scotland.
"""
QUESTION = "What is the fee for late payment?"


def claims(*pairs):
    return {"claims": [{"text": text, "source": 1, "quote": quote} for text, quote in pairs]}


@pytest.fixture
def ask(desk, server, monkeypatch):
    desk.ingest({"agreement.txt": AGREEMENT})

    def run(reply, provider="openai"):
        monkeypatch.setenv(f"DOCMIND_LLM__{provider.upper()}__BASE_URL", server.url)
        server.always(reply)
        return json.loads(desk.run("ask --json --document agreement.txt", QUESTION).stdout)

    return run


def test_a_models_answer_is_cited_with_the_sources_whole_sentence(ask, server):
    answer = ask(claims((FEE, "a fee  of 2% for each MONTH")))
    assert answer["final_output"] == f"{FEE} (See 1. Late Payment, page 1)"
    assert [citation["quote"] for citation in answer["citations"]] == [FEE]
    assert server.steps == ["answer", "judge"]


def test_a_section_without_a_title_is_cited_by_its_page(ask, desk):
    desk.ingest({"agreement.txt": FEE})
    assert ask(claims((FEE, FEE)))["final_output"] == f"{FEE} (See page 1)"


def test_long_sources_are_cut_to_a_small_context_around_what_answers(ask, desk, server, monkeypatch):
    filler = " ".join(f"Delivery {number} leaves the depot on a working day." for number in range(100, 135))
    desk.ingest({"agreement.txt": AGREEMENT.replace(FEE, f"{filler} {FEE} {filler}")})
    monkeypatch.setenv("DOCMIND_LLM__OPENAI__CONTEXT_TOKENS", "1024")
    assert ask(claims((FEE, FEE)))["final_output"].startswith(FEE)
    assert server.steps == ["answer", "judge"]
    assert all(FEE in " ".join(call.content.split()) and len(call.content) < len(filler) * 1.5 for call in server.calls)


def test_a_hallucinated_answer_is_retried_twice_and_refused(ask, server, provider):
    invented = "A late payment bears a fee of 9% for each month."
    answer = ask(claims((invented, invented)), provider)
    assert (answer["final_output"], answer["abstained"], answer["citations"]) == (REFUSAL, True, [])
    assert (answer["retry_count"], answer["judge_verdict"]["is_hallucinated"], len(server.calls)) == (2, True, 3)
    assert invented in server.calls[1].content


def test_a_true_claim_with_an_invented_quote_never_reaches_the_user(ask):
    assert ask(claims((FEE, "two per cent is charged")))["final_output"] == REFUSAL


def test_the_models_verdict_comes_on_top_of_the_rules(ask, server):
    objection = {"verdicts": [{"claim": 1, "reason": "Not so.", "verdict": "contradicted"}]}
    server.script = [claims((FEE, FEE)), objection]
    answer = ask(claims(("Reminders are sent by post.", "sent by post")))
    assert (answer["retry_count"], FEE in answer["final_output"]) == (1, False)


def test_the_model_cannot_pass_what_the_rules_fail(ask):
    approval = {"verdicts": [{"claim": 1, "reason": None, "verdict": "supported"}]}
    assert ask(claims((FEE.replace("2%", "9%"), FEE)) | approval)["final_output"] == REFUSAL


@pytest.mark.parametrize("reply", [Raw(401), claims()])
def test_without_an_answer_from_a_model_the_source_is_quoted(ask, reply):
    assert FEE in ask(reply)["final_output"]


def test_a_graph_asks_a_provider_again_that_was_down_for_an_earlier_question(ask, server):
    ask(Raw(401))
    graph = build_graph_workflow()
    graph.invoke({"query": QUESTION})
    server.always(claims((FEE, FEE)))
    graph.invoke({"query": QUESTION})
    assert server.steps[-2:] == ["answer", "judge"]
