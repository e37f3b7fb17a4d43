"""Each real SDK, through the service, against a loopback server."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from pydantic import Field

from resources.llm.calls import VENDOR_ADDRESSES, Endpoint
from resources.llm.faults import fault_for_status
from resources.llm.schema import StrictReply
from resources.llm.service import LlmService, NoCompletionError, Request
from tests.llm.loopback import HANG, HTML, INPUT_TOKENS, OUTPUT_TOKENS, TRICKLE, Loopback, Raw, Says

KEY = "sk-very-secret"


class Colour(StrictReply):
    colour: str | None = Field(max_length=20)


REQUEST = Request("colour", "Name the colour.", "The sky is blue.", Colour)
BLUE = Says('{"colour": "blue"}')


def service_of(*servers, timeout=600, concurrency=4, token_budget=10**6, model="test-model"):
    endpoints = [Endpoint(provider, model, server.url, KEY, timeout) for provider, server in servers]
    return LlmService(endpoints, concurrency=concurrency, retries=2, token_budget=token_budget)


def failure_of(service, store=None, request=REQUEST):
    with pytest.raises(NoCompletionError) as caught:
        service.complete(request, store)
    return caught.value


def test_a_reply_comes_with_its_provider_model_tokens_and_time(provider, server):
    server.always(BLUE)
    completion = service_of((provider, server)).complete(REQUEST)
    assert (completion.value.colour, completion.provider, completion.model) == ("blue", provider, "test-model")
    assert (completion.input_tokens, completion.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
    assert completion.seconds > 0
    [call] = server.calls
    assert call.schema["required"] == ["colour"]
    assert call.schema["additionalProperties"] is False
    assert call.content == "The sky is blue."
    assert KEY in call.headers["x-goog-api-key" if provider == "gemini" else "authorization"]
    assert provider == "gemini" or call.body["response_format"]["json_schema"]["strict"] is True
    assert provider != "openai" or call.body["store"] is False


def test_a_bad_key_costs_one_request_and_one_report_without_the_key(provider, server, caplog):
    caplog.set_level(logging.DEBUG)
    server.always(Raw(401, {"error": {"message": f"Incorrect API key: {KEY}"}}))
    service = service_of((provider, server))
    with ThreadPoolExecutor(8) as pool:
        failures = list(pool.map(lambda _: failure_of(service), range(20)))
    assert len(server.calls) == 1
    assert all(failure.is_temporary and "key was refused" in str(failure) for failure in failures)
    assert len([record for record in caplog.records if record.levelno >= logging.WARNING]) == 1
    assert KEY not in caplog.text + str(failures)


def test_retry_after_is_honoured(provider, server):
    responses, arrivals = [Raw(429, headers={"Retry-After": "0.2"}), BLUE], []
    server.respond = lambda call: arrivals.append(time.monotonic()) or responses.pop(0)
    assert service_of((provider, server)).complete(REQUEST).value.colour == "blue"
    assert arrivals[1] - arrivals[0] >= 0.2


def test_a_pause_of_an_hour_is_not_waited_for(provider, server):
    server.always(Raw(429, headers={"Retry-After": "3600"}))
    assert failure_of(service_of((provider, server))).is_temporary
    assert len(server.calls) == 1


def test_a_pause_may_be_given_as_a_date_or_in_geminis_body():
    dated = fault_for_status(503, {"retry-after": formatdate(time.time() + 1000, usegmt=True)}, "")
    assert 900 < dated.retry_after <= 1000
    assert fault_for_status(429, {}, '{"details": [{"retryDelay": "7s"}]}').retry_after == 7
    assert fault_for_status(429, {"retry-after": "soon"}, "").retry_after is None


def test_a_passing_server_error_is_retried(provider, server):
    server.script = [Raw(500), Raw(503, "upstream down"), BLUE]
    assert service_of((provider, server)).complete(REQUEST).value.colour == "blue"


@pytest.mark.parametrize(
    ("response", "calls", "words"),
    [
        (Raw(500), 6, "server failed"),
        (Raw(429), 6, "too many requests"),
        (HANG, 6, "no reply in time"),
        (TRICKLE, 6, "no reply in time"),
        (HTML, 2, "not from this provider"),
        (Raw(200, {"status": "ok"}), 2, "not from this provider"),
        (Raw(200, "[1]"), 2, "not from this provider"),
        (Raw(404), 1, "no such model"),
        (Raw(400, {"error": {"message": "API key not valid."}}), 1, "key was refused"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), 1, "no credit"),
    ],
)
def test_a_failing_provider_gets_a_bounded_number_of_calls(provider, server, replies, response, calls, words):
    server.always(response)
    service = service_of((provider, server), timeout=0.1 if response in (HANG, TRICKLE) else 600)
    failures = [failure_of(service, replies) for _ in range(5)]
    assert service.usage()["llm_calls"] == calls
    assert all(failure.is_temporary and words in str(failure) for failure in failures)
    assert not list(replies.path.iterdir())


def test_a_server_that_is_not_running_is_given_up_after_one_call(provider, caplog):
    with Loopback() as stopped:
        pass
    service = service_of((provider, stopped))
    assert all("cannot be reached" in str(failure_of(service)) for _ in range(3))
    assert service.usage()["llm_calls"] == 3
    assert caplog.text.count("is left out") == 1


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (Says("I cannot help with that.", "refused"), "refused"),
        (Says("I cannot help with that."), "schema"),
        (Says('{"colour": 7}'), "schema"),
        (Says('{"colour": "blue", "extra": 1}'), "schema"),
        (Says("{}"), "schema"),
    ],
)
def test_an_unusable_reply_is_final_and_is_not_paid_for_twice(provider, server, replies, response, words):
    server.always(response)
    for _ in range(2):
        failure = failure_of(service_of((provider, server)), replies)
        assert not failure.is_temporary
        assert words in str(failure)
    assert len(server.calls) == 1


def test_json_wrapped_in_prose_is_cut_out(provider, server):
    server.always(Says('Sure!\n```json\n{"colour": "blue"}\n```'))
    assert service_of((provider, server)).complete(REQUEST).value.colour == "blue"


@pytest.mark.parametrize("response", [Raw(401), Raw(500), HTML, Says("no")])
def test_the_next_provider_answers_and_its_stored_reply_spares_both(server, second_server, replies, response):
    server.always(response)
    second_server.always(BLUE)
    chain = (("mistral", server), ("gemini", second_server))
    assert service_of(*chain).complete(REQUEST, replies).provider == "gemini"
    later = service_of(*chain)
    assert later.complete(REQUEST, replies).provider == "gemini"
    assert (later.usage()["llm_calls"], later.usage()["llm_stored_replies"]) == (0, 1)


def test_a_stored_reply_is_keyed_by_version_and_model_but_not_by_text(server, replies):
    service_of(("openai", server)).complete(REQUEST, replies)
    service_of(("openai", server)).complete(Request("colour", "Other words.", "Other text.", Colour), replies)
    assert len(server.calls) == 1
    service_of(("openai", server)).complete(Request("colour", "", "", Colour, version="2"), replies)
    service_of(("openai", server), model="../other:7b").complete(REQUEST, replies)
    assert len(server.calls) == len(list(replies.path.iterdir())) == 3


def test_a_damaged_stored_reply_is_asked_for_again(server, replies):
    server.always(BLUE)
    service_of(("openai", server)).complete(REQUEST, replies)
    next(replies.path.iterdir()).write_bytes(b'{"te')
    assert service_of(("openai", server)).complete(REQUEST, replies).value.colour == "blue"


def test_calls_overlap_up_to_the_limit(server):
    service = service_of(("openai", server), concurrency=3)
    service.complete(REQUEST)
    together, running, counts = threading.Barrier(3, timeout=300), [], []

    def respond(call):
        running.append(call)
        counts.append(len(running))
        together.wait()
        running.pop()
        return BLUE

    server.respond = respond
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(lambda _: service.complete(REQUEST), range(9)))
    assert max(counts) == 3


def test_a_server_that_takes_one_call_at_a_time_is_not_given_up(server):
    busy = threading.Lock()

    def respond(call):
        if not busy.acquire(blocking=False):
            return Raw(429)
        time.sleep(0.02)
        busy.release()
        return BLUE

    server.respond = respond
    endpoint = Endpoint("openai", "test-model", server.url)
    service = LlmService([endpoint], concurrency=16, retries=0, token_budget=10**6)
    with ThreadPoolExecutor(16) as pool:
        assert {one.value.colour for one in pool.map(lambda _: service.complete(REQUEST), range(24))} == {"blue"}


def test_a_rate_limit_that_never_lifts_is_given_up_however_many_calls_wait(server):
    service = service_of(("openai", server), concurrency=8)
    service.complete(REQUEST)
    server.always(Raw(429))
    with ThreadPoolExecutor(8) as pool:
        assert all("too many requests" in str(one) for one in pool.map(lambda _: failure_of(service), range(40)))
    assert service.usage()["llm_calls"] < 40


def test_closing_ends_calls_that_hang_and_sends_nothing_more(server, caplog):
    service = service_of(("openai", server))
    server.respond = lambda call: service.close() or HANG
    with ThreadPoolExecutor(4) as pool:
        assert all(failure.is_temporary for failure in pool.map(lambda _: failure_of(service), range(8)))
    assert (len(server.calls), "is left out" in caplog.text) == (1, False)


def test_the_budget_stops_calls_and_is_reported_once(server, caplog):
    service = service_of(("openai", server), token_budget=2 * (INPUT_TOKENS + OUTPUT_TOKENS))
    service.complete(REQUEST)
    service.complete(REQUEST)
    assert all(failure_of(service).is_temporary for _ in range(3))
    assert len(server.calls) == 2
    assert caplog.text.count("token_budget") == 1
    assert service.usage()["llm_input_tokens"] == 2 * INPUT_TOKENS


def test_gemini_turns_to_plain_json_mode_when_the_model_takes_no_schema(server):
    server.respond = lambda call: Raw(400) if call.schema else BLUE
    service = service_of(("gemini", server))
    assert [service.complete(REQUEST).value.colour for _ in range(2)] == ["blue", "blue"]
    assert [call.schema is not None for call in server.calls] == [True, False, False]
    assert server.calls[-1].body["generationConfig"]["responseMimeType"] == "application/json"
    assert '"colour"' in server.calls[-1].body["systemInstruction"]["parts"][0]["text"]


def test_openai_drops_the_temperature_for_a_model_that_rejects_it(server):
    rejection = Raw(400, {"error": {"message": "Unsupported value", "param": "temperature"}})
    server.respond = lambda call: rejection if "temperature" in call.body else BLUE
    service = service_of(("openai", server))
    assert [service.complete(REQUEST).value.colour for _ in range(2)] == ["blue", "blue"]
    assert len(server.calls) == 3


@pytest.mark.parametrize(
    ("provider", "ending", "words"),
    [
        ("openai", "length", "cut off"),
        ("openai", "content_filter", "refused"),
        ("mistral", "length", "cut off"),
        ("mistral", "model_length", "cut off"),
        ("gemini", "MAX_TOKENS", "cut off"),
        ("gemini", "SAFETY", "refused"),
    ],
)
def test_each_providers_ending_is_heeded_even_when_the_text_is_valid(provider, server, ending, words):
    server.always(Says(BLUE.text, ending))
    failure = failure_of(service_of((provider, server)))
    assert words in str(failure)
    assert failure.is_temporary == (words == "cut off")


def caps(server):
    return [{name for name in call.body if name.startswith("max_")} for call in server.calls]


def test_a_local_server_gets_the_cap_that_it_reads_and_openai_the_one_that_it_takes(server, monkeypatch):
    service_of(("openai", server)).complete(REQUEST)
    monkeypatch.setitem(VENDOR_ADDRESSES, "openai", server.url)
    service_of(("openai", server)).complete(REQUEST)
    assert caps(server) == [{"max_tokens"}, {"max_completion_tokens"}]


def test_a_reasoning_model_behind_a_proxy_gets_its_own_cap(server):
    message = "Unsupported parameter: 'max_tokens' is not supported with this model."
    rejection = Raw(400, {"error": {"message": message, "param": "max_tokens"}})
    server.respond = lambda call: rejection if "max_tokens" in call.body else BLUE
    service = service_of(("openai", server))
    assert [service.complete(REQUEST).value.colour for _ in range(2)] == ["blue", "blue"]
    assert caps(server) == [{"max_tokens"}, {"max_completion_tokens"}, {"max_completion_tokens"}]


LOST_IN_THOUGHT = Says("", "cut off", output_tokens=4096, message={"reasoning": "Let me think."})


def test_a_model_that_thinks_its_room_away_is_asked_to_think_less(server):
    server.respond = lambda call: BLUE if call.body.get("reasoning_effort") == "none" else LOST_IN_THOUGHT
    assert service_of(("openai", server)).complete(REQUEST).value.colour == "blue"
    assert len(server.calls) == 2


def test_a_model_that_cannot_think_less_is_merely_cut_off(server):
    rejection = Raw(400, {"error": {"message": 'invalid think value: "none"'}})
    server.respond = lambda call: rejection if "reasoning_effort" in call.body else LOST_IN_THOUGHT
    assert "cut off" in str(failure_of(service_of(("openai", server))))


def thinking_bound(call):
    """The API takes both spellings of a key, and the SDK sends either."""
    config = call.body["generationConfig"].get("thinkingConfig", {})
    return {name.lower().replace("_", "").removeprefix("thinking"): value for name, value in config.items()}


@pytest.mark.parametrize(
    ("model", "bound"),
    [
        ("gemini-flash-latest", {"level": "LOW"}),
        ("gemini-3-pro-preview", {"level": "LOW"}),
        ("gemini-2.5-pro", {"budget": 1024}),
        ("models/gemini-2.5-flash", {"budget": 1024}),
        ("gemini-2.5-flash-lite", {}),
        ("gemini-2.0-flash", {}),
    ],
)
def test_geminis_thinking_is_bounded_in_its_familys_form(server, model, bound):
    service_of(("gemini", server), model=model).complete(REQUEST)
    [call] = server.calls
    assert thinking_bound(call) == bound
    assert call.body["generationConfig"]["maxOutputTokens"] == 4096 + 1024 * len(bound)


def test_gemini_finds_the_form_of_an_unknown_model_once_and_keeps_its_schema(server):
    rejection = Raw(400, {"error": {"message": "Thinking level is not supported for this model."}})
    server.respond = lambda call: rejection if "level" in thinking_bound(call) else BLUE
    service = service_of(("gemini", server))
    assert [service.complete(REQUEST).value.colour for _ in range(2)] == ["blue", "blue"]
    assert [list(thinking_bound(call)) for call in server.calls] == [["level"], ["budget"], ["budget"]]
    assert all(call.schema for call in server.calls)


def test_mistrals_reply_may_come_in_chunks(server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "{hm}"}]}
    server.always(Says([thinking, {"type": "text", "text": '{"colour":'}, {"type": "text", "text": '"blue"}'}]))
    assert service_of(("mistral", server)).complete(REQUEST).value.colour == "blue"


def test_a_redirect_is_not_followed(provider, server, second_server):
    server.always(Raw(307, headers={"Location": second_server.url}))
    assert "redirects" in str(failure_of(service_of((provider, server))))
    assert second_server.calls == []
