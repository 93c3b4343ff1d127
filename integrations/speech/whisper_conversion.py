"""Turns OpenAI's published Whisper safetensors into faster-whisper's format, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    generation = json.loads((source / "generation_config.json").read_text())
    weights = _Weights(source / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    spec.decoder.scale_embeddings = False
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for number, layer in enumerate(spec.decoder.layer):
        name = f"decoder.layers.{number}.encoder_attn"
        weights.attention(layer.attention, name, [["q"], ["k", "v"], ["out"]])

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copy(source / name, target)


class _Weights:
    """Copies named tensors into the parts of a ctranslate2 specification."""

    def __init__(self, path: Path) -> None:
        self._tensors = {key.removeprefix("model."): value for key, value in load_file(path).items()}

    def __getitem__(self, name: str) -> Any:
        return self._tensors[name].astype(np.float32)

    def linear(self, spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([self[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([self._bias(name) for name in names])

    def _bias(self, name: str) -> Any:
        # Whisper's key projections have none.
        has_bias = f"{name}.bias" in self._tensors
        return self[f"{name}.bias"] if has_bias else np.zeros(len(self[f"{name}.weight"]), np.float32)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, spec: Any, name: str, fused: list[list[str]]) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(spec.linear, fused, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts))

    def stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", [["q", "k", "v"], ["out"]])
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")
