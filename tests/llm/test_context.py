"""Requests that do not fit: small contexts, servers that cut in silence, and what is stored about them."""

import json
import re

import pytest

from docmind_assets.extraction.assisted.assistant import Assistant
from docmind_assets.model.results import Tagging
from docmind_assets.providers import build_llm_service, llm_stamp
from docmind_assets.settings import load_settings
from resources.llm.calls import Endpoint
from resources.llm.outcomes import stored_name
from resources.llm.service import LlmService, Request
from tests.llm.documents import AS_INVOICE, INVOICE, model_says, parsed, rules_found
from tests.llm.loopback import Raw, Says, filled
from tests.llm.test_service import BLUE, REQUEST, Colour, failure_of, service_of

ROWS = "".join(f"Part {7100 + row}  {row % 28 + 1:02}.02.2026  {row}.50  {row * 3}.75\n" for row in range(400))
LONG_INVOICE = INVOICE.replace("Oak shelf", f"{ROWS}Oak shelf")
TOO_LONG = Raw(400, {"error": {"message": "the request exceeds the available context size"}})
CUT_OFF = Says('{"colour": "bl', "cut off")
RAN_ON = Says('{"colour": "bl', "cut off", output_tokens=5120)
REPLY_TOKENS = 200


def tokens_of(call):
    """Like a small model's tokenizer: a token for each digit."""
    text = "".join(message["content"] for message in call.body["messages"])
    return len(re.findall(r" ?[A-Za-z]{1,6}|\s+|.", text)) + 20


def small_server(context, habit):
    """Gives the due date if it has read the whole prompt, and the delivery date for it if not."""

    def respond(call):
        sent = tokens_of(call)
        if habit == "counts the cap" and sent + call.body["max_tokens"] > context:
            return Raw(400, {"error": {"message": f"maximum context length is {context}", "param": "max_tokens"}})
        if habit == "refuses" and sent > context:
            return TOO_LONG
        read = sent if sent < context else {"keeps all": context, "keeps half": context // 2 + 2}[habit]
        if habit == "refuses" and sent + REPLY_TOKENS > context:
            return Says("{", "cut off", read, context - sent)
        values = model_says(due_date="2026-04-13" if read == sent else "2026-03-09")
        return Says(json.dumps(filled(call.schema, values)), input_tokens=read, output_tokens=REPLY_TOKENS)

    return respond


@pytest.fixture(scope="module")
def long_invoice():
    return parsed(LONG_INVOICE)


HABITS = ["refuses", "counts the cap", "keeps all", "keeps half"]


@pytest.mark.parametrize("habit", HABITS)
def test_prompt_and_reply_fit_ollamas_default_context_at_the_first_try(assistant_for, server, long_invoice, habit):
    server.respond = small_server(4096, habit)
    assistant = assistant_for()
    extraction = assistant.extract(long_invoice, AS_INVOICE, rules_found())
    assistant.tag(long_invoice, AS_INVOICE, Tagging(), [f"project-{number}-of-2026" for number in range(300)])
    assert extraction.fields["due_date"].value == "2026-04-13"
    assert server.steps == ["extraction", "tagging"]
    assert all(tokens_of(call) + 700 < tokens_of(call) + call.body["max_tokens"] <= 4096 for call in server.calls)


@pytest.mark.parametrize("habit", HABITS)
def test_a_smaller_context_gets_a_shorter_prompt_whose_reply_is_stored(assistant_for, server, long_invoice, habit):
    server.respond = small_server(2048, habit)
    first, second = (assistant_for().extract(long_invoice, AS_INVOICE, rules_found()) for _ in range(2))
    assert (first.fields["due_date"].value, first.is_provisional, first) == ("2026-04-13", False, second)
    assert len(server.calls) == 2
    assert "EUR 240.00" in server.calls[1].content


def test_a_context_that_fills_up_during_the_reply_gets_a_shorter_prompt(assistant_for, server, long_invoice, provider):
    server.script = [CUT_OFF]
    assert assistant_for(provider).extract(long_invoice, AS_INVOICE, rules_found()).provider == provider
    assert len(server.calls[1].content) < len(server.calls[0].content)


def test_a_stated_context_is_used_and_changes_the_stamp(settings_for, server, long_invoice, tmp_path):
    llm = {"openai": {"model": "test-model", "base_url": server.url, "context_tokens": 32768}, "when": "always"}
    default, stated = settings_for(), load_settings(home=tmp_path, llm=llm)
    for settings in (default, stated):
        Assistant(build_llm_service(settings), settings, None).extract(long_invoice, AS_INVOICE, rules_found())
    assert len(server.calls[0].content) < 8000 < len(server.calls[1].content)
    assert llm_stamp(default) != llm_stamp(stated)


def test_a_prompt_that_the_server_cut_is_not_trusted_whatever_its_context(server):
    server.always(Says(BLUE.text, input_tokens=750))
    service = LlmService([Endpoint("mistral", "test-model", server.url)], concurrency=1, retries=0, token_budget=10**6)
    assert "read only part" in str(failure_of(service, request=Request("colour", "", ROWS, Colour)))


def test_ruled_lines_that_cost_few_tokens_are_not_taken_for_a_cut(server):
    server.always(Says(BLUE.text, input_tokens=750))
    form = f"Name of the applicant {'_' * 60}\n" * 100
    assert service_of(("mistral", server)).complete(Request("colour", "", form, Colour)).value.colour == "blue"


@pytest.mark.parametrize("response", [TOO_LONG, CUT_OFF, RAN_ON])
def test_what_did_not_fit_is_asked_again_by_the_next_run_but_not_by_this_one(provider, server, replies, response):
    server.always(response)
    service = service_of((provider, server))
    assert failure_of(service, replies).is_temporary
    calls = len(server.calls)
    assert failure_of(service, replies).is_temporary
    assert len(server.calls) == calls <= 3
    server.always(BLUE)
    assert service_of((provider, server)).complete(REQUEST, replies).value.colour == "blue"


@pytest.mark.parametrize("response", [TOO_LONG, CUT_OFF])
def test_a_local_server_can_be_mended_after_any_number_of_runs(server, replies, response):
    server.always(response)
    assert all(failure_of(service_of(("openai", server)), replies).is_temporary for _ in range(5))


@pytest.mark.parametrize(("provider", "response"), [("mistral", CUT_OFF), ("gemini", RAN_ON), ("openai", RAN_ON)])
def test_three_runs_pay_for_it_until_the_setup_changes(provider, server, second_server, replies, response):
    server.always(response)
    failures = [failure_of(service_of((provider, server)), replies) for _ in range(5)]
    assert [failure.is_temporary for failure in failures] == [True, True, False, False, False]
    assert len(server.calls) == 3
    second_server.always(BLUE)
    assert service_of((provider, second_server)).complete(REQUEST, replies).value.colour == "blue"


@pytest.mark.parametrize(
    ("stored", "calls"),
    [
        ({"problem": "the request is too long for the model (HTTP 400)"}, 1),
        ({"problem": "the reply was cut off", "input_tokens": 900, "output_tokens": 4096}, 1),
        ({"text": '{"colour": "red"}', "input_tokens": 2048}, 1),
        ({"text": BLUE.text, "input_tokens": 2301}, 0),
    ],
)
def test_replies_stored_by_the_first_release_are_asked_again_if_they_did_not_fit(server, replies, stored, calls):
    server.always(BLUE)
    service = service_of(("openai", server))
    replies.put(stored_name("colour", "", service.endpoints[0]), json.dumps(stored).encode())
    assert service.complete(Request("colour", "", ROWS[:2900], Colour), replies).value.colour == "blue"
    assert len(server.calls) == calls


def test_the_next_ingest_makes_up_for_a_server_that_was_too_small(desk, server, monkeypatch):
    for name, value in {"LLM__OPENAI__BASE_URL": server.url, "LLM__WHEN": "always", "WORKERS": "1"}.items():
        monkeypatch.setenv(f"DOCMIND_{name}", value)
    server.always(TOO_LONG)
    desk.ingest({"a.txt": INVOICE})
    assert desk.record("a.txt").due_date is None
    server.always(model_says(due_date="2026-04-13") | {"document_type": "invoice"})
    desk.run("ingest", desk.folder)
    assert str(desk.record("a.txt").due_date) == "2026-04-13"


@pytest.mark.parametrize(
    ("address", "is_local"),
    [
        ("http://localhost:11434/v1", True),
        ("http://[::1]:8080", True),
        ("http://192.168.1.20:11434/v1", True),
        ("http://ollama:11434/v1", True),
        ("http://host.docker.internal:11434/v1", True),
        ("https://api.openai.com/v1", False),
        ("https://models.example.com/v1", False),
    ],
)
def test_which_addresses_are_local(address, is_local):
    assert Endpoint("openai", "model", address).is_local == is_local
