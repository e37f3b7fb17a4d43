"""Pretrained models, read from a folder or fetched once from the Hugging Face hub."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from resources.errors import ResourceError

logger = logging.getLogger(__name__)

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
EMBEDDING_SIZE = 384
MAX_TOKENS = 80  # time grows with length, and a sentence has shown its subject by then
# The shipped weights and thresholds were fitted to these commits.
REVISIONS = {
    EMBEDDING_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
}

_DOWNLOAD = """
import sys
from huggingface_hub import hf_hub_download
cache, repository, revision, *names = sys.argv[1:]
try:
    for name in names:
        hf_hub_download(repository, name, revision=revision, cache_dir=cache, token=False)
except Exception as error:
    print(type(error).__name__)
"""


class ModelUnavailableError(ResourceError):
    """The message names the cause and the remedy."""


def model_files(repository: str, file_names: Sequence[str], folder: Path | None) -> list[Path]:
    """With a `folder`, the hub is never asked; without one, only for files that are not in its cache yet."""
    revision, target = REVISIONS[repository], (folder or Path("FOLDER")) / repository
    command = f'hf download {repository} {" ".join(file_names)} --revision {revision} --local-dir "{target}"'
    if folder:
        paths = [folder / repository / name for name in file_names]
        if missing := [path for path in paths if not path.is_file()]:
            raise ModelUnavailableError(f"{missing[0]} is missing. Run `{command}`, or unset `models_folder`.")
        return paths
    if cached := _cached(repository, revision, file_names):
        return cached
    fault = _download(repository, revision, file_names)
    if fetched := _cached(repository, revision, file_names):
        return fetched
    if other := _cached(repository, "main", file_names):
        logger.warning("Revision %s of %s could not be fetched, so the cached one is used.", revision[:8], repository)
        return other
    raise ModelUnavailableError(
        f"The model {repository} could not be fetched from the Hugging Face hub ({fault}). "
        f"Check the connection, or run `{command}` elsewhere and set `models_folder` to that folder."
    )


def _cached(repository: str, revision: str, file_names: Sequence[str]) -> list[Path] | None:
    from huggingface_hub import try_to_load_from_cache

    found = (try_to_load_from_cache(repository, name, revision=revision) for name in file_names)
    paths = [Path(path) for path in found if isinstance(path, str)]
    return paths if len(paths) == len(file_names) else None


def _download(repository: str, revision: str, file_names: Sequence[str]) -> str:
    """Returns the name of the fault, if any. In a child, since telemetry is switched off only for a whole process."""
    from huggingface_hub.constants import HF_HUB_CACHE

    command = [sys.executable, "-P", "-c", _DOWNLOAD, HF_HUB_CACHE, repository, revision, *file_names]
    environment = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}
    child = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    return child.stdout.strip() or f"exit status {child.returncode}"


@contextmanager
def explaining_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers, safetensors and onnxruntime raise plain exceptions
        raise ModelUnavailableError(
            f"The model in {folder} cannot be loaded. Delete that folder and fetch it again."
        ) from error


class SentenceEmbedder:
    """Turns texts into unit vectors whose dot product is their likeness in meaning."""

    def __init__(self, folder: Path | None) -> None:
        tokenizer_path, model_path = model_files(EMBEDDING_MODEL, EMBEDDING_FILES, folder)
        from tokenizers import Tokenizer

        from resources.onnx_runtime import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one sentence is too little work to share
        with explaining_damage(tokenizer_path.parent):
            tokenizer = Tokenizer.from_file(tokenizer_path)
            self._session = onnxruntime.InferenceSession(model_path, options, providers=["CPUExecutionProvider"])
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One at a time: the quantised model scales by its whole input, so a batch would change each result.
        return np.array([self._embed_one(text) for text in texts], dtype=np.float32).reshape(-1, EMBEDDING_SIZE)

    def _embed_one(self, text: str) -> NDArray[np.float32]:
        *tokens, end_mark = self._tokenizer.encode(text).ids
        ids = np.array([[*tokens[: MAX_TOKENS - 1], end_mark]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


@cache
def load_embedder(folder: Path | None) -> SentenceEmbedder:
    return SentenceEmbedder(folder)
