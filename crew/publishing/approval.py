"""What an approval covers, the question that asks for one, and making and withdrawing it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from crew.publishing.offers import Offers
from crew.text.language import plural
from crew.text.times import spoken
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Order, Reply, button
from memory.records import OPEN, Piece, State
from memory.releases import ARCHIVE, BLOG, UNDER_WAY, Release
from memory.work import Wish

ALL = "all"
THE_ARTICLE = (ALL, BLOG, "article")
MOST_JOINED = 30
APPROVING = ("approve", "approve_several")
YES_OR_NO = "Answer **yes** or **no**."
APPROVED = (State.RELEASING, State.PUBLISHED)


@dataclass(frozen=True)
class Covered:
    """What an approval would let out of one piece."""

    piece: Piece
    article: bool
    channels: list[Release]

    @property
    def names(self) -> tuple[str, ...]:
        return (*names_of(self.piece), *(release.destination for release in self.channels))


@dataclass(frozen=True)
class Approvals:
    memory: Memory
    offers: Offers
    zone: tzinfo

    def covered(self, piece: Piece, named: Sequence[str]) -> list[Covered]:
        """With "all", the piece's other languages too."""
        family = self.memory.pieces.family(piece) if ALL in named else []
        others = [other for other in family if other.id != piece.id and other.state in OPEN]
        found = []
        for member in (piece, *others):
            offered = self.memory.releases.channels_offered(member.id)
            channels = [release for release in offered if ALL in named or release.destination in named]
            with_article = not named or any(name in names_of(member) for name in named)
            found.append(Covered(member, with_article and not (channels and member.state in APPROVED), channels))
        return found

    def question(self, piece: Piece, wish: Wish) -> Reply:
        """States exactly what a yes would let out, and when."""
        covered = self.covered(piece, wish.channels)
        when = f"on {spoken(moment)}" if (moment := self.time_of(wish)) else "now"
        question = f"Publish {' and '.join(map(_described, covered))} {when}?{''.join(map(self.besides, covered))}"
        # A new version may have no post for a channel that was named before it was written.
        missing = [name for name in wish.channels if name not in covered[0].names] if covered[0].article else []
        question += "".join(f" It has no post for {name}." for name in missing)
        channels = [name for name in wish.channels if name not in missing]
        arguments = {"piece": piece.id, "version": piece.version, "channels": channels, "when": wish.when}
        yes, how = Button("Publish", Order("approve", arguments), ["yes"]), YES_OR_NO
        if problems := covered[0].article and self.memory.pieces.version(piece).problems:
            yes = button("Approve anyway", "approve", "approve anyway", anyway=True, **arguments)
            how = f"It has {plural(len(problems), 'open problem')}, so answer **approve anyway** or **no**."
        buttons = [yes, button("Not yet", "decline", "no")]
        return Reply(f"{question} {how}", "question", piece=piece.id, version=piece.version, buttons=buttons)

    def besides(self, covered: Covered) -> str:
        """A channel's post and its article wait for each other, so approving one is not the whole of it."""
        if not covered.article:
            waits = covered.piece.state not in APPROVED
            return " It links to the article, and so waits until you have approved that too." if waits else ""
        names = channels_among(self.memory.releases.in_state("approved", piece=covered.piece.id))
        return f" It then also goes to {' and '.join(names)}, as you approved earlier." if names else ""

    def ask(self, chat: str, question: Reply) -> None:
        """Together with any other such question that the same message has led to."""
        conversation = self.memory.conversation
        others = self.asked_after(question.cause) if asks_to_publish(question) else []
        others = [other for other in others if other.piece != question.piece]
        for other in others:
            conversation.settle(other)
        conversation.post(chat, as_one([*others, question]))

    def asked_after(self, message: int | None) -> list[Reply]:
        """The open questions about publishing that a message has led to, oldest first."""
        questions = self.memory.conversation.open_questions(math.inf, MOST_JOINED) if message else []
        return [question for question in questions[::-1] if question.cause == message and asks_to_publish(question)]

    def last_asked(self, piece: Piece) -> Wish:
        """Empty, unless the last thing said about it was a question about publishing it."""
        last = self.memory.conversation.last_about(piece.id)
        asked = last.buttons[0].order.arguments if last and asks_to_publish(last) else {}
        return Wish(asked.get("when", ""), asked.get("channels", []))

    def time_of(self, wish: Wish) -> datetime | None:
        return datetime.fromisoformat(wish.when).astimezone(self.zone) if wish.when else None

    def give(self, covered: Covered, when: datetime, message: int) -> None:
        """Only for the owner's exact yes, which `message` holds."""
        releases = [*covered.channels, *(self._offer_article(covered.piece, when) if covered.article else ())]
        for release in releases:
            self.offers.approve(release, message, when.timestamp())

    def _offer_article(self, piece: Piece, when: datetime) -> list[Release]:
        if piece.channel:
            if piece.channel not in self.offers.outlets or not (parts := self.offers.parts(piece, when)):
                raise InputError(f"{piece.label} has gone to {piece.channel} already, or that is no longer set up.")
            return [self.offers.make(piece, piece.channel, part) for part in parts]
        releases, post = self.memory.releases, self.offers.article(piece, when)
        # An open question, such as whether to save it as a draft there, is overtaken by this.
        for stale in releases.in_state("offered", "approved", piece=piece.id):
            if stale.destination in (BLOG, ARCHIVE):
                releases.move(stale, "void")
        copies = [r for r in releases.in_state(*UNDER_WAY, "sent", piece=piece.id) if r.destination == ARCHIVE]
        archived = any(copy.state != "sent" or copy.post["body"] == post.body for copy in copies)
        names = [BLOG, ARCHIVE] if ARCHIVE in self.offers.outlets and not archived else [BLOG]
        return [self.offers.make(piece, name, post) for name in names]


def names_of(piece: Piece) -> tuple[str, ...]:
    """By which an approval means the piece itself, and not a post about it."""
    return (ALL, "article", piece.channel or BLOG)


def as_one(questions: Sequence[Reply]) -> Reply:
    """Several questions about publishing, so that one yes answers them all."""
    if not questions[1:]:
        return questions[0]
    lines = [line for question in questions for line in _asked_in(question)]
    approvals = [approval for question in questions for approval in approvals_in(question)]
    yes = Button("Publish all", Order("approve_several", {"approvals": approvals, "asked": lines}), ["yes", "approve"])
    return replace(
        questions[-1], text=all_of(lines), piece=None, version=None, buttons=[yes, button("Not yet", "decline", "no")]
    )


def all_of(questions: Sequence[str]) -> str:
    return "\n".join([*(f"- {question}" for question in questions), "", "Answer **yes** to all of that, or **no**."])


def asks_to_publish(question: Reply) -> bool:
    """With a plain yes. One that needs "anyway" is asked on its own."""
    return (
        bool(question.buttons) and "yes" in question.buttons[0].answers and question.buttons[0].order.name in APPROVING
    )


def to_be_published(question: Reply) -> set[int]:
    """The pieces that a yes to it would approve."""
    return {int(approval["piece"]) for approval in approvals_in(question) if approval.get("piece")}


def approvals_in(question: Reply) -> list[dict[str, Any]]:
    order = question.buttons[0].order
    return list(order.arguments.get("approvals", [order.arguments])) if order.name in APPROVING else []


def _asked_in(question: Reply) -> list[str]:
    return list(question.buttons[0].order.arguments.get("asked") or [question.text.removesuffix(f" {YES_OR_NO}")])


def channels_among(sends: Iterable[Release]) -> list[str]:
    return [send.destination for send in sends if send.follows_the_article and send.destination != ARCHIVE]


def as_it_was_approved(piece: Piece, sends: Sequence[Release]) -> list[str]:
    """What an approval has to name, to cover the same again."""
    channels = channels_among(send for send in sends if send.piece == piece.id and send.state == "approved")
    return [BLOG, *channels] if channels else []


def withdraw_approvals(memory: Memory, piece: int | None) -> None:
    """A channel's post is kept, to be approved again. The article is rendered anew when it is."""
    for release in memory.releases.in_state("approved", piece=piece):
        memory.releases.move(release, "void" if release.is_the_piece or release.destination == ARCHIVE else "offered")


def off_the_schedule(piece: Piece, memory: Memory) -> Piece:
    """To give a piece up or take it down is also to stop it. One that is being sent right now stays as it is."""
    if piece.state != State.RELEASING or memory.releases.in_state("reserved", "uncertain", piece=piece.id):
        return piece
    withdraw_approvals(memory, piece.id)
    return memory.pieces.move(piece, State.WAITING)


def _described(covered: Covered) -> str:
    places = [covered.piece.channel or "the blog"] * covered.article + [
        release.destination for release in covered.channels
    ]
    return f"{covered.piece.label} (version {covered.piece.version}) to {', '.join(places)}"
