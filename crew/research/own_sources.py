"""Sources that Masthead keeps itself: what the owner said in chat, and what they published."""

from dataclasses import dataclass

from crew.checking.sentences import plain
from integrations.comments import without_comments
from integrations.documents import Document
from memory import Memory
from memory.messages import Message

# A search would otherwise find the last time that it was asked for.
SEARCHES = ("search_notes", "search_web", "recall", "search_notion")


@dataclass(frozen=True)
class ConversationSource:
    """The team's own replies are never a source."""

    memory: Memory
    name: str = "conversation"

    def listing(self) -> dict[str, str]:
        return self.memory.conversation.days()

    def read(self, place: str) -> Document:
        said = [without_comments(m.text) for m in self.memory.conversation.said_on(place) if _tells_something(m)]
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
        return Document(version.title, without_comments(plain(version.body)), {"date": release.post["date"]})

    def is_gone(self, place: str) -> bool:
        return True


def _tells_something(message: Message) -> bool:
    is_a_request = message.order or message.text.startswith("/") or message.text.endswith("?")
    return not is_a_request and not any(order.name in SEARCHES for order in message.done)
