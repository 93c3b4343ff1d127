"""Which agent's examples a message is most like."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from crew.language import URL, content_words, root, words
from crew.roster import Agent
from crew.routing import intent

SMOOTHING = 0.5
# A request is in the first few words. What follows is its topic, which says little about who should get it.
OPENING_WORDS = 4


class Embeds(Protocol):
    def embed(self, texts: Sequence[str]) -> Any: ...


class Similarity:
    """Kernel ridge regression on the examples, which learns what sets each agent's apart from the others'."""

    def __init__(self, agents: Sequence[Agent], embedder: Embeds | None) -> None:
        self._agents, self._embedder = agents, embedder
        self._examples = [(agent, text) for agent in agents for text in (agent.goal, *agent.examples)]
        texts = [text for _, text in self._examples]
        terms = [_terms(text) for text in texts]
        frequency = Counter(itertools.chain.from_iterable(terms))
        self._rarity = {term: math.log(1 + len(texts) / count) for term, count in frequency.items()}
        self._columns = {term: column for column, term in enumerate(frequency)}
        self._features = self._describe(texts)
        targets = np.array([[owner is agent for agent in agents] for owner, _ in self._examples], dtype=float)
        # An agent with two examples must be able to win against one with thirty.
        sizes = targets @ targets.sum(axis=0)
        smoothing = np.diag(SMOOTHING * sizes / sizes.max())
        self._weights = np.linalg.solve(self._features @ self._features.T + smoothing, targets)

    def rank(self, text: str) -> list[tuple[Agent, float, str]]:
        """Each agent with its score (about 1 for a sure match) and its nearest example, best first."""
        likeness = self._features @ self._describe([URL.sub("this link", text)])[0]
        nearest = {self._examples[row][0].name: self._examples[row][1] for row in np.argsort(likeness)}
        scores = zip(self._agents, likeness @ self._weights, strict=True)
        return sorted(((a, float(score), nearest[a.name]) for a, score in scores), key=lambda row: -row[1])

    def _describe(self, texts: Sequence[str]) -> Any:
        counts = np.zeros((len(texts), len(self._columns)))
        for row, text in enumerate(texts):
            terms = _terms(text)
            length = math.hypot(*(self._rarity.get(term, 1.0) for term in terms))
            for term in terms & self._columns.keys():
                counts[row, self._columns[term]] = self._rarity[term] / length
        forms = np.array([_form(text) for text in texts], dtype=float)
        if self._embedder is None:
            return np.hstack([counts, 0.3 * forms])
        openings = [" ".join(text.split()[:OPENING_WORDS]) for text in texts]
        return np.hstack(
            [
                0.6 * counts,
                0.3 * forms,
                0.7 * self._embedder.embed(texts),
                0.4 * self._embedder.embed(openings),
            ]
        )


def _terms(text: str) -> set[str]:
    roots = [root(word) for word in words(text)]
    return {*roots, *(f"{a} {b}" for a, b in itertools.pairwise(["^", *roots]))}


def _form(text: str) -> list[bool]:
    """What kind of sentence it is, which carries over to topics that no example has."""
    personal = bool(re.search(r"(?i)\b(you|your|we|i|me|my|it|this|that)\b", text))
    about_a_piece = bool(re.search(rf"(?i)\b{intent.PIECE}\b", text))
    return [
        intent.is_question(text) and not personal and not about_a_piece,
        about_a_piece,
        intent.is_feedback(text),
        len(content_words(text)) < 3,
        len(content_words(text)) >= 3,
    ]
