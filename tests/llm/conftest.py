import pytest

from docmind_assets.extraction.assisted.assistant import Assistant
from docmind_assets.providers import build_llm_service
from docmind_assets.settings import load_settings
from resources.document_store import DocumentFolder
from resources.llm import gate
from tests.llm.loopback import Loopback


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(gate, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def server():
    with Loopback() as loopback:
        yield loopback


@pytest.fixture
def second_server():
    with Loopback() as loopback:
        yield loopback


@pytest.fixture(params=["mistral", "gemini", "openai"])
def provider(request):
    return request.param


@pytest.fixture
def replies(tmp_path):
    (tmp_path / "replies").mkdir()
    return DocumentFolder(tmp_path / "replies")


@pytest.fixture
def settings_for(tmp_path, server):
    """Settings with one provider, on the loopback server."""

    def build(provider="openai", when="always", **others):
        llm = {provider: {"model": "test-model", "base_url": server.url}, "when": when}
        return load_settings(home=tmp_path / "home", llm=llm, **others)

    return build


@pytest.fixture
def assistant_for(settings_for, replies):
    def build(provider="openai", when="always", **others):
        settings = settings_for(provider, when, **others)
        return Assistant(build_llm_service(settings), settings, replies)

    return build
