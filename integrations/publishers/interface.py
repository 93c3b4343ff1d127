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


class Publisher(Protocol):
    def publish(self, post: Post) -> str:
        """Returns the post's address, or its path if it has none yet."""

    def find(self, post: Post) -> str | None:
        """The address of an earlier send that carries this post's marker."""
