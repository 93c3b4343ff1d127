"""One round of checking, correcting and editing a first draft. The editor grades only a text that may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.editor import assess
from crew.editorial.feedback import Request
from crew.editorial.repair import joined, repairable, with_corrections
from crew.editorial.styling import in_house_style
from crew.editorial.vetting import Vetting
from crew.editorial.writers import writer_for
from crew.research.posts import Posts
from crew.team.staff import Job, Staff
from crew.text.language import plural, word_count
from memory import Memory
from memory.records import Candidate, Excerpt, Finding, Piece, Version, Work
from memory.work import Assessment, Brief

MAX_REVISIONS = 2


@dataclass(frozen=True)
class Polisher:
    memory: Memory
    staff: Staff
    vetting: Vetting
    posts: Posts

    def round(self, piece: Piece, excerpts: Sequence[Excerpt], job: Callable[[str, str], Job]) -> Version | Work:
        """The version for the owner, or the work so far for the next round to go on from."""
        work, brief = piece.draft, piece.brief
        draft = Draft(**vars(work.draft))
        draft = draft if piece.channel else in_house_style(draft, self.vetting.style(), piece.said)
        version = self.vetting.checked(piece, draft, excerpts, "written", job("Checking", "edit"))
        # The check may have looked something up.
        excerpts = self.memory.pieces.excerpts(piece)
        draft, version = replace(draft, body=version.body), replace(version, repairs=work.repairs)
        may_revise = work.revisions < MAX_REVISIONS
        has_an_editor = self.staff.profile(job("", "edit")).can_judge
        # Only a rewrite brings back what was lost from the owner's draft.
        is_to_be_rewritten = has_an_editor and any(problem.kind == "lost" for problem in version.problems)
        if may_revise and not is_to_be_rewritten and (problems := repairable(version.problems, draft)):
            writer = writer_for(self.staff, job(f"Correcting {plural(len(problems), 'sentence')}", "write"))
            mended, repairs = with_corrections(draft, writer.corrections(draft, problems, excerpts), problems)
            return replace(work, draft=mended, revisions=work.revisions + 1, repairs=joined(work.repairs, repairs))
        if work.assessment is None and has_an_editor:
            work = replace(
                work, assessment=assess(draft, brief, excerpts, self.posts, self.staff, job("Editing", "edit"))
            )
            # Stored before any revision, so that it is not paid for twice.
            self.memory.pieces.annotate(piece, draft=work)
        version = _with_assessment(version, work.assessment)
        of_the_whole = _faults_of_the_whole(version, brief)
        rank = len(version.problems), len(of_the_whole), work.assessment.grade if work.assessment else ""
        best = work.best if work.best and work.best.rank < rank else Candidate(rank, version)
        # Without an editor the model is a small one, which a rewrite only makes worse.
        if not (may_revise and work.assessment and of_the_whole):
            return best.version
        notes = Request("\n".join(f"- {fault.reason} {fault.sentence}".strip() for fault in of_the_whole))
        revised = writer_for(self.staff, job("Revising", "write")).revise(draft, notes, brief, excerpts)
        return Work(replace(revised, note=draft.note), work.revisions + 1, None, best, work.repairs)


def _faults_of_the_whole(version: Version, brief: Brief) -> list[Finding]:
    """Those that no correction of a sentence can mend."""
    text = plain(f"{version.title}\n{version.body}")
    # If the material ran out, asking for more would only bring padding.
    is_short = bool(brief.words and word_count(text) < brief.words)
    return [
        finding
        for finding in version.findings
        if not (finding.kind == "length" and is_short)
        and (not finding.sentence or (finding.severity == "problem" and finding.kind == "lost"))
    ]


def _with_assessment(version: Version, assessment: Assessment | None) -> Version:
    if assessment is None:
        return version
    major = [issue for issue in assessment.issues if issue.severity == "major"]
    minor = "".join(f" On {issue}." for issue in assessment.issues if issue.severity == "minor")
    return replace(
        version,
        findings=[
            *version.findings,
            *(Finding("doubt", "", f"the editor on {issue}", kind="style") for issue in major),
        ],
        report=[*version.report, f"Editor's grade: {assessment.grade}.{minor}"],
    )
