"""A post's slug and tags. They are no part of a version, so changing them voids no approval."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.commands import Call, Command
from crew.editorial.targets import editable, find_target
from crew.publishing.rendering import slug_of
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply
from memory.records import OPEN, Piece, State

TAGS = re.compile(r"(?i)(?:tag (?:it|this)(?: with| as)?|(?:set|change) the tags to|tags:) (.{1,200})")
NO_TAG = re.compile(r"\b(it|slug|you|for|later|then|please|publish|approve|schedule|post|send)\b")
SLUG = re.compile(r"(?i)(?:(?:set|change) the slug to|slug:) (\S{1,100})")


@dataclass(frozen=True)
class PostDetails:
    memory: Memory

    def commands(self) -> list[Command]:
        return [
            Command("tags", "set a draft's tags, as in /tags bread, baking", self.tags, _hears_tags),
            Command("slug", "set the last part of a draft's address", self.slug, SLUG),
        ]

    def tags(self, call: Call) -> list[Reply]:
        piece = self._piece(call)
        return [Reply(self.change(piece, piece.slug, _tags(call.argument)), piece=piece.id)]

    def slug(self, call: Call) -> list[Reply]:
        piece = self._piece(call)
        return [Reply(self.change(piece, call.argument.strip(" .\"'“”‘’"), piece.tags), piece=piece.id)]

    def change(self, piece: Piece, slug: str, tags: Sequence[str]) -> str:
        if slug != piece.slug and self.memory.releases.on_the_blog(piece.id):
            raise InputError(
                f"{piece.label} has its address on the blog, and links to it would break; change it there."
            )
        self.memory.pieces.annotate(editable(piece), slug=slug, tags=tags)
        shown = slug_of(replace(piece, slug=slug), piece.title)
        done = f"{piece.label} has the slug `{shown}` and the tags: {', '.join(tags) or 'none'}."
        return f"{done} The post gets them with its next update." if piece.state == State.PUBLISHED else done

    def _piece(self, call: Call) -> Piece:
        return find_target(self.memory, call, OPEN, guess=True).piece


def _tags(text: str) -> list[str]:
    parts = (part.strip(" \"'“”‘’").lstrip("#") for part in re.split(r",|\band\b| (?=#)", text.rstrip(". ")))
    return [tag for tag in parts if tag and tag.lower() != "none"]


def _hears_tags(text: str) -> str | None:
    """Not in "tag it bread and publish it", which asks for more."""
    match = TAGS.fullmatch(text)
    only_tags = match and all(len(tag.split()) < 3 and not NO_TAG.search(tag) for tag in _tags(match[1]))
    return match[1] if match and only_tags else None
