"""The owner's own words as sources: what they said in chat, and what is on their blog."""

import time
from dataclasses import dataclass
from pathlib import PurePosixPath

from crew.checking.sentences import plain
from crew.text.language import word_count
from integrations.comments import without_comments
from integrations.documents import Document, from_markdown
from integrations.publishers.interface import Archive
from memory import Memory
from memory.messages import Message

# Those that Masthead published, the others on the blog, and those of a blog that is known by its feed.
POSTS = ("published", "archive", "feed")
# A search would otherwise find the last time that it was asked for.
SEARCHES = ("search_notes", "search_posts", "search_web", "recall", "search_notion")
# "Yes please" tells nothing, and would crowd the notes out of a search.
FEWEST_WORDS = 3


@dataclass(frozen=True)
class ConversationSource:
    """The team's own replies are never a source."""

    memory: Memory
    name: str = "conversation"

    def listing(self) -> dict[str, str]:
        return self.memory.conversation.days()

    def read(self, place: str) -> Document:
        messages = filter(_tells_something, self.memory.conversation.said_on(place))
        said = [without_comments(message.on_the_record(message.text)) for message in messages]
        return Document(f"Chat on {place}", "\n\n".join(said), {"date": place})

    def is_gone(self, place: str) -> bool:
        return True


@dataclass(frozen=True)
class PublishedSource:
    memory: Memory
    name: str = "published"

    def listing(self) -> dict[str, str]:
        return {str(piece): str(release) for piece, release in self.memory.releases.published().items()}

    def read(self, place: str) -> Document:
        piece = self.memory.pieces[int(place)]
        release = self.memory.releases.on_the_blog(piece.id)
        assert release
        version = self.memory.pieces.version(piece, release.version)
        address = release.address if release.address.startswith("http") or release.post.get("is_old") else ""
        meta = {"date": release.post["date"], "tags": release.post["tags"], "address": address}
        meta["categories"] = release.post.get("categories") or from_markdown(f"{version.front_matter}\n", "").meta.get(
            "categories"
        )
        # A wikilink may name the post by its file.
        meta["aliases"] = [PurePosixPath(release.receipt.get("id", "")).stem]
        return Document(version.title, without_comments(plain(version.body)), meta)

    def is_gone(self, place: str) -> bool:
        return True


@dataclass(frozen=True)
class ArchiveSource:
    """The posts that Masthead has no piece for."""

    name: str
    archive: Archive
    memory: Memory
    # Which blog it is, as a release has it.
    place: str
    # A server is not asked again before every search.
    rest_seconds: float

    @property
    def is_due(self) -> bool:
        return not self.rest_seconds or time.time() > self.memory.store.kept(self._last_asked, 0) + self.rest_seconds

    def listing(self) -> dict[str, str]:
        if self.rest_seconds:
            self.memory.store.keep(self._last_asked, time.time())
        held = self.memory.releases.holders(self.place)
        return {post: stamp for post, stamp in self.archive.listing().items() if post not in held}

    def read(self, place: str) -> Document:
        if not (post := self.archive.read(place)):
            return Document("", "")
        meta = {"date": post.date, "tags": list(post.tags), "address": post.address, "aliases": [post.slug]}
        return Document(post.title, without_comments(post.body), meta | {"categories": list(post.categories)})

    def is_gone(self, place: str) -> bool:
        """A feed has only the latest posts, and the older ones are still there."""
        return self.name != "feed" or not place.startswith(self.place)

    @property
    def _last_asked(self) -> str:
        return f"last listing of {self.name} {self.place}"


def _tells_something(message: Message) -> bool:
    is_a_request = message.order or message.text.endswith("?")
    is_an_answer = word_count(message.text) < FEWEST_WORDS
    return not (is_a_request or is_an_answer) and not any(order.name in SEARCHES for order in message.done)
