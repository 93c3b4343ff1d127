"""Whether the evidence says what a sentence says, by the local entailment model and the words that they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from crew.checking.evidence import share_in
from crew.checking.verdicts import digest
from memory.caches import Caches

# A logistic regression, fitted on half of the public claims: see docs/performance.md.
ENTAILMENT_WEIGHT, COVERAGE_WEIGHT, BIAS = 0.2, 3.77, -1.34
SURE_CONTRADICTION = 0.9
LIKELY_CONTRADICTION = 0.5
LEAST_SHARED = 0.5


class Judges(Protocol):
    name: str

    def judge(self, evidence: str, claim: str) -> tuple[float, float]:
        """The chances of entailment and of contradiction."""


@dataclass(frozen=True)
class Reading:
    entailment: float
    contradiction: float
    # The share of the claim's words that the evidence has.
    shared: float

    @property
    def is_contradicted(self) -> bool:
        """The model also takes a sentence on another subject for a contradiction."""
        return self.contradiction >= SURE_CONTRADICTION and self.shared >= LEAST_SHARED

    @property
    def may_be_contradicted(self) -> bool:
        return self.contradiction >= LIKELY_CONTRADICTION and self.shared >= LEAST_SHARED / 2

    @property
    def is_supported(self) -> bool:
        """The model rejects true sentences that add a little framing, and shared words make up for that."""
        odds = ENTAILMENT_WEIGHT * log_odds(self.entailment) + COVERAGE_WEIGHT * self.shared + BIAS
        return odds >= 0 and not self.is_contradicted


@dataclass(frozen=True)
class Meaning:
    caches: Caches
    model: Judges | None

    def read(self, claim: str, lines: Sequence[str], *, only_recall: bool = False) -> Reading | None:
        if self.model is None:
            return None
        evidence = " ".join(lines)
        key = digest(self.model.name, claim, evidence)
        chances = self.caches.judgement(key)
        if chances is None and not only_recall:
            self.caches.keep_judgement(key, chances := list(self.model.judge(evidence, claim)))
        return Reading(chances[0], chances[1], share_in(claim, lines)) if chances else None


def log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-4) / max(1 - chance, 1e-4))
