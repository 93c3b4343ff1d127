"""Has the writer correct the sentences that failed their checks, and only those."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.citing import cite
from crew.checking.sentences import plain, rewrite, sentences
from crew.editorial.draft import Draft
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import word_count
from memory.records import Excerpt, Finding

MAX_AT_ONCE = 12


class Correction(BaseModel):
    number: int
    corrected: str


class Corrections(BaseModel):
    sentences: list[Correction]


def corrections(problems: Sequence[Finding], excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> dict[str, str]:
    """Each faulty sentence with the one to take its place."""
    problems = problems[:MAX_AT_ONCE]
    room = tokens_for(sum(word_count(problem.sentence) for problem in problems))
    answer = staff.ask_for(Corrections, job, staff.prompts("repair", problems=problems, excerpts=excerpts), room)
    return {
        problems[entry.number - 1].sentence: " ".join(plain(entry.corrected).split())
        for entry in answer.sentences
        if 1 <= entry.number <= len(problems)
    }


def with_corrections(
    draft: Draft, corrected: dict[str, str], excerpts: Sequence[Excerpt], tidy: Callable[[str], str]
) -> Draft:
    changes = {sentence: corrected[sentence.text] for sentence in sentences(draft.body) if sentence.text in corrected}
    body = cite(tidy(rewrite(draft.body, changes)), excerpts)
    # A draft that fails from end to end is shown with its findings, not emptied.
    return replace(draft, title=corrected.get(draft.title) or draft.title, body=body or draft.body)
