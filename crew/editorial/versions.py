"""A draft becomes a version: checked, stored and shown to the owner."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import plain, sentences
from crew.editorial.brief import Brief
from crew.editorial.draft import Draft
from crew.editorial.own_draft import losses
from crew.editorial.presentation import present
from crew.language import coverage, plural, shorten, word_count
from crew.learning.house_style import HouseStyle
from crew.learning.knowledge import Knowledge
from crew.publishing.channels import Channels, Plan
from crew.publishing.pictures import Pictures
from crew.publishing.rendering import for_readers
from crew.roster import RosterFile
from crew.staff import Job, Staff
from memory import Memory
from memory.records import Excerpt, Finding, Piece, State, Version

DESCRIPTION_CHARACTERS = 200


@dataclass(frozen=True)
class Versions:
    memory: Memory
    roster: RosterFile
    knowledge: Knowledge
    checker: Checker
    staff: Staff
    pictures: Pictures
    channels: Channels
    # Each is told of a piece whose first version has just been stored, in the same transaction.
    on_first_version: list[Callable[[Piece], None]] = field(default_factory=list)

    def style(self) -> HouseStyle:
        return self.knowledge.style(self.roster.current())

    def checked(
        self, piece: Piece, draft: Draft, excerpts: Sequence[Excerpt], origin: str, job: Job | None = None
    ) -> Version:
        """Without a `job` it is the owner's own edit, and no model is asked about their sentences."""
        brief, style = Brief(**piece.brief), self.style()
        review = partial(
            self.checker.review,
            excerpts=excerpts,
            banned=[*brief.unmentionable, *style.banned],
            language=piece.language,
            judge_new=job is not None,
        )
        hosted = job and not self.staff.model(job).small
        # The closing block is the owner's own text, links and all.
        body = draft.body.removesuffix(style.closing_text)
        result = review(
            draft.title,
            body,
            second_opinion=(self.staff, replace(job, tier="fast", language="")) if job and hosted else None,
        )
        cuts = job is None or bool(
            piece.version and re.search(r"(?i)\b(drop|remove|cut|delete|lose|take out)\b", origin)
        )
        findings = [*losses(piece.own_draft, draft.body, meant=cuts), *result.findings]
        # Later versions are as long as the owner's feedback makes them.
        asked, words = None if piece.version else brief.words, word_count(plain(draft.body))
        if asked and not 0.6 * asked <= words <= 1.4 * asked:
            findings.append(Finding("doubt", "", f"you asked for about {asked} words, and it has {words}"))
        # What fails its checks here is simply not offered.
        titles = [title for title in draft.other_titles if title != draft.title and not review(title, "").findings]
        fits = (
            draft.summary
            and coverage(draft.summary, draft.body) >= 0.5
            and not review("", cite(draft.summary, excerpts)).findings
        )
        report = [f"{result.traced} of {plural(result.facts, 'factual sentence')} traced to a source."]
        if result.own:
            report.append(
                f"The writer added {plural(result.own, 'sentence')} of opinion or advice, which nothing backs."
            )
        if result.gap:
            report.append(result.gap)
        description = _leading_sentences(draft.summary) if fits else draft.opening
        return Version(draft.title, draft.body, description, "", findings, shorten(origin, 200), report, titles[:2])

    def offer(
        self,
        piece: Piece,
        version: Version,
        since: Version | None = None,
        added: Sequence[Excerpt] = (),
        feedback_done: int = 0,
        plans: dict[str, Plan] | None = None,
    ) -> None:
        """Stores a version and shows it. Feedback that came in meanwhile is taken up next."""
        pieces = self.memory.pieces
        cause = None if piece.version else self.memory.conversation.message(piece.cause)
        draws = "design" in self.roster.current().holder("design").duties
        title = for_readers(version.title, [*pieces.excerpts(piece), *added])
        version = self.pictures.illustrated(version, since, title, cause.photo if cause else "", draws=draws)
        with self.memory.store.transaction():
            feedback = pieces[piece.id].feedback[feedback_done:]
            number = pieces.add_version(piece, version).number
            state = State.REVISING if feedback else State.WAITING
            piece = pieces.move(piece, state, version=number, title=version.title, feedback=feedback, draft={})
            pieces.save_excerpts(piece, added)
            excerpts, closing = pieces.excerpts(piece), self.style().closing_text
            if closing and all(excerpt.text != closing for excerpt in excerpts):
                pieces.save_excerpts(piece, [Excerpt("confirmed", closing, number=pieces.next_excerpt_number(piece))])
            self.channels.offer(piece, plans)
            self.memory.conversation.post(piece.chat, replace(present(self.memory, piece, since), cause=piece.cause))
            for listener in self.on_first_version if number == 1 else ():
                listener(piece)


def _leading_sentences(summary: str) -> str:
    """As many as a search result shows, and at least one."""
    ends = [sentence.end for sentence in sentences(summary)] or [len(summary)]
    end = max(end for end in ends if end <= max(DESCRIPTION_CHARACTERS, ends[0]))
    return shorten(summary[:end], 300)
