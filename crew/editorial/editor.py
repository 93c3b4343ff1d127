"""The editor judges what code cannot, and never rewrites. Its issues go back to the writer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from crew.checking.notation import Notation
from crew.checking.sentences import cited
from crew.editorial.draft import Draft
from crew.editorial.voice import stock_phrases_in
from crew.research.posts import Posts
from crew.team.staff import Job, Staff
from crew.text.language import shorten
from memory.records import Excerpt
from memory.work import Assessment, Brief, Issue


class Verdict(BaseModel):
    issues: list[Issue] = Field(max_length=5)
    grade: Literal["A", "B", "C", "D"]


def assess(draft: Draft, brief: Brief, excerpts: Sequence[Excerpt], posts: Posts, staff: Staff, job: Job) -> Assessment:
    notation = Notation.beside(excerpts, draft.body)
    said = " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners)
    stock = stock_phrases_in(draft.body, staff.prompts("stock_phrases").text.splitlines(), said, posts)
    # Of what the draft does not use, the editor needs to know only that it is there.
    used = cited(draft.body)
    excerpts = [e if e.is_owners or e.number in used else replace(e, text=shorten(e.text, 160)) for e in excerpts]
    task = staff.prompts("editor", draft=draft, brief=brief, excerpts=excerpts, notation=notation, stock=stock)
    verdict = staff.ask_for(Verdict, job, task, 600)
    return Assessment(verdict.issues, verdict.grade)
