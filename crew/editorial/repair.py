"""Has the writer correct the sentences that failed their checks, and only those."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.citing import cite, nearest
from crew.checking.sentences import plain, rewrite, sentences
from crew.editorial.draft import Draft
from crew.editorial.drafting import tokens_for
from crew.editorial.tidying import is_meta, without_empty_sections, without_repeats
from crew.language import coverage, word_count
from crew.staff import Job, Staff
from memory.records import Excerpt, Finding

MAX_AT_ONCE = 12


class Correction(BaseModel):
    number: int
    corrected: str


class Corrections(BaseModel):
    sentences: list[Correction]


def repair(draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> Draft:
    problems = problems[:MAX_AT_ONCE]
    small = staff.model(job).small
    closest = {e.number for problem in problems for e in nearest(problem.sentence, excerpts)[:1]}
    shown = [excerpt for excerpt in excerpts if excerpt.number in closest or not small]
    task = staff.prompts("repair", problems=problems, excerpts=shown)
    room = tokens_for(sum(word_count(problem.sentence) for problem in problems))
    answer = staff.ask_for(Corrections, job, task, room)
    corrected = {
        problems[entry.number - 1].sentence: " ".join(plain(entry.corrected).split())
        for entry in answer.sentences
        if 1 <= entry.number <= len(problems)
    }
    if small:
        corrected = {old: _believable(old, new, draft, excerpts) for old, new in corrected.items()}
    changes = {sentence: corrected[sentence.text] for sentence in sentences(draft.body) if sentence.text in corrected}
    body = rewrite(draft.body, changes)
    body = without_repeats(body, "", draft.body) if small else without_empty_sections(body)
    # A draft that fails from end to end is shown with its findings, not emptied.
    return replace(draft, title=corrected.get(draft.title) or draft.title, body=cite(body, excerpts) or draft.body)


def _believable(old: str, new: str, draft: Draft, excerpts: Sequence[Excerpt]) -> str:
    """Asked to correct a sentence, a small model may write another. The owner's own is better, or none."""
    if new != old and coverage(new, old) >= 0.5 and word_count(new) <= word_count(old) + 3 and not is_meta(new, old):
        return new
    rest = plain(draft.body).replace(old, "")
    told = [s.text for excerpt in excerpts if excerpt.is_owners and not excerpt.title for s in sentences(excerpt.text)]
    untold = [text for text in told if coverage(text, rest) < 0.5 and coverage(text, old) >= 0.25]
    return max(untold, key=lambda text: coverage(text, old), default="")
