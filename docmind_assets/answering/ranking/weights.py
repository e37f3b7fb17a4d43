"""Reads the trained models' arrays, which `python -m training.answering.train` writes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from docmind_assets.answering.ranking.topics import DATA_FOLDER

Vector = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]


def read_weights(name: str) -> Arrays:
    with np.load(DATA_FOLDER / f"{name}.npz") as arrays:
        return dict(arrays)


def numbered(packed: NDArray[np.uint8]) -> dict[str, int]:
    """A vocabulary is stored as UTF-8 lines, a fraction of the size of an array of strings."""
    return {term: number for number, term in enumerate(packed.tobytes().decode().split("\n"))}


def sigmoid(logits: NDArray[Any]) -> Vector:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)
