"""Which speaker of a transcript is the owner. Only their lines are the owner's words."""

from collections.abc import Sequence
from dataclasses import replace

from crew.actions.action import Action, Ask, Call, Effect, Result
from crew.actions.desk import Desk
from crew.actions.targets import numbered_piece
from crew.editorial.assignments import Material
from integrations.errors import InputError
from integrations.formats.transcripts import UNKNOWN, Turn, speakers_of, split_turns
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.records import OPEN, State
from memory.work import Brief

OWNERS_NAMES = "the owner's names in transcripts"
NOBODY = ("none", "none of them", "neither", "nobody", "not me")


class StartFromTranscript(Action):
    """It holds all that start_piece had settled, so that the answer to its question needs no model."""

    name, effect = "start_from_transcript", Effect.UNDOABLE

    # The messages that the transcripts came with, and the rest of the material.
    messages: list[int]
    said: str = ""
    forwarded: str = ""
    subject: str = ""
    skip_angles: bool = False
    writer: str = ""
    # What the owner called themselves in their message.
    called: str = ""
    # Empty for none of them, and None until the owner has said.
    speaker: str | None = None
    # The piece that was started with the wrong speaker.
    instead_of: int | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        messages = filter(None, map(desk.memory.conversation.message, self.messages))
        turns = [turn for message in messages for turn in split_turns(message.attached)[0]]
        if not turns:
            raise InputError("I no longer have that transcript; send it again.")
        speakers = speakers_of(turns)
        if self.speaker is not None:
            _remember(self.speaker, speakers, desk.memory)
            cancelled = self._cancel_the_wrong_piece(desk.memory)
            return [*cancelled, *self._start(turns, [self.speaker], desk, call)]
        named = [name for name in speakers if self.called.lower() in _ways_to_type(name, speakers)]
        owner = named or _known_as_the_owner(speakers, desk.memory)
        if not owner:
            names = ", ".join(f"**{name}**" for name in speakers)
            question = f"Which speaker are you: {names}, or **none of them**? Only your lines count as your own words."
            raise Ask(Reply(question, "question", buttons=self._buttons(speakers, speakers)))
        *replies, last = self._start(turns, owner, desk, call)
        if len(speakers) > 1 and last.kind == "notice":
            told = f"I took the lines of {' and '.join(owner)} as yours; if that is wrong, say which speaker you are."
            others = [name for name in speakers if [name] != owner]
            buttons = self._buttons(others, speakers, instead_of=last.piece)
            last = replace(last, text=f"{last.text} {told}", buttons=buttons)
        return [*replies, last]

    def _start(self, turns: list[Turn], owner: Sequence[str], desk: Desk, call: Call) -> list[Reply]:
        own, others = _divided(turns, owner)
        brief = Brief(subject=self.subject, skip_angles=self.skip_angles)
        material = Material(_joined(self.said, own), _joined(self.forwarded, others), brief=brief)
        return desk.assignments.start(material, call.message, self.writer)

    def _cancel_the_wrong_piece(self, memory: Memory) -> list[Reply]:
        piece = numbered_piece(memory, self.instead_of) if self.instead_of else None
        if not piece or piece.state not in OPEN:
            return []
        memory.pieces.move(piece, State.CANCELLED, wish=None)
        return [Reply(f"Cancelled draft #{piece.id}, which had the wrong speaker's words.", "notice", piece=piece.id)]

    def _buttons(self, offered: list[str], speakers: list[str], instead_of: int | None = None) -> list[Button]:
        answers = {name: _ways_to_type(name, speakers) for name in offered} | {"": list(NOBODY)}
        return [
            Button(name or "None of them", self.order(speaker=name, instead_of=instead_of), typed)
            for name, typed in answers.items()
        ]


def without_transcripts(message: Message) -> Message:
    return replace(message, attached=split_turns(message.attached)[1])


def with_speakers_apart(message: Message, memory: Memory) -> Message:
    """Without asking: the lines of anyone who is not known to be the owner become a forward."""
    turns, rest = split_turns(message.attached)
    if not turns:
        return message
    own, others = _divided(turns, _known_as_the_owner(speakers_of(turns), memory))
    return replace(message, attached=_joined(rest, own), forwarded=_joined(message.forwarded, others))


def _known_as_the_owner(speakers: list[str], memory: Memory) -> list[str]:
    if len(speakers) == 1:
        return speakers
    known = memory.store.kept(OWNERS_NAMES, [])
    return [name for name in speakers if name.casefold() in known]


def _remember(chosen: str, speakers: list[str], memory: Memory) -> None:
    names = set(memory.store.kept(OWNERS_NAMES, [])) - {name.casefold() for name in speakers}
    # "Speaker 1" or "Speaker A" is someone else in the next recording.
    is_numbered = chosen[-1:].isdigit() or any(name != chosen and name[:-1] == chosen[:-1] for name in speakers)
    if chosen not in ("", UNKNOWN) and not is_numbered:
        names.add(chosen.casefold())
    memory.store.keep(OWNERS_NAMES, sorted(names))


def _ways_to_type(name: str, speakers: list[str]) -> list[str]:
    """The whole name, or any word of it that no other speaker has."""
    others = {word for other in speakers if other != name for word in _words(other)}
    return [name.lower().rstrip("."), *(word for word in _words(name) if word not in others)]


def _words(name: str) -> list[str]:
    return [word.strip(",.()") for word in name.lower().split()]


def _divided(turns: list[Turn], owner: Sequence[str]) -> tuple[str, str]:
    """The owner's words, and the others' with their names."""
    own = [turn.words for turn in turns if turn.speaker in owner]
    others = [str(turn) for turn in turns if turn.speaker not in owner]
    return _joined(*own), _joined(*others)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
