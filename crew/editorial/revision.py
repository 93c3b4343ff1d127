"""All the feedback that waits on a piece gets one pass: what the owner asked for is not then argued with."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from crew.checking.citing import cite
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request, read_feedback
from crew.editorial.hand_edits import carry_citations, replace_text, still_the_owners
from crew.editorial.parts import without_parts
from crew.editorial.shortening import prose_words
from crew.editorial.styling import in_house_style
from crew.editorial.versions import Versions
from crew.editorial.writers import writer_for
from crew.team.staff import Job, Staff
from crew.text.language import quote_from
from memory import Memory
from memory.records import CORRECTION, Excerpt, Piece, Version
from memory.work import Feedback


@dataclass(frozen=True)
class Reviser:
    memory: Memory
    staff: Staff
    versions: Versions

    def revised(self, piece: Piece, base: Version, job: Callable[[str, str], Job]) -> tuple[Version, list[Excerpt]]:
        """The next version, and the sources that the feedback adds."""
        excerpts, readings = self.memory.pieces.excerpts(piece), self.versions.knowledge.readings
        added: list[Excerpt] = []

        def next_number() -> int:
            return self.memory.pieces.next_excerpt_number(piece) + len(added)

        def add_source(text: str, feedback: Feedback) -> None:
            number = next_number()
            theirs = Excerpt("forward", text, "An assistant's feedback", number=number)
            added.append(theirs if feedback.by_assistant else Excerpt("owner", text, CORRECTION, number=number))

        draft = Draft.of(base)
        replacements = [feedback for feedback in piece.feedback if feedback.kind in ("replace", "append")]
        for feedback in replacements:
            edited, new_words = carry_citations(draft, _edited(draft, feedback), next_number())
            draft = replace(draft, title=edited.title, body=edited.body)
            if new_words:
                add_source(new_words, feedback)
        drops = [feedback for feedback in piece.feedback if feedback.kind in ("section", "paragraph")]
        draft, cuts = replace(draft, body=without_parts(draft.body, drops)), bool(drops or replacements)
        for_the_writer = [feedback for feedback in piece.feedback if feedback.is_for_the_writer]
        for feedback in for_the_writer:
            writer = writer_for(self.staff, job("Revising", "write"))
            if feedback.kind == "rule":
                held = readings.style([feedback.text]) if readings.code_holds(feedback.text) else None
                draft = writer.follow_rule(draft, feedback.text, piece.brief, excerpts + added, held)
                continue
            request = read_feedback(feedback.text, draft.body, self.staff, job("Revising", "research"))
            for fact in (fact for fact in request.facts if quote_from(feedback.said or feedback.text, fact)):
                add_source(fact, feedback)
            draft = writer.revise(draft, _counting_drops(request, base, drops), piece.brief, excerpts + added)
            cuts |= request.cuts
        for feedback in (feedback for feedback in piece.feedback if feedback.kind in ("title", "own title")):
            draft = replace(draft, title=feedback.text)
            if feedback.kind == "own title":
                add_source(feedback.text, feedback)
        if base.origin == "submitted":
            if not for_the_writer and all(feedback.kind != "title" for feedback in piece.feedback):
                return still_the_owners(base, draft), added
            # It has never been checked, and so has no citations yet.
            draft = replace(draft, body=cite(draft.body, excerpts + added))
        draft = in_house_style(draft, self.versions.style())
        version = self.versions.checked(piece, draft, excerpts + added, "feedback", job("Checking", "edit"), cuts=cuts)
        return version, added


def _edited(draft: Draft, feedback: Feedback) -> Draft:
    if feedback.kind == "append":
        return Draft(draft.title, f"{plain(draft.body)}\n\n{feedback.text}")
    return replace_text(draft, feedback.old, feedback.text)


def _counting_drops(request: Request, base: Version, drops: list[Feedback]) -> Request:
    """What was dropped counts towards "shorter"."""
    if not drops or request.part:
        return request
    length, left = request.length(prose_words(base.body)), prose_words(without_parts(base.body, drops))
    return replace(request, words=min(length, left)) if length and length < prose_words(base.body) else request
