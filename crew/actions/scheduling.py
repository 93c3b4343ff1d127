"""Moving or holding a post that waits for its time."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import ClassVar

from crew.actions.action import ANYONE, PUBLISHERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.approving import Approve, When
from crew.actions.desk import Desk
from crew.actions.situation import Situation
from crew.actions.targets import PieceAction
from crew.publishing.approval import (
    APPROVED,
    YES_OR_NO,
    all_of,
    as_it_was_approved,
    off_the_schedule,
    withdraw_approvals,
)
from crew.publishing.releaser import settle_piece
from crew.publishing.reports import label
from crew.text.times import read_moment, spoken
from integrations.errors import InputError
from memory import Memory
from memory.messages import Order, Reply, yes_and_no
from memory.records import Piece, State
from memory.releases import BLOG, Release
from memory.work import Wish


class OnScheduled(PieceAction):
    duties: ClassVar[tuple[str, ...]] = PUBLISHERS
    states = APPROVED

    with_languages: Hidden[bool] = False
    # One channel's post, if only that is meant.
    send: Hidden[int | None] = None

    @classmethod
    def candidates(cls, situation: Situation) -> list[Piece]:
        scheduled = {send.piece for send in situation.sends if send.state == "approved"}
        return [piece for piece in situation.pieces if piece.id in scheduled]

    def scheduled(self, desk: Desk, call: Call) -> list[Release]:
        """The article first. Unless the owner picks one piece by number, its other languages go with it."""
        pieces, waiting = desk.memory.pieces, _waiting(desk.memory)
        if not waiting:
            raise InputError("Nothing is waiting for its time; /sends shows what is on its way.")
        if self.send:
            if scheduled := [release for release in waiting if release.id == self.send]:
                return scheduled
            raise InputError("That is no longer waiting for its time.")
        piece = pieces[waiting[0].piece or 0]
        family = {member.id for member in pieces.family(piece)}
        if self.piece or call.message.reply_to or any(release.piece not in family for release in waiting):
            piece = self.target(desk.memory, call).piece
        # A model gives a number however the owner named the post.
        is_alone = self.piece and not (self.with_languages or call.agent)
        meant = {piece.id} if is_alone else {member.id for member in pieces.family(piece)}
        if scheduled := [release for release in waiting if release.piece in meant]:
            return scheduled
        raise InputError(f"{piece.label} is not waiting for its time; /sends shows what is.")


class MoveSend(OnScheduled):
    """Ask the owner to confirm a new time for a post that is scheduled already. Keep its time of day unless told."""

    name, effect = "move_send", Effect.FINAL
    commands = (Command("move", "move a scheduled post, as in /move Friday at 8", ("[{piece}] [to] {when}",)),)
    menu = "wants a scheduled post moved to another time"
    asks = {"when": "the new time"}

    when: When

    @property
    def effect_as_given(self) -> Effect:
        """To move a post to now is to publish it."""
        return Effect.IRREVERSIBLE if self.when == "now" else self.effect

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        piece = desk.memory.pieces.find(self.piece) if self.piece else None
        # Its time has only been proposed so far.
        if piece and piece.state == State.WAITING and (wish := desk.approvals.last_asked(piece)).when:
            return Approve(piece=piece.id, when=self.when, channels=list(wish.channels)).confirmation(desk, call)
        scheduled = self.scheduled(desk, call)
        moment = self._moment(scheduled, desk)
        pieces = {release.piece for release in scheduled}
        when = moment.isoformat() if moment > desk.now() else "now"
        order = self.order(when=when, piece=scheduled[0].piece, with_languages=len(pieces) > 1)
        due = datetime.fromtimestamp(scheduled[0].due_at, desk.zone)
        if due <= desk.now() < moment and (asked := _held_for(moment, scheduled, desk)):
            return asked
        stands = f" Until you say yes, it goes out on {spoken(due)}." if desk.now() < due < moment else ""
        later = _later_ones(scheduled, moment, desk)
        question = f"Move {_names(scheduled, desk.memory)} to {spoken(moment)}?{later}{stands} {YES_OR_NO}"
        return [Reply(question, "question", piece=scheduled[0].piece, buttons=yes_and_no("Move it", order, "Leave it"))]

    def still_applies(self, memory: Memory) -> bool:
        return any(self.piece in (None, release.piece) for release in _waiting(memory))

    def run(self, desk: Desk, call: Call) -> list[Reply]:
        scheduled = self.scheduled(desk, call)
        moment = self._moment(scheduled, desk)
        for release, due in _new_times(scheduled, moment):
            if release.destination == BLOG and release.piece:
                # The post carries its date, so it is made anew, from the same approved version.
                desk.memory.releases.move(release, "void")
                piece = desk.memory.pieces[release.piece]
                release = desk.offers.make(piece, BLOG, desk.offers.article(piece, due))
            desk.offers.approve(release, call.message.id, due.timestamp())
        once = ", if the article is online by then" if all(r.follows_the_article for r in scheduled) else ""
        told = f"{_names(scheduled, desk.memory)} will now go out on {spoken(moment)}{once}."
        return [Reply(told + _later_ones(scheduled, moment, desk), piece=scheduled[0].piece)]

    def _moment(self, scheduled: list[Release], desk: Desk) -> datetime:
        return read_moment(self.when, desk.now(), datetime.fromtimestamp(scheduled[0].due_at, desk.zone))


class MoveSeveral(Action):
    """The yes to one question about several moves, so that a swap is never half done."""

    name, effect = "move_several", Effect.IRREVERSIBLE

    moves: list[MoveSend]

    @property
    def effect_as_given(self) -> Effect:
        return self.effect if any(move.when == "now" for move in self.moves) else Effect.FINAL

    def still_applies(self, memory: Memory) -> bool:
        return all(move.still_applies(memory) for move in self.moves)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        return [reply for move in self.moves for reply in move.confirmation(desk, call)]

    def run(self, desk: Desk, call: Call) -> Result:
        return [reply for move in self.moves for reply in move.run(desk, call)]


def asks_to_move(question: Reply) -> bool:
    return bool(question.buttons) and question.buttons[0].order.name == MoveSend.name


def with_moves_as_one(questions: list[Reply]) -> list[Reply]:
    moves = list(filter(asks_to_move, questions))
    if not moves[1:]:
        return questions
    order = Order(MoveSeveral.name, {"moves": [move.buttons[0].order.arguments for move in moves]})
    text = all_of([move.text.removesuffix(f" {YES_OR_NO}") for move in moves])
    joined = replace(moves[-1], text=text, piece=None, buttons=yes_and_no("Move them", order, "Leave them"))
    return [*(asked for asked in questions if asked not in moves), joined]


class Unschedule(OnScheduled):
    """Stop a scheduled post from going out. It becomes a waiting draft again, which can then be changed."""

    name, effect, duties = "unschedule", Effect.STOPS, ANYONE
    commands = (Command("unschedule", "cancel a scheduled post", ("[{piece}]",)),)
    menu = "wants a scheduled post held back"

    def run(self, desk: Desk, call: Call) -> Result:
        scheduled = self.scheduled(desk, call)
        for release in scheduled:
            if self.send and release.follows_the_article:
                desk.memory.releases.move(release, "offered")
                continue
            withdraw_approvals(desk.memory, release.piece)
            settle_piece(desk.memory, release)
        names = _names(scheduled, desk.memory)
        return [Reply(f"{names} will not go out until you approve it again.", piece=scheduled[0].piece)]


def _new_times(scheduled: list[Release], moment: datetime) -> list[tuple[Release, datetime]]:
    """What was to follow a day after the first still does."""
    gaps = (timedelta(minutes=max(0, release.due_at - scheduled[0].due_at) // 60) for release in scheduled)
    return [(release, moment + gap) for release, gap in zip(scheduled, gaps, strict=True)]


def _later_ones(scheduled: list[Release], moment: datetime, desk: Desk) -> str:
    later = ((release, due) for release, due in _new_times(scheduled, moment) if due > moment)
    return "".join(f" {label(desk.memory, release)} follows on {spoken(due)}." for release, due in later)


def _held_for(moment: datetime, overdue: list[Release], desk: Desk) -> list[Reply]:
    """They would otherwise go out before the owner could answer."""
    questions = []
    for number in dict.fromkeys(release.piece for release in overdue if release.piece and release.is_the_piece):
        piece = desk.memory.pieces[number]
        wish = Wish(moment.isoformat(), as_it_was_approved(piece, overdue))
        questions.append(desk.approvals.question(off_the_schedule(piece, desk.memory), wish))
    return questions


def _waiting(memory: Memory) -> list[Release]:
    waiting = (release for release in memory.releases.in_state("approved") if release.piece and release.is_public)
    return sorted(waiting, key=lambda release: (not release.is_the_piece, release.due_at))


def _names(releases: list[Release], memory: Memory) -> str:
    articles = [release for release in releases if release.destination == BLOG or release.part == 1]
    return " and ".join(label(memory, release) for release in articles or releases)


ACTIONS: list[type[Action]] = [MoveSend, MoveSeveral, Unschedule]
