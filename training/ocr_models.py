"""Derives DocMind's OCR models from PaddleOCR's PP-OCRv6 small (Apache-2.0), as the rapidocr package carries them.

They take grey pictures, their widest layers work in 8-bit integers, and the recogniser knows Latin script only.
Run: python -m training.ocr_models
"""

import tempfile
import unicodedata
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import GraphProto, ModelProto, NodeProto, helper, numpy_helper

from resources.ocr.networks import MODELS_FOLDER
from resources.onnx_runtime import onnxruntime

_RUNTIME_DOMAIN = "com.microsoft"
_SIGNS = "€£¥¢§°±×÷·•–—‘’“”„«»©®™²³¼½¾µ‰₹₺₽¿¡ºª"
# Seven bits, because processors without VNNI overflow on eight.
_WEIGHT_RANGE = 63


def main() -> None:
    MODELS_FOLDER.mkdir(exist_ok=True)
    for source, target in (("det", "detector"), ("rec", "recogniser")):
        path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{source}_small.onnx")
        model = _simplified(Path(str(path)))
        _take_grey(model.graph)
        _quantise_mixers(model.graph)
        if source == "rec":
            _keep_latin(model, onnx.load(str(path)).metadata_props[0].value.splitlines())
        _drop_unused(model)
        onnx.save(model, MODELS_FOLDER / f"{target}.onnx")


def _simplified(path: Path) -> ModelProto:
    """With constants and biases folded, in a form that suits any processor."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder) / "model.onnx")
        onnxruntime.InferenceSession(path, options)
        return onnx.load(options.optimized_model_filepath)


def _weights(graph: GraphProto, name: str) -> NDArray[np.float32]:
    return numpy_helper.to_array(next(tensor for tensor in graph.initializer if tensor.name == name))


def _add_weights(graph: GraphProto, name: str, values: NDArray[np.generic]) -> str:
    graph.initializer.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
    return name


def _take_grey(graph: GraphProto) -> None:
    first = next(node for node in graph.node if node.op_type == "Conv")
    first.input[1] = _add_weights(graph, "grey", _weights(graph, first.input[1]).sum(axis=1, keepdims=True))
    graph.input[0].type.tensor_type.shape.dim[1].dim_value = 1


def _quantise_mixers(graph: GraphProto) -> None:
    """Most of the time goes into pairs of 1x1 convolutions around a GELU. Each becomes two integer products."""
    makers = {node.output[0]: node for node in graph.node}
    users = {name: node for node in graph.node for name in node.input}
    replacements = {}
    for erf in (node for node in graph.node if node.op_type == "Erf"):
        widen, narrow = makers[makers[erf.input[0]].input[0]], erf
        while narrow.op_type != "Conv":
            narrow = users[narrow.output[0]]
        name = narrow.output[0]
        replacements[name] = [
            helper.make_node("Transpose", [widen.input[0]], [f"{name}.in"], perm=[0, 2, 3, 1]),
            _integer_product(graph, widen, f"{name}.in", f"{name}.wide"),
            helper.make_node("Gelu", [f"{name}.wide"], [f"{name}.active"], domain=_RUNTIME_DOMAIN),
            _integer_product(graph, narrow, f"{name}.active", f"{name}.out"),
            helper.make_node("Transpose", [f"{name}.out"], [name], perm=[0, 3, 1, 2]),
        ]
    nodes = [new for node in graph.node for new in replacements.get(node.output[0], [node])]
    del graph.node[:]
    graph.node.extend(nodes)


def _integer_product(graph: GraphProto, convolution: NodeProto, source: str, target: str) -> NodeProto:
    weights = _weights(graph, convolution.input[1])[:, :, 0, 0].T
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / _WEIGHT_RANGE
    inputs = [
        source,
        _add_weights(graph, f"{target}.weights", np.round(weights / scales).astype(np.int8)),
        _add_weights(graph, f"{target}.scales", scales.astype(np.float32)),
        "",
        convolution.input[2],
    ]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain=_RUNTIME_DOMAIN)


def _keep_latin(model: ModelProto, characters: list[str]) -> None:
    """Class 0 stands for no character, and the last class for a space."""
    graph, classes = model.graph, ["", *characters, " "]
    kept = [0, *(index for index, character in enumerate(classes) if _is_latin(character))]
    sizes = {tensor.name: tensor.dims[-1] for tensor in graph.initializer if tensor.dims}
    for node in graph.node:
        for place, name in enumerate(node.input):
            if sizes.get(name) == len(classes):
                node.input[place] = _add_weights(graph, f"{name}.latin", _weights(graph, name)[..., kept])
    graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(kept)
    helper.set_model_props(model, {"alphabet": "".join(classes[index] for index in kept)})


def _is_latin(character: str) -> bool:
    if len(character) != 1:
        return False
    is_letter = ord(character) < 0x220 and unicodedata.name(character, "").startswith("LATIN")
    return character.isascii() or is_letter or character in _SIGNS


def _drop_unused(model: ModelProto) -> None:
    graph = model.graph
    needed, nodes = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.append(node)
    tensors = [tensor for tensor in graph.initializer if tensor.name in needed]
    del graph.node[:], graph.initializer[:], graph.value_info[:], model.opset_import[:]
    graph.node.extend(reversed(nodes))
    graph.initializer.extend(tensors)
    model.opset_import.extend([helper.make_opsetid("", 11), helper.make_opsetid(_RUNTIME_DOMAIN, 1)])


if __name__ == "__main__":
    main()
