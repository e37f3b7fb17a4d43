"""Natural language inference with a DeBERTa-v3 classifier, run on numpy so that torch is not needed."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from resources.hub_models import explaining_damage, model_files

Floats = NDArray[np.float32]

ENTAILMENT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ENTAILMENT_FILES = ("config.json", "tokenizer.json", "model.safetensors")

_WORD_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"


class Inference(NamedTuple):
    """Probabilities that the premise implies the hypothesis, and that it rules it out."""

    entailment: float
    contradiction: float


def _softmax(scores: Floats) -> Floats:
    shares: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def _gelu(values: Floats) -> Floats:
    # The tanh approximation, since numpy has no erf.
    gate: Floats = np.tanh(values * (0.7978846 + 0.0356774 * values * values))
    gate += 1
    gate *= 0.5 * values
    return gate


class EntailmentModel:
    def __init__(self, config: Path, tokenizer: Path, weights: Path) -> None:
        self._config = json.loads(config.read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        stored = load_file(weights)
        # Half of the model, and only a few rows are read for each text: it stays in its stored precision.
        self._word_embeddings = stored.pop(_WORD_EMBEDDINGS)
        self._weights = {name: tensor.astype(np.float32, copy=False) for name, tensor in stored.items()}
        self._layers = [f"deberta.encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]
        distances = self._normalize("deberta.encoder", self._weights["deberta.encoder.rel_embeddings.weight"])
        self._distances = {
            layer: (self._heads(layer, "query", distances), self._heads(layer, "key", distances))
            for layer in self._layers
        }

    def infer(self, premise: str, hypothesis: str) -> Inference:
        truncation = Truncation(self._config["max_position_embeddings"])
        tokens = self._tokenizer.encode((premise, hypothesis), padding=None, truncation=truncation).ids
        states = self._normalize("deberta.embeddings", self._word_embeddings[tokens].astype(np.float32))
        buckets = self._distance_buckets(len(tokens))
        for layer in self._layers:
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, states, buckets))
            states = self._normalize(f"{layer}.attention.output", states + attended)
            widened = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._normalize(f"{layer}.output", states + self._dense(f"{layer}.output.dense", widened))
        shares = _softmax(self._dense("classifier", _gelu(self._dense("pooler.dense", states[0]))))
        labels = self._config["label2id"]
        return Inference(float(shares[labels["entailment"]]), float(shares[labels["contradiction"]]))

    def _distance_buckets(self, length: int) -> NDArray[np.intp]:
        """For each pair of tokens, the row of its distance's embedding: exact when near, logarithmic when far."""
        span = self._config["position_buckets"]
        near, farthest = span // 2, self._config["max_position_embeddings"] - 1
        distances = np.subtract.outer(np.arange(length), np.arange(length))
        far = np.ceil(np.log(np.maximum(abs(distances), near) / near) / np.log(farthest / near) * (near - 1)) + near
        buckets = np.where(abs(distances) <= near, distances, np.sign(distances) * far)
        return np.asarray(np.clip(buckets + span, 0, 2 * span - 1), dtype=np.intp)

    def _attend(self, layer: str, states: Floats, buckets: NDArray[np.intp]) -> Floats:
        """Disentangled attention: content to content, content to distance and distance to content."""
        queries, keys, values = (self._heads(layer, role, states) for role in ("query", "key", "value"))
        used = slice(buckets.min(), buckets.max() + 1)
        distance_queries, distance_keys = (projected[:, used] for projected in self._distances[layer])
        tokens, rows = np.arange(len(states)), buckets - used.start
        scores = queries @ keys.mT
        scores += (queries @ distance_keys.mT)[:, tokens[:, None], rows]
        scores += (keys @ distance_queries.mT)[:, tokens[None, :], rows]
        scores /= (3 * queries.shape[-1]) ** 0.5
        return (_softmax(scores) @ values).transpose(1, 0, 2).reshape(states.shape)

    def _heads(self, layer: str, role: str, states: Floats) -> Floats:
        projected = self._dense(f"{layer}.attention.self.{role}_proj", states)
        return projected.reshape(len(states), self._config["num_attention_heads"], -1).transpose(1, 0, 2)

    def _dense(self, name: str, states: Floats) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalize(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled: Floats = centred * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return scaled


def load_entailment_model(folder: Path | None) -> EntailmentModel:
    config, tokenizer, weights = model_files(ENTAILMENT_MODEL, ENTAILMENT_FILES, folder)
    with explaining_damage(config.parent):
        return EntailmentModel(config, tokenizer, weights)
