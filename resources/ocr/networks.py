"""The two neural networks: one finds lines of text, the other reads a line."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.onnx_runtime import onnxruntime

__all__ = ["LINE_HEIGHT", "MODELS_FOLDER", "Detector", "Grey", "Recogniser", "Spelling"]

MODELS_FOLDER = Path(__file__).parent / "models"
LINE_HEIGHT = 48

_SPACE_CHANCE = 0.08  # the network is shy of spaces
_NUMBER_PARTS = frozenset("0123456789.,:/-")

Grey = NDArray[Any]


class Spelling(NamedTuple):
    text: str
    places: list[float]  # the middle of each character, as a share of the line's width
    peaks: list[float]  # the highest chance that each character reached
    confidence: float
    pitch: float  # slices for each character


class Detector:
    def __init__(self) -> None:
        self._session = _open("detector.onnx")

    def text_map(self, picture: Grey) -> NDArray[np.float32]:
        """How likely each pixel is to lie in the core of a line. Both sides must be multiples of 32."""
        return _run(self._session, picture)[0]  # type: ignore[no-any-return]


class Recogniser:
    def __init__(self) -> None:
        self._session = _open("recogniser.onnx")
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["alphabet"]]
        self._space = self._alphabet.index(" ")

    def spell(self, line: Grey) -> Spelling:
        """The network names a class for each narrow slice; runs of one class are one character."""
        chances = _run(self._session, line)
        classes = chances.argmax(axis=1)
        self._add_faint_spaces(classes, chances)
        starts = np.flatnonzero((classes != 0) & (classes != np.append(0, classes[:-1])))
        letters = starts[classes[starts] != self._space]
        if not len(letters):
            return Spelling("", [], [], 0, len(classes))
        return Spelling(
            "".join(self._alphabet[index] for index in classes[starts]),
            ((starts + 0.5) / len(classes)).tolist(),
            np.maximum.reduceat(np.where(classes != 0, chances.max(axis=1), 0), starts).tolist(),
            float(chances[letters, classes[letters]].mean()),
            len(classes) / len(starts),
        )

    def _add_faint_spaces(self, classes: NDArray[np.intp], chances: NDArray[np.float32]) -> None:
        """Never within a number or a date, where a till's wide points look like spaces."""
        written = np.flatnonzero(classes)
        for place in np.flatnonzero((classes == 0) & (chances[:, self._space] > _SPACE_CHANCE)):
            after = int(np.searchsorted(written, place))
            neighbours = {self._alphabet[classes[index]] for index in written[max(after - 1, 0) : after + 1]}
            if not neighbours <= _NUMBER_PARTS:
                classes[place] = self._space


def _open(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each size of input
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(MODELS_FOLDER / name, options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, picture: Grey) -> NDArray[np.float32]:
    batch = (picture.astype(np.float32) / 127.5 - 1)[None, None]
    return session.run(None, {"x": batch})[0][0]  # type: ignore[no-any-return]
