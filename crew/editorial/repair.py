"""Has the writer correct the sentences that failed their checks, and only those. Each change can be put back."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.following import origins
from crew.checking.sentences import Sentence, plain, rewrite, sentences
from crew.editorial.draft import Draft
from crew.editorial.edits import with_headlines_following
from crew.editorial.tidying import without_empty_sections
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import coverage, word_count
from integrations.errors import InputError
from memory.records import Excerpt, Finding, Repair

MAX_AT_ONCE = 12
# A correction with this share of its words in one other sentence only repeats that.
REPEAT = 0.85
LEFT_EMPTY = "its section was left empty"
FOLLOWS = "it follows a correction in the text"


class Correction(BaseModel):
    number: int
    corrected: str


class Corrections(BaseModel):
    sentences: list[Correction]


def repairable(problems: Sequence[Finding], draft: Draft) -> list[Finding]:
    """What the owner asked for is theirs to change."""
    texts = {draft.title, *(sentence.text for sentence in sentences(draft.body))}
    found = [problem for problem in problems if problem.sentence in texts and problem.kind != "lost"]
    return [problem for problem in found if not problem.is_asked_for][:MAX_AT_ONCE]


def corrections(
    draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt], staff: Staff, job: Job
) -> dict[str, str]:
    """Each faulty sentence with the one to take its place."""
    room = tokens_for(sum(word_count(problem.sentence) for problem in problems))
    task = staff.prompts("repair", title=draft.title, article=plain(draft.body), problems=problems, excerpts=excerpts)
    return {
        problems[entry.number - 1].sentence: " ".join(plain(entry.corrected).split())
        for entry in staff.ask_for(Corrections, job, task, room).sentences
        if 1 <= entry.number <= len(problems)
    }


def with_corrections(
    draft: Draft, corrected: dict[str, str], problems: Sequence[Finding]
) -> tuple[Draft, list[Repair]]:
    """Also returns every change that this makes."""
    before, findings = sentences(draft.body), {problem.sentence: problem for problem in problems}
    others = [sentence.text for sentence in before if sentence.text not in corrected and not sentence.is_heading]
    changes = {
        sentence: "" if any(coverage(new, other) >= REPEAT for other in others) and not sentence.is_heading else new
        for sentence in before
        if (new := corrected.get(sentence.text, sentence.text)) != sentence.text
    }
    body = without_empty_sections(rewrite(draft.body, changes)) if changes else draft.body
    if not any(not sentence.is_heading for sentence in sentences(body)):
        # A draft that fails from end to end is shown with its findings, not emptied.
        return draft, []
    repairs, kept = [], {sentence.text for sentence in sentences(body)}
    for previous, sentence, following in zip([None, *before], before, [*before[1:], None], strict=False):
        if sentence in changes or sentence.text not in kept:
            finding = findings.get(sentence.text) or Finding("doubt", sentence.text, LEFT_EMPTY, kind="style")
            repair = _repair(finding, changes.get(sentence, ""), previous, sentence, draft.body)
            repairs.append(replace(repair, before=following.text if following else ""))
    mended = with_headlines_following(replace(draft, body=body), draft.body)
    mended = replace(mended, title=corrected.get(draft.title) or mended.title)
    if mended.title != draft.title:
        finding = findings.get(draft.title) or Finding("doubt", draft.title, FOLLOWS, kind="style")
        repairs.insert(0, Repair(finding, mended.title))
    return mended, repairs


def joined(earlier: Sequence[Repair], later: Sequence[Repair]) -> list[Repair]:
    """A sentence that was corrected twice is listed once."""
    again = {repair.finding.sentence: repair for repair in later}
    chained = [replace(r, new=again.pop(r.new).new) if r.new in again else r for r in earlier]
    return [repair for repair in (*chained, *again.values()) if repair.new != repair.finding.sentence]


def put_back(draft: Draft, repair: Repair, repairs: Sequence[Repair]) -> Draft:
    old, body = repair.finding.sentence, draft.body
    if repair.new == draft.title:
        return replace(draft, title=old)
    if repair.new:
        if not (parts := [sentence for sentence in sentences(body) if sentence.text in repair.new]):
            raise InputError("That sentence has changed since, so edit it yourself or go back to an earlier version.")
        return replace(draft, body=body[: parts[0].start] + old + body[parts[-1].end :])
    now = sentences(body)
    if anchor := _anchor(repair, repairs, now):
        return replace(draft, body=body[: anchor.end] + repair.gap + old + body[anchor.end :])
    following = origins(now, [Sentence(0, 0, repair.before)]).get(repair.before) if repair.before else None
    start = body.rfind("\n", 0, following.start) + 1 if following else len(body) if repair.after else 0
    return replace(
        draft, body="\n\n".join(filter(None, [body[:start].rstrip(), f"{repair.gap.lstrip()}{old}", body[start:]]))
    )


def _repair(finding: Finding, new: str, previous: Sentence | None, sentence: Sentence, body: str) -> Repair:
    gap = body[previous.end if previous else 0 : sentence.start]
    # A block of code between the two is still in the draft.
    return Repair(finding, new, previous.text if previous else "", "".join(gap.rpartition("\n\n")[1:]))


def _anchor(repair: Repair, repairs: Sequence[Repair], now: Sequence[Sentence]) -> Sentence | None:
    """The nearest sentence before it that is still there, if perhaps in other words."""
    after = repair.after
    replaced = {other.finding.sentence: other for other in repairs}
    while after in replaced and all(sentence.text != after for sentence in now):
        other = replaced.pop(after)
        after = other.new or other.after
    if not after:
        return None
    return origins(now, [Sentence(0, 0, after)]).get(after)
