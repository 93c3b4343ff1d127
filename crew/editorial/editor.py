"""The editor judges what code cannot, and never rewrites. Its issues go back to the writer."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from crew.editorial.brief import Brief
from crew.editorial.draft import Draft
from crew.staff import Job, Staff
from memory.records import Excerpt


class Issue(BaseModel):
    kind: Literal["voice", "structure", "clarity", "depth"]
    severity: Literal["major", "minor"]
    place: str
    fix: str

    def __str__(self) -> str:
        return f"{self.kind} ({self.place}): {self.fix.rstrip('.')}"


class Assessment(BaseModel):
    issues: list[Issue] = Field(max_length=5)
    grade: Literal["A", "B", "C", "D"]

    @property
    def major(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.severity == "major"]


def assess(draft: Draft, brief: Brief, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> Assessment:
    return staff.ask_for(Assessment, job, staff.prompts("editor", draft=draft, brief=brief, excerpts=excerpts), 600)
