"""Judges each candidate on its own, then chooses among those that it kept."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from crew.newsroom.beat import Beat
from crew.team.staff import Job, Staff
from crew.text.language import coverage, shorten
from memory import Memory
from memory.stories import Story

MOST_JUDGED_A_RUN = 25
WEEK_SECONDS = 7 * 86_400
WEIGHTS = "category weights"
Mark = Literal[1, 2, 3]


class Judgement(BaseModel):
    # First, so that the verdict follows from it and not the other way round.
    reason: str
    verdict: Literal["keep", "skip"]
    category: str
    significance: Mark
    timeliness: Mark
    substance: Mark


class Reason(BaseModel):
    says_it_is_off_the_beat: bool


@dataclass(frozen=True)
class Curator:
    memory: Memory
    beat: Beat
    staff: Staff

    def judge(self, title: str, summary: str, job: Job) -> Judgement:
        task = self.staff.prompts("gate", beat=self.beat, title=title, summary=shorten(summary, 500))
        judged = self.staff.ask_for(Judgement, job, task, 250, self.staff.prompts.examples("gate", beat=self.beat))
        if judged.verdict == "skip" or self.staff.profile(job).can_judge:
            return judged
        # A small model may keep a story that it has just called off the beat.
        task, examples = (
            self.staff.prompts("instruction", sentence=judged.reason),
            self.staff.prompts.examples("off_beat"),
        )
        is_off = self.staff.ask_for(Reason, job, task, 30, examples).says_it_is_off_the_beat
        return judged.model_copy(update={"verdict": "skip"}) if is_off else judged

    def gate(self, job: Job, now: float) -> None:
        """The most widely reported and the nearest to the beat go first. The rest wait for the next run."""
        stories, beat = self.memory.stories, " ".join([self.beat.about, *self.beat.categories])
        waiting = stories.in_state("candidate", expiring_after=now)
        waiting.sort(
            key=lambda story: (-len(stories.reports_of(story)), -coverage(beat, f"{story.title} {story.summary}"))
        )
        for story in waiting[:MOST_JUDGED_A_RUN]:
            judged = self.judge(story.title, story.summary, job)
            category = next((name for name in self.beat.categories if name.lower() == judged.category.lower()), "other")
            merit = judged.significance + judged.timeliness + judged.substance
            stories.mark(
                story,
                "kept" if judged.verdict == "keep" else "skipped",
                reason=judged.reason,
                category=category,
                merit=merit,
            )

    def best(self, now: float, *states: Literal["kept", "pitched"]) -> list[Story]:
        """By merit and the reflector's weights. What the last week covered only breaks a tie."""
        weights, covered = self.memory.store.kept(WEIGHTS, {}), self.memory.stories.written(now - WEEK_SECONDS)
        pool = self.memory.stories.in_state(*states, expiring_after=now)
        return sorted(
            pool, key=lambda story: (-story.merit * weights.get(story.category, 1), covered[story.category], -story.id)
        )
