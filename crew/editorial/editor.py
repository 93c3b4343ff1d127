"""The editor judges what code cannot, and never rewrites. Its issues go back to the writer."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from crew.checking.notation import Notation
from crew.editorial.draft import Draft
from crew.team.staff import Job, Staff
from memory.records import Excerpt
from memory.work import Assessment, Brief, Issue


class Verdict(BaseModel):
    issues: list[Issue] = Field(max_length=5)
    grade: Literal["A", "B", "C", "D"]


def assess(draft: Draft, brief: Brief, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> Assessment:
    notation = Notation.beside(excerpts, draft.body)
    task = staff.prompts("editor", draft=draft, brief=brief, excerpts=excerpts, notation=notation)
    verdict = staff.ask_for(Verdict, job, task, 600)
    return Assessment(verdict.issues, verdict.grade)
