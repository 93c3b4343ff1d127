"""Which piece or old post a message is about, worked out for a small model."""

import re
from dataclasses import dataclass
from heapq import nlargest

from crew.actions.action import Action
from crew.actions.revising import Revise
from crew.actions.situation import Situation
from crew.chat.asking import clipped, one_of
from crew.chat.context import Context
from crew.chat.scheduled import scheduled_pieces
from crew.chat.shortlist import BEFORE_ITS_KIND, Shortlister, plainly_names
from crew.checking.amounts import in_digits
from crew.editorial.spoken_edits import spoken_edits
from crew.research.posts import Posts
from crew.team.staff import Job, Staff
from crew.text.language import ORDINALS, content_roots, root, shorten, words
from memory.index import Entry
from memory.records import OPEN, Piece, State, Version
from memory.work import Feedback

MOST_OLD_POSTS = 3
BY_PLACE = (*ORDINALS, "last", "next", "other", "new", "old")
# Three words in a row of so many letters are a quotation.
SHORTEST_QUOTATION = 16
BY_NUMBER = re.compile(r"(?i)(?:#|\b(?:draft|post|piece) number )(\w+)")


@dataclass(frozen=True)
class WhichPiece:
    staff: Staff
    context: Context
    shortlister: Shortlister
    posts: Posts

    def number(self, action: type[Action], text: str, situation: Situation, job: Job) -> int | None:
        """With nothing to go by, it is left to the action, which asks the owner."""
        if numbered := self._numbered(text, situation):
            return numbered.id
        fitting = action.candidates(situation)
        focus = situation.focus
        on_the_table = words(self.version_of(focus).body) if focus else []
        named = self.shortlister.named(text, fitting, on_the_table) if len(fitting) > 1 else fitting
        holders = self.with_words_to_replace(text, fitting) if action is Revise else []
        if len(holders) == 1 and not situation.message.reply_to:
            return holders[0].id
        called_so = self._called(text, situation)
        if called_so and (called_so in fitting or called_so.state == State.RELEASING):
            return called_so.id
        quoted = [
            piece for piece in situation.pieces if piece.state in OPEN and _quotes(text, self.version_of(piece).body)
        ]
        is_also_in_focus = focus and _quotes(text, self.version_of(focus).body)
        if action is Revise and len(quoted) == 1 and not (situation.message.reply_to or is_also_in_focus):
            return quoted[0].id
        # A reply is about its own draft unless it plainly names another, and so is feedback on one just scheduled.
        is_about_the_focus = situation.message.reply_to or (
            action is Revise and focus and focus.state == State.RELEASING
        )
        others = (other for other in named if other != focus)
        if focus and is_about_the_focus and not any(plainly_names(text, f"{o.id} {o.title}") for o in others):
            return focus.id
        # If a scheduled piece is plainly meant, the action says why it cannot, and no other draft is changed.
        scheduled = [piece for piece in situation.pieces if piece.state == State.RELEASING and piece not in fitting]
        named = [piece for piece in scheduled if len(content_roots(text) & content_roots(piece.title)) > 1] or named
        in_focus = [piece for piece in fitting if piece == situation.focus]
        by_subject = [] if named else self._by_subject(text, fitting, in_focus)
        if in_focus and situation.last and situation.last.kind == "draft":
            by_subject = [piece for piece in by_subject if plainly_names(text, self._subject(piece))]
        if by_subject:
            # Such a word may be there by chance, so the model has a say, unless a wrong guess would cost more.
            named = [*by_subject, *(in_focus if getattr(action, "may_guess", True) else ())]
            by_title = {f"{piece.title}: {shorten(self._subject(piece), 80)}": piece.id for piece in named}
        elif in_focus and all(self._speaks_of(in_focus[0], text, other.title) for other in named):
            return in_focus[0].id
        else:
            by_title = {shorten(piece.title, 60): piece.id for piece in named}
        if len(by_title) < 2:
            return named[0].id if len(named) == 1 else None
        return by_title[self._title_meant(text, list(by_title), job)]

    def scheduled(self, text: str, situation: Situation) -> list[Piece]:
        """The scheduled pieces that the text may be about: by a word of the title, or as the one last spoken of."""
        pieces = [piece for piece, _ in scheduled_pieces(situation)]
        if called_so := self._numbered(text, situation) or self._called(text, situation):
            return [piece for piece in pieces if piece == called_so]
        focus = situation.focus
        on_the_table = content_roots(self.version_of(focus).body) if focus and focus.state in OPEN else frozenset()
        named = [piece for piece in pieces if content_roots(text) & content_roots(piece.title) - on_the_table]
        names_another = any(content_roots(text) & content_roots(other.title) for other in situation.pieces)
        return named or [piece for piece in pieces if piece == focus and not names_another]

    def scheduled_to_change(self, text: str, situation: Situation, job: Job) -> Piece | None:
        """The scheduled piece that this feedback is about."""
        meant, names = self.scheduled(text, situation), _names_in(text)
        # "The tool post" may be misheard, but it is not one that has no such word.
        meant = [p for p in meant if not names or names & content_roots(self._all_of(p))]
        if len(meant) == 1 and Revise.candidates(situation):
            meant = [piece for piece in meant if piece.id == self.number(Revise, text, situation, job)]
        return meant[0] if len(meant) == 1 else None

    def kept_idea(self, text: str, situation: Situation) -> Piece | None:
        """One that the text names by more of its title's words than it has of any other piece's title."""
        shared = {piece.id: len(content_roots(text) & content_roots(piece.title)) for piece in situation.pieces}
        best = [piece for piece in situation.pieces if shared[piece.id] == max(shared.values()) > 1]
        is_an_idea = len(best) == 1 and best[0].state == State.PARKED and not best[0].version
        return best[0] if is_an_idea and not situation.message.reply_to else None

    def only_published(self, text: str, situation: Situation) -> bool:
        """Whether each piece that the text plainly names is published as it stands, with nothing left to approve."""
        named = [piece for piece in situation.pieces if plainly_names(text, piece.title)]
        named += filter(None, [self._called(text, situation)])
        offered = self.context.memory.releases.channels_offered
        return bool(named) and all(piece.state == State.PUBLISHED and not offered(piece.id) for piece in named)

    def _numbered(self, text: str, situation: Situation) -> Piece | None:
        numbers = {in_digits(number.lower()) for number in BY_NUMBER.findall(text)}
        found = [piece for piece in situation.pieces if str(piece.id) in numbers]
        return found[0] if len(found) == 1 else None

    def _all_of(self, piece: Piece) -> str:
        return f"{piece.title} {self._subject(piece)} {self.version_of(piece).body}"

    def _called(self, text: str, situation: Situation) -> Piece | None:
        """The one unpublished piece that "the heron story" can mean."""
        names = _names_in(text)
        live = [piece for piece in situation.pieces if names and piece.state in (*OPEN, State.RELEASING)]
        found = [piece for piece in live if names & content_roots(f"{piece.title} {self._subject(piece)}")]
        return found[0] if len(found) == 1 else None

    def with_words_to_replace(self, text: str, pieces: list[Piece]) -> list[Piece]:
        edits = {piece.id: spoken_edits(Feedback("words", text), self.version_of(piece))[0] for piece in pieces}
        return [piece for piece in pieces if any(edit.kind == "replace" for edit in edits[piece.id])]

    def old_post(self, text: str, situation: Situation, job: Job) -> Entry | None:
        """One that has no piece yet, if the text names it by words that no piece has."""
        if situation.last and situation.last.kind == "draft":
            return None
        known = (content_roots(f"{piece.title} {self.version_of(piece).body}") for piece in situation.pieces)
        said = content_roots(text).difference(*known)
        self.posts.library.sync_posts()
        posts = [post for post in self.posts.everything() if post.source == "archive"]
        posts = nlargest(MOST_OLD_POSTS, posts, key=lambda post: len(said & content_roots(post.title)))
        by_title = {post.title: post for post in posts if said & content_roots(post.title)}
        titles = [*by_title, *([situation.focus.title] if situation.focus else [])]
        return by_title.get(self._title_meant(text, titles, job)) if by_title else None

    def _title_meant(self, text: str, titles: list[str], job: Job) -> str:
        if not titles[1:]:
            return titles[0]
        task = self.staff.prompts("which_piece", text=clipped(text), titles=titles)
        return one_of(self.staff, titles, "post_meant", job, task, self.staff.prompts.examples("which_piece"))

    def _by_subject(self, text: str, pieces: list[Piece], in_focus: list[Piece]) -> list[Piece]:
        """Those whose subject has a word of the text that the piece in focus does not have."""
        said = content_roots(text).difference(*(content_roots(self.version_of(piece).body) for piece in in_focus))
        return [piece for piece in pieces if piece not in in_focus and said & content_roots(self._subject(piece))]

    def _subject(self, piece: Piece) -> str:
        """A piece is still called by its first title after it has got another."""
        first = self.context.memory.pieces.version(piece, 1) if piece.version else self.version_of(piece)
        return f"{self.context.screening.cleaned(piece, first).title}. {self.version_of(piece).description}"

    def version_of(self, piece: Piece) -> Version:
        return self.context.memory.pieces.version(piece) if piece.version else Version(piece.title, "")

    def _speaks_of(self, piece: Piece, text: str, title: str) -> bool:
        """Whether the piece itself has the words by which the text seemed to name another title."""
        shared = content_roots(text) & content_roots(title)
        return bool(shared) and shared <= content_roots(self.version_of(piece).body)


def _names_in(text: str) -> set[str]:
    """As "heron" is in "the heron story"."""
    return {root(name) for name in BEFORE_ITS_KIND.findall(text) if name.lower() not in BY_PLACE} & content_roots(text)


def _quotes(text: str, body: str) -> bool:
    said, written = words(text.lower()), " ".join(words(body.lower()))
    runs = (" ".join(said[start : start + 3]) for start in range(len(said) - 2))
    return any(len(run) >= SHORTEST_QUOTATION and run in written for run in runs)
