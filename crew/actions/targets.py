"""Which piece an action is about. When that is not certain, the owner is asked."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from pydantic import AliasChoices, BeforeValidator, Field

from crew.actions.action import Action, Ask, Call, Hidden
from crew.text.language import ORDINALS, plural
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Message, Origin, Reply
from memory.records import OPEN, Piece, State, Version

MOST_BUTTONS = 8
MOST_LISTED = 30
CHANGEABLE = (*OPEN, State.PUBLISHED)

PieceNumber = Annotated[int, BeforeValidator(lambda value: value.lstrip("#") if isinstance(value, str) else value)]


@dataclass(frozen=True)
class Target:
    piece: Piece
    # The version that the owner was looking at, if that is known.
    version: int | None = None


class PieceAction(Action):
    # Recipes call it "draft".
    piece: PieceNumber | None = Field(None, validation_alias=AliasChoices("piece", "draft"))
    version: Hidden[int | None] = None

    # Whether the piece that was just shown will do when none is named. Not for what cannot be undone.
    may_guess: ClassVar[bool] = True
    # What "Which draft?" says of the answer, if that cannot be taken back.
    once_chosen: ClassVar[str] = ""

    def target(self, memory: Memory, call: Call, *states: State) -> Target:
        """If no piece is named, it is looked for among those in `states`, or else in the action's own."""
        reply = replied_to(memory, call.message)
        if self.piece is not None:
            looked_at = reply.version if reply and reply.piece == self.piece else None
            return Target(numbered_piece(memory, self.piece), self.version or looked_at)
        if reply and reply.piece:
            return Target(memory.pieces[reply.piece], self.version or reply.version)
        # "Submit this, tag it and publish it": the piece had no number when the message was read.
        just_made = [piece for piece in memory.pieces.moved_for(call.message.id) if piece.state in self.states]
        if len(just_made) == 1:
            return Target(just_made[0])
        last = memory.conversation.last_about_a_piece(call.message)
        if self.may_guess and last and last.piece and (shown := memory.pieces[last.piece]).state in self.states:
            return Target(shown, self.version)
        # A published piece is changed only if it is named or was just spoken of.
        states = states or tuple(state for state in self.states if state != State.PUBLISHED) or self.states
        candidates = memory.pieces.in_state(*states)
        if len(candidates) == 1:
            return Target(candidates[0], self.version)
        if candidates:
            raise Ask(self._which(candidates, call))
        for approved in memory.pieces.in_state(State.RELEASING)[-1:]:
            editable(approved)
        raise Ask(Reply("There is no draft for that now. Send a voice note, an idea or a link to start one."))

    def still_applies(self, memory: Memory) -> bool:
        piece = memory.pieces.find(self.piece) if self.piece else None
        return piece is None or (piece.state in self.states and self.version in (None, piece.version))

    def _which(self, candidates: list[Piece], call: Call) -> Reply:
        # What had to be confirmed still has to be, once its piece is known.
        origin = Origin.EXACT if call.origin == Origin.EXACT else Origin.READ
        buttons = []
        for piece, ordinal in zip(candidates[-MOST_BUTTONS:], ORDINALS, strict=False):
            order = self.order(piece=piece.id, version=self.version or piece.version or None)
            by_place = [ordinal, f"the {ordinal}", f"the {ordinal} one"] if len(candidates) <= MOST_BUTTONS else []
            buttons.append(
                Button(piece.label, replace(order, origin=origin), [str(piece.id), piece.title.lower(), *by_place])
            )
        lines = [f"- {piece.label}" for piece in candidates[-MOST_LISTED:]]
        if len(candidates) > MOST_LISTED:
            lines.insert(0, f"- {len(candidates) - MOST_LISTED} earlier ones, which /drafts lists")
        asked = f"Which draft? Answer with its number{self.once_chosen * (origin == Origin.EXACT)}."
        return Reply("\n".join([asked, "", *lines]), "question", buttons=buttons)


def replied_to(memory: Memory, message: Message) -> Reply | None:
    if message.reply_to is None:
        return None
    reply = memory.conversation.reply(message.reply_to)
    if reply is None:
        raise InputError(f"There is no message {message.reply_to} to reply to; use the id of one of my replies.")
    return reply


def numbered_piece(memory: Memory, number: int) -> Piece:
    if piece := memory.pieces.find(number):
        return piece
    raise InputError(f"There is no piece #{number}; /drafts lists the open ones.")


def numbered_version(memory: Memory, piece: Piece, number: int) -> Version:
    versions = memory.pieces.versions(piece)
    if not 1 <= number <= len(versions):
        raise InputError(f"{piece.label} has {plural(len(versions), 'version')}; there is no version {number}.")
    return versions[number - 1]


def editable(piece: Piece) -> Piece:
    """A published piece can be changed too. The post stays as it is until the new version is approved."""
    if piece.state == State.RELEASING:
        raise InputError(f"{piece.label} is approved and on its way out; say “unschedule” first.")
    if piece.state == State.PUBLISHED and piece.channel:
        raise InputError(f"{piece.label} has gone to {piece.channel}, and only there can it be changed.")
    if piece.state not in CHANGEABLE:
        raise InputError(f"{piece.label} is {piece.standing}, so it cannot be changed now.")
    return piece
