"""Which providers are on, and which key goes to which address. Vendors' addresses are inspected, never called."""

import dagster
import pytest

from docmind_assets.errors import DocMindError
from docmind_assets.providers import build_llm_service, build_ocr_service, llm_endpoints
from docmind_assets.settings import load_settings
from resources.llm.calls import Endpoint
from resources.llm.dagster import llm_resources
from resources.llm.faults import ProviderDownError
from resources.llm.service import connect
from tests.llm.test_service import REQUEST

SHELL_KEYS = ("MISTRAL_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY")


@pytest.fixture(autouse=True)
def keys_in_the_shell(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCMIND_HOME", str(tmp_path))
    for variable in SHELL_KEYS:
        monkeypatch.setenv(variable, f"shell-{variable}")


def test_a_key_in_the_shell_turns_nothing_on():
    assert build_llm_service(load_settings()) is None
    assert build_ocr_service(load_settings()) is None


def test_a_named_provider_takes_the_vendors_key_to_the_vendors_address(provider, monkeypatch, server):
    monkeypatch.setenv(f"DOCMIND_LLM__{provider.upper()}__MODEL", "some-model")
    for variable in ("OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(variable, server.url)
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    [endpoint] = llm_endpoints(load_settings())
    assert endpoint.api_key == f"shell-{provider.upper()}_API_KEY"
    assert "shell-" not in repr(endpoint)
    sdk = connect(endpoint).sdk
    match provider:
        case "mistral":
            assert sdk.sdk_configuration.get_server_details()[0] == "https://api.mistral.ai"
        case "gemini":
            assert sdk._api_client._http_options.base_url == "https://generativelanguage.googleapis.com"
            assert not sdk.vertexai
        case "openai":
            assert sdk.base_url == "https://api.openai.com/v1/"


def test_without_a_key_no_client_is_made_for_a_vendor(provider, monkeypatch):
    for variable in SHELL_KEYS:
        monkeypatch.delenv(variable)
    [endpoint] = llm_endpoints(load_settings(llm={provider: {}}))
    with pytest.raises(ProviderDownError, match=f"{provider.upper()}_API_KEY"):
        connect(endpoint)


def test_nothing_from_the_shell_reaches_another_address(provider, settings_for, server, second_server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "shell-organisation")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer shell-token\nX-Team: shell-team")
    for variable in ("HTTP_PROXY", "http_proxy", "MISTRAL_OTLP_TRACES_ENDPOINT"):
        monkeypatch.setenv(variable, second_server.url)
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
    build_llm_service(settings_for(provider)).complete(REQUEST)
    assert "shell-" not in str(server.calls)
    assert second_server.calls == []


def test_mistrals_telemetry_and_debug_log_ignore_the_shell(settings_for, second_server, monkeypatch, caplog):
    monkeypatch.setenv("MISTRAL_SDK_TELEMETRY", "dedicated")
    monkeypatch.setenv("MISTRAL_OTLP_TRACES_ENDPOINT", second_server.url)
    monkeypatch.setenv("MISTRAL_DEBUG", "1")
    caplog.set_level("DEBUG", "mistralai")
    build_llm_service(settings_for("mistral")).complete(REQUEST)
    assert [record for record in caplog.records if record.name.startswith("mistralai")] == []
    assert second_server.calls == []


@pytest.mark.parametrize("address", ["http://api.openai.com/v1", "https://api.openai.com.example/v1"])
def test_an_address_that_only_resembles_the_vendors_gets_no_key(address):
    assert llm_endpoints(load_settings(llm={"openai": {"base_url": address}}))[0].api_key is None


def test_the_order_is_mistral_gemini_openai_unless_set():
    named = {"openai": {}, "gemini": {}, "mistral": {}}
    assert [one.provider for one in llm_endpoints(load_settings(llm=named))] == ["mistral", "gemini", "openai"]
    reordered = load_settings(llm={**named, "order": ["openai", "mistral"]})
    assert [one.provider for one in llm_endpoints(reordered)] == ["openai", "mistral"]


@pytest.mark.parametrize("address", ["", "localhost:8080", "http://", "http://host:port", "ftp://host"])
def test_a_malformed_address_is_named_and_never_replaced_by_the_vendors(address):
    with pytest.raises(DocMindError, match=r"llm\.openai\.base_url"):
        llm_endpoints(load_settings(llm={"openai": {"base_url": address}}))


def test_an_address_is_shown_without_its_password():
    assert Endpoint("openai", "m", "http://me:secret@host:1/v1?key=secret").address == "http://host:1/v1"


def test_dagster_can_change_the_model_and_never_stores_the_key(server, tmp_path):
    @dagster.asset(required_resource_keys={"llm"})
    def asked(context):
        context.resources.llm.complete(REQUEST)
        return dagster.MaterializeResult(metadata=context.resources.llm.usage())

    endpoints = [Endpoint("gemini", "usual", server.url, "sk-secret")]
    resources = llm_resources(endpoints, concurrency=2, retries=0, token_budget=1000)
    with dagster.instance_for_test(temp_dir=str(tmp_path)) as instance:
        run_config = {"resources": {"gemini": {"config": {"model": "other"}}}}
        assert dagster.materialize([asked], resources=resources, instance=instance, run_config=run_config).success
        [run] = instance.get_runs()
        stored = [run, instance.get_job_snapshot(run.job_snapshot_id), *instance.all_logs(run.run_id)]
        assert not any("sk-secret" in dagster.serialize_value(item) for item in stored)
    [call] = server.calls
    assert ("other" in call.path, call.headers["x-goog-api-key"]) == (True, "sk-secret")
