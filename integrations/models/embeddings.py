"""Sentence embeddings from a small local ONNX model."""

import hashlib
import os
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from integrations.errors import ServiceError
from integrations.files import write_atomically
from integrations.models import hub
from integrations.models.child import Child

WEIGHTS = "onnx/model_quantized.onnx"
# Each set of examples has a file of vectors, and another once the set has changed.
MOST_KEPT = 8
MAX_TOKENS = 256
# After a failure, so that not every message waits for a download that cannot succeed.
REST_SECONDS = 300


class Embedder:
    def __init__(self, name: str, notify: hub.Notify) -> None:
        self.name, self._notify, self._child = name, notify, Child()
        self._folder = hub.model_folder(name)
        self._failure, self._failed_at = "", 0.0

    @property
    def is_resting(self) -> bool:
        return bool(self._failure) and time.monotonic() - self._failed_at < REST_SECONDS

    @property
    def is_downloaded(self) -> bool:
        return self._folder.exists()

    def embed(self, texts: Sequence[str], *, keep: bool = False) -> Any:
        """A numpy matrix, with one unit vector a row. `keep` saves it beside the model, so is not for private text."""
        if self.is_resting:
            raise ServiceError(self._failure)
        try:
            if not self.is_downloaded:
                hub.prepared(self.name, [WEIGHTS, "tokenizer.json"], self._notify)
            return self._child.run(_kept_matrix if keep else _matrix, self._folder, texts)
        except ServiceError as error:
            self._failure, self._failed_at = str(error), time.monotonic()
            raise


def _kept_matrix(folder: Path, texts: Sequence[str]) -> Any:
    import numpy as np

    file = folder / f"vectors-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.bin"
    if not file.exists():
        for outdated in sorted(folder.glob("vectors-*.bin"), key=os.path.getmtime)[:-MOST_KEPT]:
            outdated.unlink(missing_ok=True)
        write_atomically(file, _matrix(folder, texts).tobytes())
    return np.fromfile(file, dtype=np.float32).reshape(len(texts), -1)


def _matrix(folder: Path, texts: Sequence[str]) -> Any:
    import numpy as np

    return np.array([_vector(folder, text) for text in texts], dtype=np.float32)


# A day's chat is indexed anew after each message, and most of it is unchanged.
@lru_cache(maxsize=5_000)
def _vector(folder: Path, text: str) -> Any:
    """Texts go one at a time: in a quantised batch they disturb each other."""
    import numpy as np

    tokenizer, session = _model(folder)
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    vector = session.run(None, {entry.name: inputs[entry.name] for entry in session.get_inputs()})[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def _model(folder: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # Texts are short: more threads would spin for longer than they work.
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(folder / WEIGHTS, options)
