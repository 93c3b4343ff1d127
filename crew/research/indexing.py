"""Brings the index up to date with a source, reading only what changed."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from crew.research.passages import passages
from crew.research.withheld import marks_itself
from integrations.documents import Document
from integrations.errors import InputError, MastheadError, ServiceError
from integrations.models.embeddings import Embedder
from memory.index import Entry, Index, Passage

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
class Indexer:
    index: Index
    progress: Callable[[str], None]

    def sync(self, source: Source, failures: list[str]) -> None:
        listing, indexed = source.listing(), self.index.stamps(source.name)
        for place in indexed.keys() - listing.keys():
            if source.is_gone(place):
                self.index.drop(source.name, place)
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
                with self.index.store.transaction():
                    for entry, found in batch:
                        self.index.put(entry, found)
            done += len(batch)
            if done < total:
                self.progress(f"Indexing {source.name} ({done:,} of {total:,})")

    def embed(self, embedder: Embedder, deadline: float) -> None:
        self.index.use_model(embedder.name)
        waiting = self.index.without_vectors()
        for done, document in enumerate(waiting):
            found = self.index.passages(document["first"], document["count"])
            texts = [f"{passage.heading or document['title']}: {passage.text}" for passage in found]
            if len(texts) == document["count"]:
                self.index.put_vectors(document["id"], embedder.embed(texts).astype("float16").tobytes(), embedder.name)
            if time.monotonic() > deadline:
                return
            if done % 20 == 19:
                self.progress(f"Embedding ({done + 1:,} of {len(waiting):,})")

    def _read(self, source: Source, place: str, stamp: str, failures: list[str]) -> tuple[Entry, list[Passage]]:
        try:
            document = source.read(place)
        except ServiceError:
            raise
        except MastheadError as error:
            # Indexed as empty, so that it is not tried again until it changes.
            failures.append(str(error) if isinstance(error, InputError) else f"{place}: {error}")
            return Entry(source.name, place, stamp), []
        private = marks_itself(document.meta)
        date = str(document.meta.get("date") or "")[:10]
        return Entry(source.name, place, stamp, document.title, date, private), passages(document.text)
