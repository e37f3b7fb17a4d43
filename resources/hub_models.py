"""Pretrained models, read from a folder or fetched once from the Hugging Face hub."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from resources.errors import ResourceError

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
EMBEDDING_SIZE = 384
MAX_TOKENS = 80  # time grows with length, and a sentence has shown its subject by then


class ModelUnavailableError(ResourceError):
    """The message names the cause and the remedy."""


def model_files(repository: str, file_names: Sequence[str], folder: Path | None) -> list[Path]:
    """With a `folder`, the hub is never asked; without one, only for files that are not in its cache yet."""
    command = f"hf download {repository} {' '.join(file_names)} --local-dir {(folder or Path('FOLDER')) / repository}"
    if folder:
        paths = [folder / repository / name for name in file_names]
        if missing := [path for path in paths if not path.is_file()]:
            raise ModelUnavailableError(f"{missing[0]} is missing. Run `{command}`, or unset `models_folder`.")
        return paths
    try:
        return [_hub_file(repository, name) for name in file_names]
    except Exception as error:  # the hub's errors and those of its HTTP client share no base class
        raise ModelUnavailableError(
            f"The model {repository} could not be fetched from the Hugging Face hub ({type(error).__name__}). "
            f"Check the connection, or run `{command}` elsewhere and set `models_folder` to that folder."
        ) from error


def _hub_file(repository: str, file_name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, file_name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(repository, file_name, token=False))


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
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
        import onnxruntime
        from tokenizers import Tokenizer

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
