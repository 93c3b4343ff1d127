"""One search over all of the owner's own material."""

import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from crew.language import content_words
from crew.research.indexing import Indexer, Source
from crew.research.withheld import Withheld
from integrations.errors import ServiceError
from integrations.models.embeddings import Embedder
from memory.index import Index
from memory.records import Excerpt

if TYPE_CHECKING:
    from crew.research.ranking import Ranking

# These are read before every search. The others are slow to list, and wait for the source refresh recipe.
LOCAL = ("notes", "conversation", "published")
# A chat holds asides, and an earlier piece is no source for the next.
FEED_DRAFTS = ("notes", "notion", "nextcloud")
EMBEDDING_SECONDS_A_TURN = 3


@dataclass(frozen=True)
class Hit:
    source: str
    place: str
    title: str
    date: str
    heading: str
    text: str

    def excerpt(self) -> Excerpt:
        return Excerpt("note", self.text, self.title, f"{self.source}/{self.place}")


class Library:
    def __init__(
        self,
        index: Index,
        sources: Sequence[Source],
        embedder: Embedder | None,
        withheld: Withheld,
        progress: Callable[[str], None],
    ) -> None:
        self._index, self.embedder, self._progress = index, embedder, progress
        self.sources = {source.name: source for source in sources}
        self._indexer, self._withheld = Indexer(index, progress), withheld
        self._refreshing = {name: threading.Lock() for name in self.sources}
        self._searching = threading.Lock()

    def refresh(self, names: Collection[str] = LOCAL, seconds: float = EMBEDDING_SECONDS_A_TURN) -> list[str]:
        """Syncs what changed, then embeds for up to `seconds`. Returns what could not be done, with the reason."""
        failures: list[str] = []
        try:
            for source in (source for name, source in self.sources.items() if name in names):
                try:
                    with self._refreshing[source.name]:
                        self._indexer.sync(source, failures)
                except ServiceError as error:
                    failures.append(str(error))
            if self.embedder:
                self._indexer.embed(self.embedder, time.monotonic() + seconds)
        except ServiceError as error:
            self.embedder = None
            failures.append(f"I searched by words alone. {error}")
        finally:
            self._progress("")
        return failures

    def search(
        self, query: str, limit: int, *, sources: Collection[str] = (), since: str = "", for_a_draft: bool = False
    ) -> list[Hit]:
        """`since` is a date, as in 2026-03-01."""

        def allowed(document: dict[str, Any]) -> bool:
            return (not sources or document["source"] in sources) and document["date"] >= since

        words = [word for word in query.split() if content_words(word)] or query.split()
        vector = self.embedder.embed([query])[0] if self.embedder and self.embedder.is_downloaded else None
        with self._searching:
            best = self._ranking.best(
                words, vector, limit * (4 if for_a_draft else 1), allowed if sources or since else None
            )
        return [
            Hit(
                document["source"],
                document["place"],
                document["title"],
                document["date"],
                passage.heading,
                passage.text,
            )
            for document, passage_id, _ in best
            if not (for_a_draft and document in self._withheld)
            for passage in self._index.passages(passage_id)
        ][:limit]

    @cached_property
    def _ranking(self) -> "Ranking":
        from crew.research.ranking import Ranking

        return Ranking(self._index, self.embedder.name if self.embedder else "")
