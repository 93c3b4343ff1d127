"""DeBERTa-v3, run in numpy. The weights are memory-mapped, so processes share them."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from integrations.errors import InputError

MAX_TOKENS = 384


class Deberta:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text())
        self._weights = {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()

    def judge(self, evidence: str, claim: str) -> tuple[float, float]:
        ids = self._tokenizer.encode(evidence, claim).ids
        state = self._norm("embeddings", self._weights["embeddings.word_embeddings.weight"][ids].astype(np.float32))
        distances = _bucketed_distances(
            len(ids), self._config["position_buckets"], self._config["max_position_embeddings"]
        )
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(
                f"{layer}.attention.output.dense", self._attend(f"{layer}.attention.self", state, distances)
            )
            state = self._norm(f"{layer}.attention.output", state + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._norm(f"{layer}.output", state + self._linear(f"{layer}.output.dense", widened))
        chances = _softmax(self._linear("classifier", _gelu(self._linear("pooler.dense", state[0]))))
        labels = {label.lower(): int(number) for number, label in self._config["id2label"].items()}
        return float(chances[labels["entailment"]]), float(chances[labels["contradiction"]])

    def _attend(self, name: str, state: Any, distances: Any) -> Any:
        """Content to content, content to position, and position to content."""
        heads, length = self._config["num_attention_heads"], len(state)

        def by_head(rows: Any) -> Any:
            return rows.reshape(len(rows), heads, -1).swapaxes(0, 1)

        query, key, value = (by_head(self._linear(f"{name}.{part}_proj", state)) for part in ("query", "key", "value"))
        used = slice(distances.min(), distances.max() + 1)
        place_query, place_key = (by_head(self._weights[f"{name}.{part}_places"][used]) for part in ("query", "key"))
        starts, offsets = np.arange(length) * (used.stop - used.start), distances - used.start
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ place_key.swapaxes(1, 2)).reshape(heads, -1).take(starts[:, None] + offsets, axis=1)
        scores += (key @ place_query.swapaxes(1, 2)).reshape(heads, -1).take(starts[None, :] + offsets, axis=1)
        return (_softmax(scores / math.sqrt(3 * query.shape[-1])) @ value).swapaxes(0, 1).reshape(length, -1)

    def _linear(self, name: str, rows: Any) -> Any:
        return _linear(self._weights, name, rows)

    def _norm(self, name: str, rows: Any) -> Any:
        return _norm(self._weights, name, rows)


def convert(source: Path, target: Path) -> None:
    """To float32, which numpy multiplies fast, with each layer's view of the positions worked out once."""
    config = json.loads((source / "config.json").read_text())
    if config["model_type"] != "deberta-v2" or not config.get("share_att_key"):
        raise InputError("claim_model must be a DeBERTa-v3 model trained for entailment; correct the setting.")
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        weights = {key.removeprefix("deberta."): file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
    weights = {key: value if "word_embeddings" in key else value.astype(np.float32) for key, value in weights.items()}
    places = _norm(weights, "encoder", weights["encoder.rel_embeddings.weight"])
    for number in range(config["num_hidden_layers"]):
        for part in ("query", "key"):
            name = f"encoder.layer.{number}.attention.self.{part}"
            weights[f"{name}_places"] = _linear(weights, f"{name}_proj", places)
    for key, value in weights.items():
        np.save(target / f"{key}.npy", value)
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(source / name, target)


def _bucketed_distances(length: int, buckets: int, furthest: int) -> Any:
    """Near distances are exact, and far ones share logarithmic buckets."""
    distance, near = np.arange(length)[:, None] - np.arange(length), buckets // 2
    far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / math.log((furthest - 1) / near) * (near - 1)) + near
    return (np.where(abs(distance) <= near, distance, np.sign(distance) * far).astype(int) + buckets).clip(
        0, 2 * buckets - 1
    )


def _linear(weights: dict[str, Any], name: str, rows: Any) -> Any:
    return np.asarray(rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def _norm(weights: dict[str, Any], name: str, rows: Any) -> Any:
    centred = rows - rows.mean(-1, keepdims=True)
    scaled = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-7)
    return np.asarray(scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"])


def _gelu(rows: Any) -> Any:
    return 0.5 * rows * (1 + np.tanh(0.7978846 * rows * (1 + 0.044715 * rows * rows)))


def _softmax(scores: Any) -> Any:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
