"""Learns a style guide from posts that the owner wrote."""

from pydantic import BaseModel, Field

from crew.learning.lines import as_line
from crew.team.staff import Job, Staff
from crew.text.language import URL

LEARNED = "## Learned from my posts"


class Traits(BaseModel):
    traits: list[str] = Field(max_length=6)


def style_guide(posts: str, current: str, staff: Staff, job: Job) -> str:
    """What the owner wrote in the current guide stays."""
    task = staff.prompts("learn_style", posts=posts[: staff.profile(job).sample_characters])
    traits = [trait for trait in staff.ask_for(Traits, job, task, 400).traits if not URL.search(trait)]
    own = current.partition(LEARNED)[0].rstrip()
    return "\n".join([own, "", LEARNED, "", *(f"- {as_line(line)}" for line in traits), ""]).lstrip()
