"""Which piece the owner means. When that is not certain, they are asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crew.commands import Ask, Call
from crew.editorial.phrases import normal
from crew.language import ORDINALS, plural
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.records import OPEN, Piece, State, Version

MAX_CHOICES = 8


@dataclass(frozen=True)
class Target:
    piece: Piece
    # The version that the owner was looking at, if that is known.
    version: int | None = None


def replied_to(memory: Memory, message: Message) -> Reply | None:
    if message.reply_to is None:
        return None
    reply = memory.conversation.reply(message.reply_to)
    if reply is None:
        raise InputError(f"There is no message {message.reply_to} to reply to; use the id of one of my replies.")
    return reply


def in_focus(memory: Memory, message: Message) -> Piece | None:
    """The open piece that this chat was last about."""
    last = replied_to(memory, message) or memory.conversation.last_seen(message, about_a_piece=True)
    piece = memory.pieces[last.piece] if last and last.piece else None
    return piece if piece and piece.state in OPEN else None


def numbered_piece(memory: Memory, number: int) -> Piece:
    if piece := memory.pieces.find(number):
        return piece
    raise InputError(f"There is no piece #{number}; /drafts lists the open ones.")


def numbered_version(memory: Memory, piece: Piece, number: int) -> Version:
    versions = memory.pieces.versions(piece)
    if not 1 <= number <= len(versions):
        raise InputError(f"{piece.label} has {plural(len(versions), 'version')}; there is no version {number}.")
    return versions[number - 1]


def find_target(memory: Memory, call: Call, states: Sequence[State], *, guess: bool, numbered: bool = False) -> Target:
    """With `guess`, for what can be undone, the piece just shown will do. `numbered` lets "3" stand for "#3"."""
    number = re.match(r"\d{1,9}\b", call.argument) if numbered else None
    if piece_id := call.piece or (number and int(number[0])):
        return Target(numbered_piece(memory, piece_id), call.version)
    reply = replied_to(memory, call.message)
    if reply and reply.piece:
        return Target(memory.pieces[reply.piece], call.version or reply.version)
    candidates = memory.pieces.in_state(*states)
    if not candidates:
        for approved in memory.pieces.in_state(State.RELEASING)[-1:]:
            editable(approved)
        raise Ask(Reply("There is no draft for that now. Send a voice note, an idea or a link to start one."))
    last = memory.conversation.last_seen(call.message)
    just_shown = [piece for piece in candidates if guess and last and piece.id == last.piece]
    if len(just_shown or candidates) == 1:
        return Target((just_shown or candidates)[0], call.version)
    candidates = candidates[-MAX_CHOICES:]
    buttons = [
        Button(piece.label, call.about(piece.id, call.version or piece.version), _ways_to_choose(piece, ordinal))
        for piece, ordinal in zip(candidates, ORDINALS, strict=False)
    ]
    listing = "\n".join(f"- {piece.label}" for piece in candidates)
    raise Ask(Reply(f"Which draft? Answer with its number.\n\n{listing}", "question", buttons=buttons))


def _ways_to_choose(piece: Piece, ordinal: str) -> list[str]:
    by_number = [f"{noun}{piece.id}" for noun in ("", "#", "draft ", "draft #", "number ")]
    return [*by_number, ordinal, f"the {ordinal}", f"the {ordinal} one", normal(piece.title)]


def editable(piece: Piece) -> Piece:
    """A published piece can be changed too. The post stays as it is until the new version is approved."""
    if piece.state == State.RELEASING:
        raise InputError(f"{piece.label} is approved and on its way out; say “unschedule” first.")
    if piece.state not in (*OPEN, State.PUBLISHED):
        raise InputError(f"{piece.label} is {piece.state}, so it cannot be changed now.")
    return piece
