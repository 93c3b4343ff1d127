"""Setting work going and stopping it: new pieces, feedback, retry and cancel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crew.budget import Budget
from crew.commands import Call, Command
from crew.editorial.own_draft import is_a_draft
from crew.editorial.presentation import present
from crew.editorial.targets import editable, find_target, numbered_version
from crew.language import plural, shorten, word_count
from crew.roster import RosterFile
from integrations.documents import from_markdown
from integrations.errors import InputError
from memory import Memory
from memory.messages import ASSISTANT, Button, Message, Reply
from memory.records import OPEN, WRITING, Piece, State

MAX_REDRAFTS = 10
MAX_BEING_WRITTEN = 500
GONE_OUT = (State.RELEASING, State.PUBLISHED)


@dataclass(frozen=True)
class Assignments:
    memory: Memory
    roster: RosterFile
    budget: Budget
    # What a piece from so many words of material is likely to cost.
    estimate: Callable[[int], float]

    def commands(self) -> list[Command]:
        return [
            Command("write", "start a new piece from the text that follows", self.write),
            Command("redraft", "", self.redraft),
            Command("add", "", self.add),
            Command("separate", "", self.separate),
            Command("revise", "give feedback on a draft", self.revise),
            Command("retry", "go on with a piece that stopped", self.retry),
            Command("cancel", "stop the writing in progress", self.cancel),
        ]

    def write(self, call: Call) -> list[Reply]:
        message = replace(call.message, text=call.argument)
        if not message.said and not message.forwarded:
            raise InputError("Say what to write after /write.")
        return self.start(message, call.agent)

    def start(self, message: Message, writer: str = "", recipe: str = "", notes: Sequence[str] = ()) -> list[Reply]:
        """`notes` are those that the recipe had read before it started the piece."""
        own_draft = message.attached if is_a_draft(message.attached, message.text) else ""
        said = message.text if own_draft else f"{message.text}\n\n{_without_front_matter(message.attached)}".strip()
        inputs = {"said": said, "forwarded": message.forwarded, "own_draft": own_draft}
        if same := self.memory.pieces.started_from(**inputs, states=(*OPEN, *GONE_OUT) if own_draft else OPEN):
            return self._again(same, message)
        if self.memory.pieces.count(*WRITING) >= MAX_BEING_WRITTEN:
            raise InputError(
                f"{MAX_BEING_WRITTEN} pieces are being written, which is the limit; send that again later."
            )
        title = shorten(own_draft or said or message.forwarded, 50)
        passed_by = f"The recipe {recipe}" if recipe else "An assistant" if message.chat == ASSISTANT else ""
        origin = {"recipe": recipe, "passed_by": passed_by, "notes": notes}
        piece = self._create(message, State.BRIEFING, writer, title=title, **origin, **inputs)
        cost = self.estimate(word_count(" ".join(inputs.values())))
        text = f"Writing this up as draft #{piece.id}{f', for an estimated ${cost:.2f}' if cost else ''}."
        return [Reply(text, "notice", piece.writer, piece.id)]

    def add(self, call: Call) -> list[Reply]:
        """Starts a piece that has no draft yet again, with more to go on."""
        piece, message = find_target(self.memory, call, OPEN, guess=True).piece, call.message
        if piece.version or piece.state not in OPEN:
            return self.start(message)
        if piece.passed_by and message.chat != ASSISTANT:
            # The owner's words must not be mixed up with what a recipe or an assistant passed on.
            piece = replace(piece, said="", forwarded=f"{piece.said}\n\n{piece.forwarded}", passed_by="")
        said, forwarded = f"{piece.said}\n\n{message.said}", f"{piece.forwarded}\n\n{message.forwarded}"
        inputs = {"said": said.strip(), "forwarded": forwarded.strip(), "passed_by": piece.passed_by}
        self._set_going(piece, State.BRIEFING, message, **inputs)
        added = Reply(f"Added that to draft #{piece.id}.", "notice", piece.writer, piece.id)
        if piece.state not in WRITING:
            return [added]
        apart = Button("Make it a piece of its own", f"/separate #{piece.id} -- {message.id}", ["separate"])
        return [replace(added, text=f"{added.text} Say **separate** if it is another piece.", buttons=[apart])]

    def separate(self, call: Call) -> list[Reply]:
        piece = editable(find_target(self.memory, call, OPEN, guess=True).piece)
        added = self.memory.conversation.message(int(call.argument)) if call.argument.isdecimal() else None
        if not added or added.said not in piece.said or added.forwarded not in piece.forwarded:
            raise InputError(f"That is not part of {piece.label} any more.")
        self.memory.pieces.move(piece, State.CANCELLED)
        rest = Message(
            added.chat,
            piece.said.replace(added.said, ""),
            forwarded=piece.forwarded.replace(added.forwarded, "").strip(),
        )
        return [reply for message in (rest, added) for reply in self.start(replace(message, id=call.message.id))]

    def revise(self, call: Call) -> list[Reply]:
        drafts = (*WRITING, State.WAITING, State.PAUSED)
        target = find_target(self.memory, call, drafts if self.memory.pieces.count(*drafts) else OPEN, guess=True)
        piece = editable(target.piece)
        if piece.state == State.CHOOSING:
            raise InputError(f"{piece.label} has no draft yet; choose an angle first, as in “/angle 1”.")
        if piece.state == State.ASKING and call.argument:
            return self.add(replace(call, piece=piece.id, message=replace(call.message, text=call.argument)))
        if not call.argument:
            return [
                Reply(
                    f"What should change in {piece.label}?",
                    "question",
                    piece=piece.id,
                    version=target.version or piece.version or None,
                )
            ]
        if target.version:
            numbered_version(self.memory, piece, target.version)
        feedback = [*piece.feedback, {"text": call.argument, "version": target.version, "chat": call.message.chat}]
        if piece.state in WRITING:
            # Made on the version that is being written, not on the one before it.
            feedback[-1]["version"] = None
            self.memory.pieces.annotate(piece, feedback=feedback)
            return [
                Reply(
                    f"Noted. I will do that as soon as draft #{piece.id} is written.",
                    "notice",
                    piece=piece.id,
                )
            ]
        stage = State.REVISING if piece.version else State(piece.paused_in or State.BRIEFING)
        self._set_going(piece, stage, call.message, feedback=feedback)
        return []

    def redraft(self, call: Call) -> list[Reply]:
        """Brings waiting and published pieces under a new rule. Each comes back for approval."""
        pieces = self.memory.pieces.in_state(State.WAITING, State.PUBLISHED)
        for piece in pieces[-MAX_REDRAFTS:]:
            feedback = [{"text": call.argument, "version": None, "rule": True}]
            self._set_going(piece, State.REVISING, call.message, feedback=feedback)
        count = plural(len(pieces[-MAX_REDRAFTS:]), "piece")
        return [Reply(f"Redrafting {'the latest ' if len(pieces) > MAX_REDRAFTS else ''}{count}.", "notice")]

    def retry(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.PAUSED], guess=True, numbered=True).piece
        if call.argument == "spend more" and piece.state == State.PAUSED:
            self.budget.allow_more(piece.id)
        return self._again(piece, call.message)

    def cancel(self, call: Call) -> list[Reply]:
        if not self.memory.pieces.in_state(*WRITING, State.ASKING, State.CHOOSING, State.PAUSED):
            return [Reply("Nothing is being written. To give up a waiting draft, say **reject**.")]
        piece = find_target(
            self.memory, call, (*WRITING, State.ASKING, State.CHOOSING, State.PAUSED), guess=True, numbered=True
        ).piece
        if editable(piece).state == State.PUBLISHED:
            raise InputError(f"{piece.label} is published; /unpublish takes it down.")
        if piece.version:
            self.memory.pieces.move(piece, State.WAITING, feedback=[], paused_in="")
            return [Reply(f"Stopped. {piece.label} stays at version {piece.version}.", piece=piece.id)]
        self.memory.pieces.move(piece, State.CANCELLED)
        return [Reply(f"Cancelled {piece.label}. `/retry #{piece.id}` brings it back.", piece=piece.id)]

    def _again(self, piece: Piece, message: Message) -> list[Reply]:
        """Goes on from where the piece stands, and pays for nothing twice."""
        if piece.state in (*WRITING, State.CHOOSING, State.RELEASING, State.PUBLISHED):
            return [Reply(f"{piece.label} is already {piece.state}.", "notice", piece=piece.id)]
        if piece.state != State.PAUSED and piece.version:
            return [present(self.memory, self.memory.pieces.move(piece, State.WAITING))]
        self._set_going(piece, State(piece.paused_in or State.BRIEFING), message)
        return [Reply(f"Going on with {piece.label}.", "notice", piece.writer, piece.id)]

    def _create(self, message: Message, state: State, writer: str, **columns: Any) -> Piece:
        writer = writer or self.roster.current().holder("write").name
        return self.memory.pieces.create(
            state=state, chat=message.chat, cause=message.id or None, writer=writer, **columns
        )

    def _set_going(self, piece: Piece, state: State, message: Message, **columns: Any) -> None:
        self.memory.pieces.move(piece, state, chat=message.chat, cause=message.id, paused_in="", **columns)


def _without_front_matter(text: str) -> str:
    return from_markdown(text, "the attached file").text if text.startswith("---") else text
