"""Whose examples a message is most like."""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from crew.text.language import URL, content_words, root, words
from integrations.errors import ServiceError

SMOOTHING = 0.1
# How quickly likeness falls with distance, so that one close example outweighs many that are faintly alike.
SHARPNESS = 1.2
# A request is in the first few words. What follows is its topic, which says little about what is wanted.
OPENING_WORDS = 4
# A spoken request may be as long as the first, and from the second on a message is nearly always a story.
LONG_WORDS, STORY_WORDS = 35, 65
# How much each kind of likeness counts.
TERMS, FORM, MEANING, OPENING = 0.9, 0.3, 0.7, 0.4


class Embeds(Hashable, Protocol):
    def embed(self, texts: Sequence[str], *, keep: bool = False) -> Any: ...


class Likeness(NamedTuple):
    name: str
    # About 1 for a sure match.
    score: float
    nearest_example: str


class Similarity:
    """By meaning and words, or by words alone for as long as the embedder fails."""

    def __init__(self, examples: Mapping[str, Sequence[str]], embedder: Embeds | None, *, keep: bool = False) -> None:
        """With `keep`, the examples' vectors are kept for the next process."""
        self._examples, self._embedder, self._keep = examples, embedder, keep
        # Why the last ranking compared only words, if the embedder failed.
        self.failure = ""

    def rank(self, text: str) -> list[Likeness]:
        """Best first."""
        try:
            ranked, self.failure = self._fully.rank(text), ""
        except ServiceError as error:
            ranked, self.failure = self._by_words.rank(text), str(error)
        return ranked

    @cached_property
    def _fully(self) -> "_Regression":
        return _Regression(self._examples, self._embedder, keep=self._keep)

    @cached_property
    def _by_words(self) -> "_Regression":
        return _Regression(self._examples, None, keep=False)


class _Regression:
    """Kernel ridge regression on the examples, which learns what sets each name's apart from the others'."""

    def __init__(self, examples: Mapping[str, Sequence[str]], embedder: Embeds | None, *, keep: bool) -> None:
        self._names, self._embedder = list(examples), embedder
        self._examples = [(name, text) for name, texts in examples.items() for text in texts]
        texts = [URL.sub("this link", text) for _, text in self._examples]
        self._vectors = self._describe(texts, keep=keep)
        self._squares = (self._vectors**2).sum(axis=1)
        terms, rows = [_terms(text) for text in texts], defaultdict(list)
        for row, own in enumerate(terms):
            for term in own:
                rows[term].append(row)
        self._rows = {term: np.array(found) for term, found in rows.items()}
        self._rarity = {term: math.log(1 + len(texts) / len(found)) for term, found in rows.items()}
        self._lengths = np.array([self._length(own) for own in terms])
        kernel = self._likeness(self._vectors, terms)
        targets = np.array([[owner == name for name in self._names] for owner, _ in self._examples], dtype=float)
        # A name with two examples must be able to win against one with thirty.
        sizes = targets @ targets.sum(axis=0)
        self._weights = np.linalg.solve(kernel + np.diag(SMOOTHING * sizes / sizes.max()), targets)

    def rank(self, text: str) -> list[Likeness]:
        text = URL.sub("this link", text)
        [likeness] = self._likeness(self._describe([text]), [_terms(text)])
        nearest = dict(self._examples[row] for row in np.argsort(likeness).tolist())
        scores = zip(self._names, likeness @ self._weights, strict=True)
        return sorted((Likeness(name, float(score), nearest[name]) for name, score in scores), key=lambda r: -r.score)

    def _likeness(self, vectors: Any, terms: Sequence[set[str]]) -> Any:
        """Of each text to each example, from 0 to 1. A term counts by its rarity."""
        shared = np.zeros((len(terms), len(self._examples)))
        for row, own in zip(shared, terms, strict=True):
            for term in own & self._rows.keys():
                row[self._rows[term]] += self._rarity[term] ** 2
        cosines = shared / np.outer([self._length(own) for own in terms], self._lengths)
        products = vectors @ self._vectors.T + TERMS**2 * cosines
        squares = np.add.outer((vectors**2).sum(axis=1), self._squares) / 2 + TERMS**2
        # A Gaussian kernel without its constant term, which would favour the name with the most examples.
        return np.expm1(SHARPNESS * products) * np.exp(-SHARPNESS * squares)

    def _length(self, terms: set[str]) -> float:
        return math.hypot(*(self._rarity.get(term, 1.0) for term in terms)) or 1.0

    def _describe(self, texts: Sequence[str], *, keep: bool = False) -> Any:
        forms = FORM * np.array([_form(text) for text in texts], dtype=float)
        if self._embedder is None:
            return forms
        openings = [" ".join(text.split()[:OPENING_WORDS]) for text in texts]
        whole, opening = np.split(self._embedder.embed([*texts, *openings], keep=keep), 2)
        return np.hstack([forms, MEANING * whole, OPENING * opening])


def _terms(text: str) -> set[str]:
    """Words, pairs of words, and runs of letters, which survive a typo and are shared by related languages."""
    roots = [root(word) for word in words(text)]
    runs = (f"<{word}>"[start : start + 4] for word in words(text.lower()) for start in range(len(word) - 1))
    return {*roots, *(f"{a} {b}" for a, b in itertools.pairwise(["^", *roots])), *runs}


def _form(text: str) -> list[float]:
    """Its shape, which carries over to topics that no example has."""
    is_short = len(content_words(text)) < 3
    like_a_story = float(np.interp(len(text.split()), (LONG_WORDS, STORY_WORDS), (0, 2)))
    return [text.rstrip().endswith("?"), is_short, not is_short, like_a_story]
