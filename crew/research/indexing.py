"""Brings the index up to date with a source, reading only what changed."""

import itertools
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Protocol, runtime_checkable

from crew.research.labels import without_labelled_parts
from crew.research.marks import marks_itself
from crew.research.own_sources import POSTS
from crew.research.passages import passages
from crew.research.withheld import NOTES
from crew.text.language import listed
from integrations.documents import Document
from integrations.errors import InputError, MastheadError, ServiceError
from integrations.markdown import outside_code
from integrations.models.embeddings import Embedder
from integrations.notes_folder import NotesFolder
from memory.index import Entry, Index, Passage

BATCH_SECONDS = 0.05
HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def listing(self) -> dict[str, str]:
        """Each document's place, with a stamp that changes when the document does."""

    def read(self, place: str) -> Document: ...

    def is_gone(self, place: str) -> bool:
        """Asked of whatever a listing left out, since listings can be partial."""


@runtime_checkable
class Remote(Protocol):
    """A source that is slow to list."""

    def latest_change(self) -> str:
        """Takes one request, and differs once anything has changed. Empty if that cannot be told."""


@dataclass(frozen=True)
class Indexer:
    index: Index
    progress: Callable[[str], None]
    redact: Callable[[str], str]

    def sync(self, source: Source, failures: dict[str, str]) -> None:
        """`failures` gets what went wrong with each place."""
        listing, indexed = source.listing(), self.index.stamps(source.name)
        # A note that was moved or renamed is known again by its passages.
        gone: dict[str, str] = {}
        for place in indexed.keys() - listing.keys():
            if source.is_gone(place):
                gone |= dict.fromkeys(self.index.texts(source.name, place), place)
                self.index.drop(source.name, place)
        changed = iter(sorted(listing.items() - indexed.items()))
        total, done = len(listing.items() - indexed.items()), 0
        while done < total:
            # Stored in batches: each is kept if the rest is interrupted, and none holds the store for long.
            batch, until = [], time.monotonic() + BATCH_SECONDS
            try:
                for place, stamp in itertools.islice(changed, 100):
                    entry, found = self._read(source, Entry(source.name, place, stamp), failures)
                    former = next((gone[passage.text] for passage in found if passage.text in gone), "")
                    former = former or (self.index.moved_from(source.name, place) if place in indexed else "")
                    batch.append((replace(entry, moved_from=former), found))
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

    def _read(self, source: Source, entry: Entry, failures: dict[str, str]) -> tuple[Entry, list[Passage]]:
        place = f"{source.name}/{entry.place}"
        if isinstance(source, NotesFolder):
            entry = replace(entry, link_targets=source.link_targets(entry.place))
        try:
            document = source.read(entry.place)
        except ServiceError:
            raise
        except MastheadError as error:
            # Indexed as empty, so that it is not tried again until it changes.
            failures[place] = str(error) if isinstance(error, InputError) else f"{entry.place}: {error}"
            return entry, []
        if not all(comment.closed for comment in document.comments):
            failures[place] = f"{place} has a comment that is never closed, so the rest of it is left out."
        day = str(document.meta.get("date") or "")[:10]
        aliases = listed(document.meta.get("aliases"))
        if source.name == "notes" and (name := PurePosixPath(entry.place).stem) != document.title:
            aliases.append(name)
        in_the_text = [tag[1] for tag in outside_code(HASHTAG, document.text)] if source.name in NOTES else []
        text = without_labelled_parts(document.text) if source.name in NOTES else document.text
        entry = replace(
            entry,
            title=self.redact(document.title),
            date=day,
            private=source.name in NOTES and marks_itself(document),
            aliases=aliases,
            tags=list(dict.fromkeys([*listed(document.meta.get("tags")), *in_the_text])),
            categories=listed(document.meta.get("categories")) if source.name in POSTS else [],
            address=str(document.meta.get("address") or "") if source.name in POSTS else "",
            changed=str(document.meta.get("changed") or day)[:10],
            has_comments=bool(document.comments) or text != document.text,
        )
        return entry, passages(self.redact(text), keep_wikilinks=True)
