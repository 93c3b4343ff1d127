"""Turns a message's recordings and documents into text, once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from crew.editorial.editing import KNOWN_NAMES
from crew.progress import Progress
from integrations.documents import CONVERTED, read_document
from integrations.errors import InputError
from integrations.files import read_text
from integrations.images import Images
from memory import Memory
from memory.messages import Message, Reply


class Transcribes(Protocol):
    def is_recording(self, path: Path) -> bool: ...

    def transcribe(self, path: Path, names: Sequence[str] = ()) -> str: ...


@dataclass(frozen=True)
class Attachments:
    memory: Memory
    transcriber: Transcribes
    images: Images
    known_names: Sequence[str]
    progress: Progress

    def read(self, message: Message) -> tuple[Message, list[Reply]]:
        """The message with its files' text in their place, and the transcripts to echo."""
        echoes = []
        for path in map(Path, message.attachments):
            if photo := self.images.keep_photo(path):
                message = replace(message, photo=photo)
            elif self.transcriber.is_recording(path):
                self.progress(message.chat, "Transcribing")
                heard = self.transcribe(path)
                message = _adding(message, "text", heard)
                message = replace(message, spoken=not message.files_forwarded)
                echoes.append(Reply(f"**Transcript**\n\n> {heard}", "transcript"))
            else:
                # Markdown is kept whole, front matter and all, in case it is an article to submit.
                text = read_document(path).text if path.suffix.lower() in CONVERTED else read_text(path)
                if not text.strip():
                    raise InputError(f"{path.name} is empty; send a file with some text in it.")
                message = _adding(message, "attached", text)
        return replace(message, attachments=()), echoes

    def transcribe(self, path: Path) -> str:
        return self.transcriber.transcribe(path, [*self.known_names, *self.memory.store.kept(KNOWN_NAMES, [])])


def _adding(message: Message, field: str, text: str) -> Message:
    field = "forwarded" if message.files_forwarded else field
    changes: dict[str, Any] = {field: f"{getattr(message, field)}\n\n{text}".strip()}
    return replace(message, **changes)
