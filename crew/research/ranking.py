"""Ranks passages by their words and their meaning together, each helped by its neighbours."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from memory.index import Index

KEYWORD_CANDIDATES = 600
MEANING_WEIGHT = 1.0
# Below this, two texts have nothing to do with each other.
UNRELATED = 0.15
RELATED = 0.3
# The share of its score that a passage gives to those one, two and three places away.
NEIGHBOURS = (0.3, 0.2, 0.1)


class Ranking:
    """Keeps the vectors in memory, and follows the index as it changes."""

    def __init__(self, index: Index, model: str) -> None:
        self._index, self._model = index, model
        self._generation = -1
        self._documents: list[dict[str, Any]] = []
        self._rows: dict[int, slice] = {}
        self._matrix: Any = None

    def best(
        self, words: Sequence[str], vector: Any, limit: int, allowed: Callable[[dict[str, Any]], bool] | None
    ) -> list[tuple[dict[str, Any], int, float]]:
        """Each hit's document, passage id and likeness in meaning."""
        self._follow()
        if not self._documents:
            return []
        own, likeness = np.zeros(len(self._ids), np.float32), np.zeros(len(self._ids), np.float32)
        if matches := self._index.matches(words, KEYWORD_CANDIDATES * (20 if allowed else 1)):
            ids, scores = map(np.array, zip(*matches, strict=True))
            rows = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
            own[rows] = (self._ids[rows] == ids) * scores / scores.max()
        relevant = own > 0
        if vector is not None and self._matrix is not None:
            likeness = self._matrix @ vector
            own += MEANING_WEIGHT * (likeness - UNRELATED).clip(min=0) / max(likeness.max() - UNRELATED, RELATED)
            relevant |= likeness >= RELATED
        total, near = own.copy(), relevant.copy()
        for distance, share in enumerate(NEIGHBOURS, 1):
            same = self._owners[distance:] == self._owners[:-distance]
            total[distance:] += share * own[:-distance] * same
            total[:-distance] += share * own[distance:] * same
            near[distance:] |= relevant[:-distance] & same
            near[:-distance] |= relevant[distance:] & same
        if allowed:
            near &= np.array([allowed(document) for document in self._documents])[self._owners]
        rows = np.flatnonzero(near)
        rows = rows[np.argpartition(-total[rows], limit)[:limit]] if len(rows) > limit else rows
        ranked = rows[np.argsort(-total[rows], kind="stable")]
        return [(self._documents[self._owners[row]], int(self._ids[row]), float(likeness[row])) for row in ranked]

    def _follow(self) -> None:
        if (generation := self._index.generation) == self._generation:
            return
        self._generation, self._documents = generation, self._index.documents()
        counts = np.array([document["count"] for document in self._documents], dtype=int)
        starts = counts.cumsum() - counts
        self._owners = np.repeat(np.arange(len(counts)), counts)
        firsts = np.array([document["first"] for document in self._documents], dtype=int)
        self._ids = np.arange(counts.sum()) + (firsts - starts)[self._owners]
        fresh = self._index.vectors([d["id"] for d in self._documents if d["id"] not in self._rows], self._model)
        matrix, rows = None, {}
        for document, start in zip(self._documents, starts, strict=True):
            if document["id"] in self._rows:
                vectors = self._matrix[self._rows[document["id"]]]
            elif document["id"] in fresh:
                vectors = np.frombuffer(fresh.pop(document["id"]), np.float16).reshape(document["count"], -1)
            else:
                continue
            matrix = np.zeros((len(self._ids), vectors.shape[1]), np.float32) if matrix is None else matrix
            rows[document["id"]] = slice(start, start + document["count"])
            matrix[rows[document["id"]]] = vectors
        self._matrix, self._rows = matrix, rows
