"""Learns a style guide from posts that the owner wrote."""

import statistics

from pydantic import BaseModel, Field

from crew.checking.sentences import sentences
from crew.learning.lines import as_line
from crew.team.staff import Job, Staff
from crew.text.language import URL, word_count

LEARNED = "## Learned from my posts"


class Traits(BaseModel):
    traits: list[str] = Field(max_length=6)


def style_guide(posts: str, current: str, staff: Staff, job: Job) -> str:
    """What the owner wrote in the current guide stays."""
    task = staff.prompts("learn_style", posts=posts[: staff.profile(job).sample_characters])
    traits = [trait for trait in staff.ask_for(Traits, job, task, 400).traits if not URL.search(trait)]
    lengths = [word_count(sentence.text) for sentence in sentences(posts) if not sentence.is_heading]
    measured = f"Sentences run to about {statistics.median(lengths or [0]):.0f} words"
    own = current.partition(LEARNED)[0].rstrip()
    return "\n".join([own, "", LEARNED, "", *(f"- {as_line(line)}" for line in [measured, *traits]), ""]).lstrip()
