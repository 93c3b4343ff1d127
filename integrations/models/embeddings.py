"""Sentence embeddings from a small local ONNX model."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from integrations.models import hub

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WEIGHTS = "onnx/model_quantized.onnx"
MAX_TOKENS = 256


class Embedder:
    def __init__(self, name: str, notify: hub.Notify) -> None:
        self.name, self._notify = name, notify

    @property
    def is_downloaded(self) -> bool:
        return hub.model_folder(self.name).exists()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        folder = hub.prepared(self.name, [WEIGHTS, "tokenizer.json"], self._notify)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # Texts are short: more threads would spin for longer than they work.
        options.intra_op_num_threads = 1
        return tokenizer, onnxruntime.InferenceSession(folder / WEIGHTS, options)

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One unit vector a row. Texts go one at a time: in a quantised batch they disturb each other."""
        import numpy as np

        tokenizer, session = self._loaded
        wanted = [entry.name for entry in session.get_inputs()]
        rows = []
        for text in texts:
            ids = np.array([tokenizer.encode(text).ids])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            vector = session.run(None, {name: inputs[name] for name in wanted})[0][0].mean(axis=0)
            rows.append(vector / np.linalg.norm(vector))
        return np.array(rows, dtype=np.float32)
