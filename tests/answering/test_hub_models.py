import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from resources.hub_models import (
    EMBEDDING_FILES,
    EMBEDDING_MODEL,
    REVISIONS,
    ModelUnavailableError,
    SentenceEmbedder,
    model_files,
)


def fill(folder, contents):
    for name, content in zip(EMBEDDING_FILES, contents, strict=True):
        path = folder / EMBEDDING_MODEL / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def test_a_model_in_a_folder_tells_like_from_unlike(tmp_path):
    fill(tmp_path, [path.read_bytes() for path in model_files(EMBEDDING_MODEL, EMBEDDING_FILES, None)])
    dog, puppy, tax = SentenceEmbedder(tmp_path).embed(["a dog", "a puppy", "sales tax " * 500])
    assert dog @ puppy > 0.6 > dog @ tax


def test_a_model_that_was_fetched_needs_no_network(monkeypatch):
    fetched = model_files(EMBEDDING_MODEL, EMBEDDING_FILES, None)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The network was used."))
    assert model_files(EMBEDDING_MODEL, EMBEDDING_FILES, None) == fetched


def test_an_empty_folder_is_explained(tmp_path):
    with pytest.raises(ModelUnavailableError, match=f"hf download {EMBEDDING_MODEL} tokenizer.json onnx/"):
        SentenceEmbedder(tmp_path)


def test_a_damaged_model_is_explained(tmp_path):
    fill(tmp_path, [b"{", b"x"])
    with pytest.raises(ModelUnavailableError, match="cannot be loaded"):
        SentenceEmbedder(tmp_path)


def test_being_offline_at_first_use_is_explained(tmp_path):
    # In a process of its own, since the hub's client reads its variables only once.
    command = [sys.executable, "-c", "from resources.hub_models import load_embedder; load_embedder(None)"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    error = subprocess.run(command, env=offline, capture_output=True, text=True).stderr.splitlines()[-1]
    assert "could not be fetched" in error
    assert "models_folder" in error


def in_a_new_process(code, **variables):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name} | variables
    command = [sys.executable, "-c", f"import os; from resources.hub_models import *\n{code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.strip()


FIRST_FILE = "print(model_files(EMBEDDING_MODEL, EMBEDDING_FILES[:1], None)[0])"


def cache_as_main(cache, commit):
    """As a download without a revision leaves it."""
    repository = cache / f"models--{EMBEDDING_MODEL.replace('/', '--')}"
    for name, text in {"refs/main": commit, f"snapshots/{commit}/{EMBEDDING_FILES[0]}": "{}"}.items():
        (repository / name).parent.mkdir(parents=True)
        (repository / name).write_text(text)


def test_the_pinned_revision_is_fetched_even_when_another_is_cached(tmp_path):
    cache_as_main(tmp_path, "a" * 40)
    assert Path(in_a_new_process(FIRST_FILE, HF_HUB_CACHE=str(tmp_path))).parent.name == REVISIONS[EMBEDDING_MODEL]


@pytest.mark.parametrize("commit", [REVISIONS[EMBEDDING_MODEL], "a" * 40])
def test_a_model_that_was_cached_without_a_revision_works_offline(tmp_path, commit):
    cache_as_main(tmp_path, commit)
    assert Path(in_a_new_process(FIRST_FILE, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")).parent.name == commit


def test_using_a_model_leaves_no_variable_and_no_device_id(tmp_path):
    models, home = tmp_path / "models", tmp_path / "home"
    home.mkdir()
    fill(models, [path.read_bytes() for path in model_files(EMBEDDING_MODEL, EMBEDDING_FILES, None)])
    code = f"before = dict(os.environ); load_embedder(Path({str(models)!r})).embed(['a']); print(os.environ == before)"
    # On a build server onnxruntime may keep quiet by itself.
    assert in_a_new_process(code, HOME=str(home), XDG_CACHE_HOME=str(home), CI="") == "True"
    assert list(home.iterdir()) == []
