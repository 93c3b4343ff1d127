"""What a destination is given, what it must be able to do, and how it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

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
    # What the owner's own file began with, fences included. `title`, `description`, `slug` and `tags` outrank it.
    front_matter: str = ""
    # The whole body is the owner's own text. If not, these are the shortcodes and Liquid tags in it that they wrote.
    is_owners: bool = False
    owners_tags: Sequence[str] = ()
    # It was on the blog before Masthead, so an update changes only what the owner changed.
    is_old: bool = False
    # If there are any, they outrank those of the front matter.
    categories: Sequence[str] = ()
    # With no article behind it: its place in its thread, from 1, and the ids of the receipts of the posts before it.
    part: int = 0
    parts: int = 0
    follows: Sequence[str] = ()

    def may_run(self, tag: str) -> bool:
        """Whether a shortcode or a Liquid tag is left for the blog to carry out."""
        return self.is_owners or tag in self.owners_tags


@dataclass(frozen=True)
class OldPost:
    """A post as the blog has it."""

    title: str
    body: str  # Markdown
    # Only a path if the site's own address is not known, and empty if even that is not.
    address: str
    date: str  # ISO 8601
    tags: Sequence[str] = ()
    description: str = ""
    slug: str = ""
    front_matter: str = ""
    # As in a Receipt. Empty if it cannot be updated from here.
    fingerprint: str = ""
    categories: Sequence[str] = ()
    # Whether an update leaves its hidden comments where they are.
    keeps_comments: bool = False


@dataclass(frozen=True)
class Receipt:
    # The post's address, or its path if it has none.
    address: str
    # The destination's own name for the post, and a mark that changes when it is edited there.
    id: str = ""
    fingerprint: str = ""
    # Anything that the owner should know, such as what the CMS stripped.
    note: str = ""
    # The blog has it, and shows it only from a later date.
    is_for_later: bool = False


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


@runtime_checkable
class Probeable(Protocol):
    """Every destination but a plugin, of whose requests none is known to be harmless."""

    def probe(self) -> str:
        """Tries the address, the login and the right to post, and changes nothing. Returns what it found."""


class Archive(Protocol):
    """The posts that are on a blog."""

    def listing(self) -> dict[str, str]:
        """Each post's id, as a Receipt has it, with a stamp that changes when the post or its address does."""

    def read(self, post_id: str) -> OldPost | None:
        """None if readers cannot see it, as with a draft."""


class Blog(Destination, Probeable, Archive, Protocol):
    def read_hidden(self, post_id: str) -> OldPost | None:
        """A post that is a draft or private there. None for any other."""

    def findings(self) -> list[str]:
        """What it has found out about the site, in sentences for the owner."""

    def cautions(self, post: Post) -> list[str]:
        """What it would change in a text of the owner's, or has no place for. It asks no server."""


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
