"""One search over all of the owner's own material."""

import itertools
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from crew.language import content_words
from crew.research.passages import passages
from integrations.documents import Document
from integrations.errors import InputError, MastheadError, ServiceError
from integrations.models.embeddings import Embedder
from memory.index import Entry, Index, Passage
from memory.records import Excerpt

if TYPE_CHECKING:
    from crew.research.ranking import Ranking

# These are read before every search. The others are slow to list, and wait for the source refresh recipe.
LOCAL = ("notes", "conversation", "published")
# A chat holds asides, and an earlier piece is no source for the next.
FEED_DRAFTS = ("notes", "notion", "nextcloud")
EMBEDDING_SECONDS_A_TURN = 3
BATCH_SECONDS = 0.05


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def listing(self) -> dict[str, str]:
        """Each document's place, with a stamp that changes when the document does."""

    def read(self, place: str) -> Document: ...

    def is_gone(self, place: str) -> bool:
        """Asked of whatever a listing left out, since listings can be partial."""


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
        never_publish: Sequence[str],
        progress: Callable[[str], None],
    ) -> None:
        self._index, self.embedder, self._progress = index, embedder, progress
        self.sources = {source.name: source for source in sources}
        self._never_publish = [pattern.lower().replace("\\", "/").strip("/") for pattern in never_publish]
        self._refreshing = {name: threading.Lock() for name in self.sources}
        self._searching = threading.Lock()

    def refresh(self, names: Collection[str] = LOCAL, seconds: float = EMBEDDING_SECONDS_A_TURN) -> list[str]:
        """Syncs what changed, then embeds for up to `seconds`. Returns what could not be done, with the reason."""
        failures: list[str] = []
        try:
            for source in (source for name, source in self.sources.items() if name in names):
                try:
                    with self._refreshing[source.name]:
                        self._sync(source, failures)
                except ServiceError as error:
                    failures.append(str(error))
            self._embed(time.monotonic() + seconds)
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
            if not (for_a_draft and self._is_withheld(document))
            for passage in self._index.passages(passage_id)
        ][:limit]

    @cached_property
    def _ranking(self) -> "Ranking":
        from crew.research.ranking import Ranking

        return Ranking(self._index, self.embedder.name if self.embedder else "")

    def _sync(self, source: Source, failures: list[str]) -> None:
        listing, indexed = source.listing(), self._index.stamps(source.name)
        for place in indexed.keys() - listing.keys():
            if source.is_gone(place):
                self._index.drop(source.name, place)
        changed = iter(sorted(listing.items() - indexed.items()))
        total, done = len(listing.items() - indexed.items()), 0
        while done < total:
            # Stored in batches: each is kept if the rest is interrupted, and none holds the store for long.
            batch, until = [], time.monotonic() + BATCH_SECONDS
            try:
                for place, stamp in itertools.islice(changed, 100):
                    batch.append(self._read(source, place, stamp, failures))
                    if time.monotonic() > until:
                        break
            finally:
                with self._index.store.transaction():
                    for entry, found in batch:
                        self._index.put(entry, found)
            done += len(batch)
            if done < total:
                self._progress(f"Indexing {source.name} ({done:,} of {total:,})")

    def _read(self, source: Source, place: str, stamp: str, failures: list[str]) -> tuple[Entry, list[Passage]]:
        try:
            document = source.read(place)
        except ServiceError:
            raise
        except MastheadError as error:
            # Indexed as empty, so that it is not tried again until it changes.
            failures.append(str(error) if isinstance(error, InputError) else f"{place}: {error}")
            return Entry(source.name, place, stamp), []
        private = str(document.meta.get("never_publish", "")).lower() in ("true", "yes", "1")
        date = str(document.meta.get("date") or "")[:10]
        return Entry(source.name, place, stamp, document.title, date, private), passages(document.text)

    def _embed(self, deadline: float) -> None:
        if not (embedder := self.embedder):
            return
        self._index.use_model(embedder.name)
        waiting = self._index.without_vectors()
        for done, document in enumerate(waiting):
            found = self._index.passages(document["first"], document["count"])
            texts = [f"{passage.heading or document['title']}: {passage.text}" for passage in found]
            if len(texts) == document["count"]:
                self._index.put_vectors(
                    document["id"], embedder.embed(texts).astype("float16").tobytes(), embedder.name
                )
            if time.monotonic() > deadline:
                return
            if done % 20 == 19:
                self._progress(f"Embedding ({done + 1:,} of {len(waiting):,})")

    def _is_withheld(self, document: dict[str, Any]) -> bool:
        """A pattern names a file, a folder or a Notion page, at any depth."""
        place = f"/{document['source']}/{document['place']}".lower()
        return document["private"] or any(
            fnmatch(place, f"*/{pattern}{ending}") for pattern in self._never_publish for ending in ("", "/*", ".*")
        )
