"""One round of checking, editing and revising a first draft. A clean one stops at once, and any other after two."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from crew.checking.sentences import plain
from crew.editorial.brief import Brief
from crew.editorial.draft import Draft
from crew.editorial.editor import Assessment, assess
from crew.editorial.feedback import rewrite_article
from crew.editorial.repair import repair
from crew.editorial.styling import in_house_style
from crew.editorial.versions import Versions
from crew.language import plural, word_count
from crew.staff import Job, Staff
from memory.records import Excerpt, Finding, Piece, Version

MAX_REVISIONS = 2


@dataclass(frozen=True)
class Polisher:
    staff: Staff
    versions: Versions

    def round(
        self, piece: Piece, excerpts: Sequence[Excerpt], job: Callable[[str, str], Job]
    ) -> Version | dict[str, Any]:
        """The version for the owner, or the work so far for the next round to go on from."""
        work, brief = dict(piece.draft), Brief(**piece.brief)
        draft = in_house_style(Draft(**work["draft"]), self.versions.style(), piece.said)
        version = self.versions.checked(piece, draft, excerpts, "written", job("Checking", "edit"))
        # A small model's judgement of prose is not worth the owner's attention.
        if "assessment" not in work and not self.staff.model(editor := job("Editing", "edit")).small:
            # Stored before any revision, so that it is not paid for twice.
            return work | {"assessment": assess(draft, brief, excerpts, self.staff, editor).model_dump()}
        assessment = Assessment(**work["assessment"]) if "assessment" in work else None
        version = _with_assessment(version, assessment)
        # What is wrong with the whole, such as its length, takes a rewrite, which a small model only makes worse.
        in_body = plain(f"{draft.title}\n{draft.body}")
        whole = [
            f for f in version.findings if not f.sentence or (f.severity == "problem" and f.sentence not in in_body)
        ]
        if brief.words and word_count(in_body) < brief.words:
            # The material ran out, and asking for more would only bring padding.
            whole = [finding for finding in whole if not finding.reason.startswith("you asked for about")]
        rewrites = bool(assessment and whole)
        rank = [len(version.problems), len(whole), assessment.grade if assessment else ""]
        if "best" not in work or rank <= work["best"]["rank"]:
            work["best"] = {"rank": rank, "version": asdict(version)}
        if work["revisions"] == MAX_REVISIONS or not (version.problems or rewrites):
            best = dict(work["best"]["version"])
            return Version(findings=[Finding(**finding) for finding in best.pop("findings")], **best)
        if rewrites:
            notes = "\n".join(f"- {f.reason} {f.sentence}".strip() for f in dict.fromkeys([*version.problems, *whole]))
            draft = rewrite_article(draft, notes, brief.instructions, excerpts, self.staff, job("Revising", "write"))
            del work["assessment"]
        else:
            writer = job(f"Correcting {plural(len(version.problems), 'sentence')}", "write")
            draft = repair(draft, version.problems, excerpts, self.staff, writer)
        return work | {"draft": asdict(draft), "revisions": work["revisions"] + 1}


def _with_assessment(version: Version, assessment: Assessment | None) -> Version:
    if assessment is None:
        return version
    doubts = [Finding("doubt", "", f"the editor on {issue}") for issue in assessment.major]
    minor = "".join(f" On {issue}." for issue in assessment.issues if issue.severity == "minor")
    return replace(
        version,
        findings=[*version.findings, *doubts],
        report=[*version.report, f"Editor's grade: {assessment.grade}.{minor}"],
    )
