"""What a piece of feedback asks for. A model reads it, and the owner's own words are what the writer gets."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from crew.checking.figures import figures
from crew.checking.sentences import plain, sections
from crew.editorial.brief import within_limits
from crew.editorial.parts import parts_of
from crew.team.staff import Job, Staff
from crew.text.language import quote_from, shorten

Change = Literal["shorten", "halve", "lengthen", "add my fact", "remove something", "new title", "reword"]
SHARES: dict[Change, float] = {"halve": 0.5, "shorten": 0.7, "lengthen": 1.4}


class Reading(BaseModel):
    changes: list[Change] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})
    # The number of the one part that it is about, or 0.
    part: int
    words: int
    facts: list[str] = Field(json_schema_extra={"maxItems": 5})


@dataclass(frozen=True)
class Request:
    text: str
    changes: tuple[Change, ...] = ("reword",)
    # The one part of the draft that it is about, if it is not about the whole.
    part: str = ""
    words: int | None = None
    # What the owner asserts in it, in their own words. "Remove the 73%" asserts nothing.
    facts: tuple[str, ...] = ()

    def length(self, now: int) -> int | None:
        """The length that it asks for, of a text that has `now` words."""
        share = next((SHARES[change] for change in self.changes if change in SHARES), None)
        return self.words or (int(now * share) if share else None)

    @property
    def cuts(self) -> bool:
        return "remove something" in self.changes


def read_feedback(text: str, body: str, staff: Staff, job: Job) -> Request:
    if text.lower() in ("shorter", "longer"):
        return Request(text, ("shorten" if text.lower() == "shorter" else "lengthen",))
    # With the opening before the first heading, which "the intro" means.
    parts = sections(body) if len(sections(body)) > 1 else parts_of(body, "paragraph")
    task = staff.prompts("feedback", feedback=text, parts=[shorten(plain(part), 60) for part in parts])
    reading = staff.ask_for(Reading, job, task, 300 + len(text) // 2, staff.prompts.examples("feedback"))
    # A small model may make up a number.
    has_a_length = reading.words and (staff.profile(job).sorts_reliably or figures(text))
    return Request(
        text,
        tuple(reading.changes) or ("reword",),
        parts[reading.part - 1] if 1 <= reading.part <= len(parts) else "",
        within_limits(reading.words) if has_a_length else None,
        tuple(dict.fromkeys(filter(None, (quote_from(text, fact) for fact in reading.facts)))),
    )
