"""Setting a piece going: a new one, or one that has stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from crew.editorial.presentation import present
from crew.team.roster import RosterFile
from crew.text.language import shorten, word_count
from integrations.errors import InputError
from memory import Memory
from memory.messages import ASSISTANT, Message, Reply
from memory.records import OPEN, WRITING, Piece, State
from memory.work import Brief

MAX_BEING_WRITTEN = 500
GONE_OUT = (State.RELEASING, State.PUBLISHED)


@dataclass(frozen=True)
class Material:
    said: str = ""
    forwarded: str = ""
    # The owner's own written text, which is edited as it stands.
    own_draft: str = ""
    # What is known already, such as the subject.
    brief: Brief = field(default_factory=Brief)
    # The recipe that starts the piece, and the notes that it had read or that were attached.
    recipe: str = ""
    notes: Sequence[str] = ()
    channel: str = ""
    # It is only kept for later.
    is_parked: bool = False


@dataclass(frozen=True)
class Assignments:
    memory: Memory
    roster: RosterFile
    # What a piece from so many words of material is likely to cost.
    estimate: Callable[[int], float]

    def start(self, material: Material, message: Message, writer: str = "") -> list[Reply]:
        pieces = self.memory.pieces
        inputs = {"said": material.said, "forwarded": material.forwarded, "own_draft": material.own_draft}
        same = pieces.started_from(**inputs, states=(*OPEN, *GONE_OUT) if material.own_draft else OPEN)
        if same and material.brief.subject in ("", same.brief.subject) and same.channel == material.channel:
            return self.go_on(same, message)
        if pieces.count(*WRITING) >= MAX_BEING_WRITTEN:
            raise InputError(
                f"{MAX_BEING_WRITTEN} pieces are being written, which is the limit; send that again later."
            )
        assistant = "An assistant" if message.chat == ASSISTANT else ""
        piece = pieces.create(
            state=State.PARKED if material.is_parked else State.BRIEFING,
            channel=material.channel,
            chat=message.chat,
            cause=message.id or None,
            writer=writer or self.roster.current().holder("write").name,
            title=shorten(material.brief.subject or material.own_draft or material.said or material.forwarded, 50),
            brief=material.brief,
            recipe=material.recipe,
            passed_by=f"The recipe {material.recipe}" if material.recipe else assistant,
            notes=list(material.notes),
            **inputs,
        )
        if material.is_parked:
            return [
                Reply(f"Kept as {piece.label}. /ideas lists it, and `/retry #{piece.id}` picks it up.", piece=piece.id)
            ]
        if material.brief.is_an_interview:
            return []
        cost = self.estimate(word_count(" ".join(inputs.values())))
        text = f"Writing this up as draft #{piece.id}{f', for an estimated ${cost:.2f}' if cost else ''}."
        return [Reply(f"{text} /cancel stops it.", "notice", piece.writer, piece.id)]

    def go_on(self, piece: Piece, message: Message) -> list[Reply]:
        """From where the piece stands, so that nothing is paid for twice."""
        if piece.state in (*WRITING, State.CHOOSING, *GONE_OUT):
            return [Reply(f"{piece.label} is already {piece.standing}.", "notice", piece=piece.id)]
        self.memory.runs.drop_reminder_of(piece.id)
        if piece.state != State.PAUSED and piece.version:
            back = [Reply(f"{piece.label} is back.", "notice", piece=piece.id)] * (piece.state != State.WAITING)
            return [*back, present(self.memory, self.memory.pieces.move(piece, State.WAITING))]
        self.set_going(piece, State(piece.paused_in or State.BRIEFING), message)
        return [Reply(f"Going on with {piece.label}.", "notice", piece.writer, piece.id)]

    def set_going(self, piece: Piece, state: State, message: Message, **columns: Any) -> Piece:
        """Its replies then answer `message`."""
        origin = {"chat": message.chat, "cause": message.id or None}
        return self.memory.pieces.move(piece, state, paused_in="", **origin, **columns)
