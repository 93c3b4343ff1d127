"""What passes between the owner and the team, whichever front door carries it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

# The chat in which another model speaks. Nothing said there counts as the owner's own words.
ASSISTANT = "mcp"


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
    # The name of an attached photo in the images folder.
    photo: str = ""
    spoken: bool = False
    reply_to: int | None = None
    sent_at: float = field(default_factory=time.time)
    id: int = 0

    @property
    def said(self) -> str:
        """All of the owner's own words."""
        return f"{self.text}\n\n{self.attached}".strip()


@dataclass(frozen=True)
class Button:
    """A choice. Pressing it, or typing one of its `answers`, is the same as sending `command`."""

    label: str
    command: str
    answers: Sequence[str] = ()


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
