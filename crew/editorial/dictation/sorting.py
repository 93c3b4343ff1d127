"""Whether a sentence belongs in the post. A small model alone takes the heart of a story for an aside."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

import yaml
from pydantic import BaseModel

from crew.team.prompting import SHIPPED
from crew.team.staff import Job, Staff

if TYPE_CHECKING:
    from crew.text.similarity import Embeds, Similarity

EXAMPLES = SHIPPED / "sentences.yaml"
# How far a sentence must be ahead of "story" for the examples alone to decide, and for the model to be asked.
SURE, POSSIBLE = 0.45, 0.0
# A few words say that something is secret, and the rest of a long sentence would drown them.
STRETCH = 6
SentenceIs = Literal["story", "request", "errand"]


class SecondLook(BaseModel):
    sentence_is: SentenceIs


@dataclass(frozen=True)
class Sorter:
    staff: Staff
    job: Job
    embedder: "Embeds | None"

    def in_english(self, sentence: str) -> SentenceIs:
        scores = self._scores(sentence)
        kind: SentenceIs = "errand" if scores["errand"] > scores["request"] else "request"
        lead = scores[kind] - scores["story"]
        return kind if lead > SURE or (lead > POSSIBLE and self.by_the_model(sentence) == kind) else "story"

    def secrecy(self, sentence: str) -> float:
        """How like it is to saying that something must not be published."""
        words = sentence.split()
        stretches = (
            " ".join(words[start : start + STRETCH]) for start in range(0, max(1, len(words) - 2), STRETCH // 2)
        )
        return max(self._scores(stretch)["secret"] for stretch in (sentence, *stretches))

    def _scores(self, sentence: str) -> dict[str, float]:
        return {likeness.name: likeness.score for likeness in _fitted(self.embedder).rank(sentence)}

    def by_the_model(self, sentence: str) -> SentenceIs:
        task, examples = (
            self.staff.prompts("instruction", sentence=sentence),
            self.staff.prompts.examples("instruction"),
        )
        return self.staff.ask_for(SecondLook, self.job, task, 150, examples, system="You sort sentences.").sentence_is


@cache
def _fitted(embedder: "Embeds | None") -> "Similarity":
    from crew.text.similarity import Similarity

    return Similarity(yaml.load(EXAMPLES.read_bytes(), yaml.CSafeLoader), embedder, keep=True)
