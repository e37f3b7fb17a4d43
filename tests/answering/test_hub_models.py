import os
import socket
import subprocess
import sys

import pytest

from resources.hub_models import EMBEDDING_FILES, EMBEDDING_MODEL, ModelUnavailableError, SentenceEmbedder, model_files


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
