"""One round of checking, editing and revising a first draft. A clean one stops at once, and any other after two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.editor import assess
from crew.editorial.feedback import Request
from crew.editorial.styling import in_house_style
from crew.editorial.versions import Versions
from crew.editorial.writers import writer_for
from crew.team.staff import Job, Staff
from crew.text.language import plural, word_count
from memory.records import Candidate, Excerpt, Finding, Piece, Version, Work
from memory.work import Assessment, Brief

MAX_REVISIONS = 2


@dataclass(frozen=True)
class Polisher:
    staff: Staff
    versions: Versions

    def round(self, piece: Piece, excerpts: Sequence[Excerpt], job: Callable[[str, str], Job]) -> Version | Work:
        """The version for the owner, or the work so far for the next round to go on from."""
        work, brief = piece.draft, piece.brief
        draft = in_house_style(Draft(**vars(work.draft)), self.versions.style(), piece.said)
        version = self.versions.checked(piece, draft, excerpts, "written", job("Checking", "edit"))
        if work.assessment is None and self.staff.profile(editor := job("Editing", "edit")).can_judge:
            # Stored before any revision, so that it is not paid for twice.
            return replace(work, assessment=assess(draft, brief, excerpts, self.staff, editor))
        version = _with_assessment(version, work.assessment)
        of_the_whole = _faults_of_the_whole(version, brief)
        # Without an editor the model is a small one, which a rewrite only makes worse.
        rewrites = bool(work.assessment and of_the_whole)
        rank = len(version.problems), len(of_the_whole), work.assessment.grade if work.assessment else ""
        best = work.best if work.best and work.best.rank < rank else Candidate(rank, version)
        if work.revisions == MAX_REVISIONS or not (version.problems or rewrites):
            return best.version
        if rewrites:
            faults = dict.fromkeys([*version.problems, *of_the_whole])
            notes = Request("\n".join(f"- {fault.reason} {fault.sentence}".strip() for fault in faults))
            draft = writer_for(self.staff, job("Revising", "write")).revise(draft, notes, brief, excerpts)
        else:
            writer = writer_for(self.staff, job(f"Correcting {plural(len(version.problems), 'sentence')}", "write"))
            draft = writer.repair(draft, version.problems, excerpts)
        return Work(draft, work.revisions + 1, None if rewrites else work.assessment, best)


def _faults_of_the_whole(version: Version, brief: Brief) -> list[Finding]:
    """Those that no correction of a sentence can mend."""
    text = plain(f"{version.title}\n{version.body}")
    # If the material ran out, asking for more would only bring padding.
    is_short = bool(brief.words and word_count(text) < brief.words)
    return [
        finding
        for finding in version.findings
        if not (finding.kind == "length" and is_short)
        and (not finding.sentence or (finding.severity == "problem" and finding.sentence not in text))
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
