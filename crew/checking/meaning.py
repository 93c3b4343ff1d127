"""Whether the evidence says what a sentence says: the local entailment model, and a hosted one's second opinion."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from crew.team.staff import Job, Staff
from crew.text.language import coverage
from memory.caches import Caches

Verdict = Literal["supported", "unsupported", "contradicted"]
# A logistic regression, fitted on half of the public claims: see docs/performance.md.
ENTAILMENT_WEIGHT, COVERAGE_WEIGHT, BIAS = 0.2, 3.77, -1.34
SURE_CONTRADICTION = 0.9
BORDERLINE = (0.25, 0.6)


class Judges(Protocol):
    name: str

    def judge(self, evidence: str, claim: str) -> tuple[float, float]:
        """The chances of entailment and of contradiction."""


@dataclass(frozen=True)
class Claim:
    text: str
    evidence: str


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    borderline: bool = False


class Opinion(BaseModel):
    number: int
    verdict: Verdict


class Opinions(BaseModel):
    claims: list[Opinion]


@dataclass(frozen=True)
class Meaning:
    caches: Caches
    model: Judges | None

    def read(self, claims: Sequence[Claim], *, judge_new: bool = True) -> dict[Claim, Reading]:
        if self.model is None:
            return {}
        readings = {}
        for claim in claims:
            chances = self._recall(self.model.name, claim)
            if chances is None and judge_new:
                self._note(self.model.name, claim, chances := list(self.model.judge(claim.evidence, claim.text)))
            if chances:
                readings[claim] = _reading(claim, float(chances[0]), float(chances[1]))
        return readings

    def second_opinions(self, claims: Sequence[Claim], asked: tuple[Staff, Job] | None) -> dict[Claim, Reading]:
        """One call for all that are new. Without `asked`, only earlier opinions."""
        new = [claim for claim in claims if self._recall("second opinion", claim) is None]
        if new and asked:
            staff, job = asked
            answer = staff.ask_for(Opinions, job, staff.prompts("second_opinion", claims=new), 100 + 30 * len(new))
            for opinion in answer.claims:
                if 1 <= opinion.number <= len(new):
                    self._note("second opinion", new[opinion.number - 1], [opinion.verdict])
        return {claim: Reading(found[0]) for claim in claims if (found := self._recall("second opinion", claim))}

    def _recall(self, judge: str, claim: Claim) -> Any:
        return self.caches.judgement(_digest(judge, claim))

    def _note(self, judge: str, claim: Claim, result: list[Any]) -> None:
        self.caches.keep_judgement(_digest(judge, claim), result)


def log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-4) / max(1 - chance, 1e-4))


def _reading(claim: Claim, entailment: float, contradiction: float) -> Reading:
    """The model rejects true sentences that add a little framing, and shared words make up for that."""
    shared = coverage(claim.text, claim.evidence)
    if contradiction >= SURE_CONTRADICTION and shared >= 0.5:
        return Reading("contradicted", borderline=True)
    support = 1 / (1 + math.exp(-(ENTAILMENT_WEIGHT * log_odds(entailment) + COVERAGE_WEIGHT * shared + BIAS)))
    return Reading("supported" if support >= 0.5 else "unsupported", BORDERLINE[0] < support < BORDERLINE[1])


def _digest(judge: str, claim: Claim) -> str:
    return hashlib.sha256(repr((judge, claim.text, claim.evidence)).encode()).hexdigest()[:32]
