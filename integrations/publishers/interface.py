"""What a destination is given, and what it must be able to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class Post:
    title: str
    description: str
    body: str  # Markdown, as readers will see it
    slug: str
    tags: Sequence[str]
    date: datetime
    marker: str
    embed_width: str


@dataclass(frozen=True)
class Receipt:
    # The post's address, or its path if it has none yet.
    address: str
    # The destination's own name for the post, and a mark that changes when it is edited there.
    id: str
    fingerprint: str


class Publisher(Protocol):
    def publish(self, post: Post) -> Receipt: ...

    def update(self, post: Post, earlier: Receipt) -> Receipt:
        """Safe to repeat. Refuses if the post has been edited at the destination since `earlier`."""

    def find(self, post: Post) -> Receipt | None:
        """An earlier send that carries this post's marker."""
