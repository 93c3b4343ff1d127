"""An offer binds one post to one destination. An approval then binds it to the place that has that name."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, cast

from crew.publishing.rendering import for_readers, owners_tags, slug_of, with_references
from crew.publishing.threads import NEXT_POST, posts_of
from integrations.publishers.interface import Blog, Destination, Post
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.messages import Order, Reply, yes_and_no
from memory.records import Piece
from memory.releases import BLOG, Release


@dataclass(frozen=True)
class Outlet:
    # None for a platform that the owner posts to by hand.
    destination: Destination | None
    # Which blog, account or list it is, with no secret in it.
    place: str = ""

    def __post_init__(self) -> None:
        # With or without a last slash, it is the same place.
        object.__setattr__(self, "place", self.place.rstrip("/"))


@dataclass(frozen=True)
class Offers:
    memory: Memory
    outlets: Mapping[str, Outlet]
    embed_width: Callable[[], str]

    @property
    def blog(self) -> Blog:
        return cast(Blog, self.outlets[BLOG].destination)

    def article(self, piece: Piece, date: datetime | None = None) -> Post:
        """The piece's current version, as readers would get it."""
        version, excerpts = self.memory.pieces.version(piece), self.memory.pieces.excerpts(piece)
        held, versions = self.memory.releases.on_the_blog(piece.id), self.memory.pieces.versions(piece)
        title, date = for_readers(version.title, excerpts), date or datetime.now().astimezone()
        home, is_owners = self.memory.store.kept("home id"), version.origin == "submitted"
        old = Post(**held.post) if held and held.post.get("is_old") and held.place == self.place_of(BLOG) else None
        return Post(
            title=title,
            body=version.body if is_owners else with_references(version.body, excerpts),
            # The same for every try at one piece, so that whatever an earlier one left behind is found again.
            marker=uuid.uuid5(uuid.NAMESPACE_OID, f"{home} {piece.id} {versions[0].digest}").hex,
            description=for_readers(version.description, excerpts),
            slug=old.slug if old else slug_of(piece, title),
            tags=piece.tags,
            categories=piece.categories,
            date=held.post["date"] if held and (held.is_public or old) else date.isoformat(timespec="seconds"),
            language=piece.language,
            image=version.image,
            image_alt=for_readers(version.image_alt, excerpts),
            embed_width=self.embed_width(),
            front_matter=version.front_matter,
            is_owners=is_owners,
            owners_tags=[] if is_owners else owners_tags(piece, versions),
            is_old=old is not None,
        )

    def parts(self, piece: Piece, date: datetime) -> list[Post]:
        """Of a piece for one channel, those that have not gone out yet."""
        whole, pieces = self.article(piece, date), self.memory.pieces
        texts = (
            posts_of(piece, pieces.version(piece), pieces.excerpts(piece)) if piece.channel in LIMITS else [whole.body]
        )
        gone = {
            release.part
            for release in self.memory.releases.in_state("reserved", "sent", "uncertain", "handed", piece=piece.id)
        }
        if self.outlets[piece.channel].destination is None:
            # The owner is handed the whole thread at once.
            texts = [NEXT_POST.join(texts)]
        return [
            replace(whole, body=text, marker=uuid.uuid4().hex, part=part, parts=len(texts))
            for part, text in enumerate(texts, 1)
            if part not in gone
        ]

    def make(self, piece: Piece | None, destination: str, post: Post, delay: float = 0) -> Release:
        """For the piece's current version. It still needs an approval."""
        bound: dict[str, Any] = {"digest": ""}
        if piece:
            bound = {"piece": piece.id, "version": piece.version, "digest": self.memory.pieces.version(piece).digest}
        return self.memory.releases.offer(destination=destination, post=asdict(post), delay=delay, **bound)

    def approve(self, release: Release, message: int | None, due: float, **columns: Any) -> None:
        """Only for a command of the owner's, which `message` holds, or for their standing approval."""
        columns |= {"approved_by": message, "due_at": due, "next_try_at": due, "tries": 0}
        self.memory.releases.move(release, "approved", place=self.place_of(release.destination), **columns)

    def place_of(self, destination: str) -> str:
        return self.outlets[destination].place if destination in self.outlets else ""


def ask_about(release: Release, question: str) -> Reply:
    """For an offer that is not an article's publication."""
    which = {"send": release.id}
    buttons = yes_and_no("Yes", Order("release", which), "No", Order("skip_send", which))
    return Reply(f"{question}\n\nAnswer **yes** or **no**.", "question", piece=release.piece, buttons=buttons)
