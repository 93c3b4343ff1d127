"""Turns a message's recordings and documents into text, once, and leaves out what nobody else may see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from crew.chat.local_images import LocalImages
from crew.editorial.hand_edits import KNOWN_NAMES
from crew.research.labels import OPENING_LABEL, without_labelled_parts
from crew.research.library import Library
from crew.research.marks import is_marked_beyond_doubt
from crew.research.posts import Posts
from crew.team.progress import Progress
from crew.text.language import plural, word_count
from integrations import front_matter
from integrations.comments import Comment, split_comments
from integrations.documents import CONVERTED, read_document
from integrations.errors import InputError
from integrations.files import read_text, readable_name
from integrations.images import Images
from memory import Memory
from memory.messages import Message, Reply

UNDER_A_LABEL = "under a label such as “Confidential”. If they are for readers, reword the label and send it again."
HELD_A_SECRET = "That held one of your keys or passwords, which I have replaced with “[secret]”."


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
    library: Library
    posts: Posts
    local_images: LocalImages
    redact: Callable[[str], str]

    def read(self, message: Message) -> tuple[Message, list[Reply]]:
        """The message with its files' text in their place, and the transcripts to echo."""
        echoes, files = [], list(map(Path, message.attachments))
        for path in map(Path, message.attachments):
            if photo := self.images.keep_photo(path):
                message = replace(message, photos=list(dict.fromkeys([*message.photos, photo])))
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
                    raise InputError(f"{readable_name(path.name)} is empty; send a file with some text in it.")
                if is_marked_beyond_doubt(text) or self.library.holds_back(path):
                    raise InputError(
                        "That file is withheld, by a mark such as `private: true` or by never_publish, so I have not "
                        "used it; remove the mark if it may be published."
                    )
                if path.suffix.lower() not in CONVERTED and not message.files_forwarded:
                    folders = [path.parent, *(Path(other).parent for other in message.attachments)]
                    text, told, pictures = self.local_images.kept(text, folders)
                    files += pictures
                    echoes += [Reply(line, "notice") for line in told]
                message = _adding(message, "attached", text)
        names = [readable_name(Path(path).name) for path in message.attachments] or message.file_names
        message = replace(message, attachments=(), file_names=names, notes=self.library.places_of(files))
        return self._with_the_earlier(message), echoes

    def _with_the_earlier(self, message: Message) -> Message:
        """The message that it answers comes as material, so an order in that is not carried out again."""
        if not message.follows or not (earlier := self.memory.conversation.message(message.follows)):
            return replace(message, follows=None)
        # A new document or photo takes the place of the old one.
        document = message.attached or ("" if self.library.withheld_now(earlier.notes) else earlier.attached)
        return replace(
            message,
            follows=None,
            attached=f"{document}\n\n{earlier.text}".strip("\n"),
            forwarded=f"{earlier.forwarded}\n\n{message.forwarded}".strip("\n"),
            photos=message.photos or earlier.photos,
            notes=[*message.notes, *earlier.notes],
        )

    def visible(self, message: Message) -> tuple[Message, list[Reply]]:
        """The message without comments and secrets, and what the owner is told of them."""
        texts: dict[str, Any] = {}
        told = []
        for field in ("text", "attached", "forwarded", "quote"):
            text, comments = split_comments(getattr(message, field))
            unnamed = self.library.without_withheld_names(text)
            texts[field] = self.redact(unnamed)
            if comments:
                told.append(_about(comments))
            if unnamed != text:
                told.append("That linked to a withheld note, whose name I have replaced with “(private)”.")
            if texts[field] != unnamed:
                told.append(HELD_A_SECRET)
        header, body = front_matter.split(texts["attached"])
        # An article may be about confidences, so only a label that opens a line counts.
        open_body = without_labelled_parts(body, OPENING_LABEL)
        linked, changes = self.posts.without_wikilinks(open_body)
        if linked != body:
            texts["attached"] = f"{header}\n{linked}" if header else linked
        if open_body != body:
            told.append(f"I left out {plural(word_count(body) - word_count(open_body), 'word')} {UNDER_A_LABEL}")
        if changes:
            told.append("\n".join(["Readers cannot follow a wikilink, so:", "", *(f"- {line}" for line in changes)]))
        return replace(message, **texts), [Reply(text, "notice") for text in dict.fromkeys(told)]

    def transcribe(self, path: Path) -> str:
        return self.transcriber.transcribe(path, [*self.known_names, *self.memory.store.kept(KNOWN_NAMES, [])])


def _about(comments: list[Comment]) -> str:
    """Without their words, since an assistant or a model may be shown this."""
    told = f"I left out {plural(len(comments), 'hidden comment')}, which no model and no reader will see."
    if not comments[-1].closed:
        told += f" The one on line {comments[-1].line} is never closed, so **everything after it is left out too**."
    return told


def _adding(message: Message, field: str, text: str) -> Message:
    field = "forwarded" if message.files_forwarded else field
    changes: dict[str, Any] = {field: f"{getattr(message, field)}\n\n{text}".strip("\n")}
    return replace(message, **changes)
