"""A checked version is stored and shown to the owner."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from crew.checking.following import left_behind
from crew.checking.sentences import cited, plain, sentences
from crew.editorial.amendments import beside_the_point
from crew.editorial.draft import Draft
from crew.editorial.presentation import present
from crew.editorial.reviewing import with_standing_advice
from crew.learning.knowledge import Knowledge
from crew.publishing.approval import Approvals, asks_to_publish
from crew.publishing.channels import Channels, Plan
from crew.publishing.pictures import Pictures, with_photos
from crew.publishing.rendering import for_readers
from crew.team.roster import RosterFile
from memory import Memory
from memory.messages import Reply, button
from memory.records import Excerpt, Piece, State, Version, Work
from memory.work import Wish

MOST_QUESTIONS = 6


@dataclass(frozen=True)
class Versions:
    memory: Memory
    roster: RosterFile
    knowledge: Knowledge
    pictures: Pictures
    channels: Channels
    approvals: Approvals
    # Told of a piece whose first version has just been stored, in the same transaction.
    on_first_version: Callable[[Piece], None]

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
        held = self.memory.releases.on_the_blog(piece.id)
        draws = "design" in self.roster.current().holder("design").duties and not (
            piece.channel or (held and held.post.get("is_old"))
        )
        if since:
            acted_on = [feedback.text for feedback in piece.feedback[:feedback_done] if feedback.reviewer]
            version = with_standing_advice(_with_what_stays(version, since), since, acted_on)
        version = replace(version, parent=since.number if since else 0)
        title = for_readers(version.title, [*pieces.excerpts(piece), *added])
        closing = self.knowledge.style(self.roster.current()).closing_text
        photo, *others = cause.photos if cause and cause.photos else [""]
        version = self.pictures.illustrated(version, since, title, photo, draws=draws)
        # A text that places its own pictures came with those very files.
        if others and not piece.channel and "](image:" not in version.body:
            version = replace(version, body=with_photos(version.body, others, title, closing))
        with self.memory.store.transaction():
            feedback = pieces[piece.id].feedback[feedback_done:]
            number = pieces.add_version(piece, version).number
            state = State.REVISING if feedback else State.WAITING
            piece = pieces.move(piece, state, version=number, title=version.title, feedback=feedback, draft=Work())
            pieces.save_excerpts(piece, added)
            excerpts = pieces.excerpts(piece)
            if closing and all(excerpt.text != closing for excerpt in excerpts):
                pieces.save_excerpts(piece, [Excerpt("confirmed", closing, number=pieces.next_excerpt_number(piece))])
            if version.origin == "submitted":
                piece = self._with_cautions(piece)
            elif piece.remarks:
                used = [excerpt for excerpt in excerpts if excerpt.number in cited(version.body)]
                needless = beside_the_point(used, self.memory.store)
                pieces.annotate(piece, remarks=[remark for remark in piece.remarks if remark not in needless])
                piece = pieces[piece.id]
            self.channels.offer(piece, plans)
            self._tell_of_stale_figures(piece, since, version, added)
            self.memory.conversation.post(piece.chat, replace(present(self.memory, piece, since), cause=piece.cause))
            self._ask_again(piece, lambda question: question.piece != piece.id)
            # Two posts that one message changed are asked about together.
            wish = piece.wish or (
                Wish() if held and held.is_public and self.approvals.asked_after(piece.cause) else None
            )
            if wish and state == State.WAITING:
                question = self.approvals.question(piece, wish)
                self.approvals.ask(piece.chat, replace(question, agent=piece.writer, cause=piece.cause))
                pieces.annotate(piece, wish=None)
            if any(offer.hides_the_post for offer in self.memory.releases.in_state("offered", piece=piece.id)):
                # Last, since it must be taken down before it can go out again.
                self._ask_again(piece, lambda question: question.piece == piece.id)
            if number == 1:
                self.on_first_version(piece)

    def _ask_again(self, piece: Piece, is_meant: Callable[[Reply], bool]) -> None:
        """A yes answers the last thing said, so a question of the same message goes below the draft."""
        conversation = self.memory.conversation
        for question in conversation.open_questions(math.inf, MOST_QUESTIONS)[::-1] if piece.cause else ():
            if question.cause == piece.cause and is_meant(question) and not asks_to_publish(question):
                conversation.settle(question)
                conversation.post(piece.chat, question)

    def _tell_of_stale_figures(
        self, piece: Piece, since: Version | None, version: Version, added: Sequence[Excerpt]
    ) -> None:
        """Another piece may rest on the post that is being corrected, and be about to go out."""
        held, pieces = self.memory.releases.on_the_blog(piece.id), self.memory.pieces
        if not (since and held):
            return
        for other in pieces.in_state(State.WAITING, State.RELEASING):
            from_it = {e.number for e in pieces.excerpts(other) if e.kind == "post" and e.title == since.title}
            citing = (
                (s for s in sentences(pieces.version(other).body) if from_it.intersection(s.cites)) if from_it else ()
            )
            if stale := next((s.text for s in citing if left_behind(s.text, since.body, version.body)), ""):
                # So that the same correction has a source there.
                pieces.add_new_excerpts(other, [excerpt for excerpt in added if excerpt.is_owners])
                hold = [button("Hold it", "unschedule", piece=other.id)] if other.state == State.RELEASING else []
                told = f"{other.label} draws on this post as it was, and still says: “{stale}”"
                self.memory.conversation.post(piece.chat, Reply(told, "notice", buttons=hold, cause=piece.cause))

    def _with_cautions(self, piece: Piece) -> Piece:
        """The owner is told, with their text, of whatever the blog would change in it."""
        offers = self.approvals.offers
        post = offers.article(piece)
        # What was said when an old post was opened still holds.
        remarks = [*(piece.remarks if post.is_old else ()), *offers.blog.cautions(post)]
        if piece.slug not in ("", post.slug):
            remarks.append(f"Its slug will be `{post.slug}`.")
        self.memory.pieces.annotate(piece, remarks=list(dict.fromkeys(remarks)))
        return self.memory.pieces[piece.id]


def _with_what_stays(version: Version, earlier: Version) -> Version:
    """No change to its text takes a post's front matter away, or gives it a description where it had none."""
    if version.origin != "submitted":
        # A correction can be put back for as long as it stands.
        text = f"{version.title}\n{plain(version.body)}"
        standing = [
            r
            for r in earlier.repairs
            if r.new in text and (r.finding.sentence not in text or r.finding.sentence in r.new)
        ]
        version = replace(version, front_matter=version.front_matter or earlier.front_matter, repairs=standing)
    return version if earlier.description or Draft.of(version).summary else replace(version, description="")
