"""A draft becomes a version: checked, stored and shown to the owner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.checks import check
from crew.checking.sentences import plain
from crew.editorial.brief import Brief
from crew.editorial.presentation import present
from crew.editorial.tidying import Draft
from crew.language import shorten, word_count
from crew.learning.house_style import HouseStyle
from crew.learning.knowledge import Knowledge
from crew.roster import RosterFile
from memory import Memory
from memory.records import Excerpt, Finding, Piece, State, Version


@dataclass(frozen=True)
class Versions:
    memory: Memory
    roster: RosterFile
    knowledge: Knowledge

    def style(self) -> HouseStyle:
        return self.knowledge.style(self.roster.current())

    def checked(self, piece: Piece, draft: Draft, excerpts: Sequence[Excerpt], origin: str) -> Version:
        brief, style = Brief(**piece.brief), self.style()
        # The closing block is the owner's own text, links and all.
        body = draft.body.removesuffix(style.closing_text)
        findings = check(draft.title, body, excerpts, [*brief.unmentionable, *style.banned])
        # Later versions are as long as the owner's feedback makes them.
        asked, words = None if piece.version else brief.words, word_count(plain(draft.body))
        if asked and not 0.6 * asked <= words <= 1.4 * asked:
            findings.append(Finding("doubt", "", f"you asked for about {asked} words, and it has {words}"))
        return Version(draft.title, draft.body, draft.description, findings=findings, origin=shorten(origin, 200))

    def offer(
        self,
        piece: Piece,
        version: Version,
        since: Version | None = None,
        added: Sequence[Excerpt] = (),
        feedback_done: int = 0,
    ) -> None:
        """Stores a version and shows it. Feedback that came in meanwhile is taken up next."""
        pieces = self.memory.pieces
        with self.memory.store.transaction():
            feedback = pieces[piece.id].feedback[feedback_done:]
            number = pieces.add_version(piece, version).number
            state = State.REVISING if feedback else State.WAITING
            piece = pieces.move(piece, state, version=number, title=version.title, feedback=feedback, draft={})
            pieces.save_excerpts(piece, added)
            excerpts, closing = pieces.excerpts(piece), self.style().closing_text
            if closing and all(excerpt.text != closing for excerpt in excerpts):
                pieces.save_excerpts(piece, [Excerpt("confirmed", closing, number=len(excerpts) + 1)])
            self.memory.conversation.post(piece.chat, replace(present(self.memory, piece, since), cause=piece.cause))
