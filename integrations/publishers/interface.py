"""What a destination is given, what it must be able to do, and how it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from integrations.errors import ServiceError


@dataclass(frozen=True)
class Post:
    title: str
    # Markdown for a blog or a newsletter, plain text for any other channel.
    body: str
    # Travels with the post, so that a send with no clear outcome can be looked for.
    marker: str
    description: str = ""
    slug: str = ""
    tags: Sequence[str] = ()
    date: str = ""  # ISO 8601
    language: str = "en"
    public: bool = True
    # A file's name in the images folder. The body names others as ![alt](image:NAME).
    image: str = ""
    image_alt: str = ""
    embed_width: str = "100%"
    # The article's address, which code adds to what a channel gets.
    link: str = ""


@dataclass(frozen=True)
class Receipt:
    # The post's address, or its path if it has none.
    address: str
    # The destination's own name for the post, and a mark that changes when it is edited there.
    id: str = ""
    fingerprint: str = ""
    # Anything that the owner should know, such as what the CMS stripped.
    note: str = ""


@dataclass
class Attempt:
    """One try at a send. What it remembers is there for the next try, even after a crash."""

    memo: dict[str, Any] = field(default_factory=dict)
    save: Callable[[dict[str, Any]], object] = lambda memo: None
    # An earlier try may have arrived.
    is_repeat: bool = False
    # The same post as it was last sent, if this is an update.
    earlier: Receipt | None = None

    def remember(self, **values: Any) -> None:
        self.memo.update(values)
        self.save(self.memo)


class Destination(Protocol):
    @property
    def repeatable_seconds(self) -> float:
        """For how long a send with no clear outcome can be made again without a second post. 0 if never."""

    def send(self, post: Post, attempt: Attempt) -> Receipt: ...


class Refused(ServiceError):
    """Surely not sent, and trying again would not help."""


class NotSent(ServiceError):
    """Surely not sent, but it may work later."""

    def __init__(self, message: str, wait_seconds: float = 0) -> None:
        super().__init__(message)
        # How long the service has asked to be left alone.
        self.wait_seconds = wait_seconds


class Unclear(ServiceError):
    """It may have arrived."""
