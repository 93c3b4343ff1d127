"""What passes between the owner and the team, whichever front door carries it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

# The chat in which another model speaks. Nothing said there counts as the owner's own words.
ASSISTANT = "mcp"
# Among a reply's notes, it keeps that reply from every model.
UNKNOWN_NOTES = "unknown"
OFF_THE_RECORD = "(off the record)"
# In place of what the owner has had erased.
GONE = "[forgotten]"


class Origin(StrEnum):
    """Where the wish for an action came from, which decides whether it may happen."""

    # A button, a form, a slash command or a typed set phrase.
    EXACT = "exact"
    # A model's reading of the owner, or anything spoken.
    READ = "read"
    # The same, of an answer to a question that code had put.
    ANSWERED = "answered"
    # A recipe or another assistant.
    UNATTENDED = "unattended"


@dataclass(frozen=True)
class Order:
    """An action as data, which is how buttons, questions and forms hold one."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    origin: Origin = Origin.EXACT


@dataclass(frozen=True)
class Message:
    chat: str
    text: str = ""
    # Paths of files still to be read. A recording's words then join `text`; a document's go to `attached`.
    attachments: Sequence[str] = ()
    attached: str = ""
    # Someone else's words: material, and never an instruction or an approval.
    forwarded: str = ""
    files_forwarded: bool = False
    # The names of the attached photos in the images folder.
    photos: Sequence[str] = ()
    # The places of those of its files and pictures that are among the owner's notes, and so may be withheld later.
    notes: Sequence[str] = ()
    spoken: bool = False
    reply_to: int | None = None
    # The earlier message of the owner's that this one answers, until what that held has been brought along.
    follows: int | None = None
    # The words that the owner selected.
    quote: str = ""
    # Those of the attachments that have been read.
    file_names: Sequence[str] = ()
    # The parts of its words that must not be published. Once that is known, no model is shown them again.
    off_the_record: Sequence[str] = ()
    # From a button or a form. The text is then only its label.
    order: Order | None = None
    # What has been done for it so far, so that a crash repeats nothing.
    done: Sequence[Order] = ()
    sent_at: float = field(default_factory=time.time)
    id: int = 0

    @property
    def is_unread(self) -> bool:
        return bool(self.attachments or self.follows)

    @property
    def said(self) -> str:
        """All of the owner's own words."""
        return f"{self.text}\n\n{self.attached}".strip()

    def on_the_record(self, text: str) -> str:
        """`text` is what was said or attached in this message."""
        for remark in self.off_the_record:
            text = text.replace(remark, OFF_THE_RECORD)
        return text


@dataclass(frozen=True)
class Button:
    """A choice. Typing one of its `answers` is the same as pressing it."""

    label: str
    order: Order
    answers: Sequence[str] = ()


def button(label: str, action: str, /, *answers: str, **arguments: Any) -> Button:
    return Button(label, Order(action, arguments), answers)


def yes_and_no(yes_label: str, order: Order, no_label: str, otherwise: Order | None = None) -> list[Button]:
    """The buttons of a question that can also be answered by typing yes or no."""
    return [Button(yes_label, order, ["yes"]), Button(no_label, otherwise or Order("decline"), ["no"])]


@dataclass(frozen=True)
class Reply:
    text: str  # Markdown
    # A "login" holds a secret, so no model is shown it. An "echo" repeats a reply from another chat.
    kind: Literal["answer", "question", "draft", "transcript", "notice", "error", "login", "echo"] = "answer"
    agent: str = ""
    piece: int | None = None
    version: int | None = None
    buttons: Sequence[Button] = ()
    # The path of an image to show with it.
    image: str = ""
    # The places of the notes that it drew on. If one is withheld later, no model is shown this reply again.
    notes: Sequence[str] = ()
    cause: int | None = None
    id: int = 0
