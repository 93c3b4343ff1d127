"""One search over all of the owner's own material."""

import contextlib
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crew.checking.sentences import sentences_by_line
from crew.research.indexing import Indexer, Remote, Source
from crew.research.own_sources import POSTS, ArchiveSource
from crew.research.passages import LINK, WIKILINK, note_of, without_wikilinks
from crew.research.withheld import UNNAMED, Withheld, only_in_hidden_parts
from crew.text.language import content_roots, content_words
from integrations.errors import MastheadError, ServiceError
from integrations.files import readable_name
from integrations.models.embeddings import Embedder
from integrations.notes_folder import NotesFolder
from memory.index import Entry, Index
from memory.records import Excerpt

if TYPE_CHECKING:
    from crew.research.ranking import Ranking

# These are read before every search, as is a blog's archive when it is due. The others are slow to list, and are
# first read by the source refresh recipe.
LOCAL = ("notes", "conversation", "published")
PART_CHARACTERS = 500
EMBEDDING_SECONDS_A_TURN = 3
# One piece of work makes several searches.
REMOTE_TRUSTED_SECONDS = 20


@dataclass(frozen=True)
class Hit:
    source: str
    place: str
    title: str
    date: str
    heading: str
    text: str
    has_comments: bool = False
    withheld: bool = False
    tags: Sequence[str] = ()
    address: str = ""

    def excerpt(self) -> Excerpt:
        if self.address:
            return Excerpt("post", self.text, self.title, self.address, date=self.date)
        return Excerpt("note", self.text, self.title, f"{self.source}/{self.place}", date=self.date)


class Library:
    """What it returns may go to a model: withheld notes, their names, comments and secrets are left out here."""

    def __init__(
        self,
        index: Index,
        sources: Sequence[Source],
        embedder: Embedder | None,
        withheld: Withheld,
        redact: Callable[[str], str],
        progress: Callable[[str], None],
        zone: tzinfo,
    ) -> None:
        self._zone = zone
        self._index, self._embedder, self._progress, self._redact = index, embedder, progress, redact
        self.sources = {source.name: source for source in sources}
        self._indexer, self.withheld = Indexer(index, progress, redact), withheld
        self._refreshing = {name: threading.Lock() for name in self.sources}
        self._unreported: dict[str, str] = {}
        self._remote = {source.name: source for source in sources if isinstance(source, Remote)}
        self._hidden: dict[str, tuple[str, frozenset[str]]] = {}
        self._trusted_until: dict[str, float] = {}

    @property
    def embedder(self) -> Embedder | None:
        """None for a while after it has failed."""
        return None if self._embedder is None or self._embedder.is_resting else self._embedder

    def refresh(self, names: Collection[str] = (), seconds: float = EMBEDDING_SECONDS_A_TURN) -> list[str]:
        """Syncs what changed, then embeds until `seconds` have passed. Returns what could not be done, and why."""
        deadline = time.monotonic() + seconds
        failures = self.sync(names or [*LOCAL, *self._due_archives()])
        unreadable, self._unreported = self._unreported, {}
        # A failure names its note, and is passed on with a reply or a draft.
        withheld = self.withheld.among(list(unreadable))
        failures += [failure for place, failure in unreadable.items() if place not in withheld]
        try:
            if embedder := self.embedder:
                self._indexer.embed(embedder, deadline)
        except ServiceError as error:
            failures.append(f"I searched by words alone. {error}")
        finally:
            self._progress("")
        return failures

    def sync(self, names: Collection[str]) -> list[str]:
        """Reads what changed, without embedding it. Returns why a source could not be listed."""
        failures = []
        # Taking turns only saves work, and whoever has the turn needs the store to finish.
        can_wait = not self._index.store.is_held_by_this_thread
        for source in (source for name, source in self.sources.items() if name in names):
            try:
                with self._refreshing[source.name] if can_wait else contextlib.nullcontext():
                    self._indexer.sync(source, self._unreported)
            except ServiceError as error:
                failures.append(str(error))
            finally:
                self._progress("")
        return failures

    def sync_posts(self) -> list[str]:
        return self.sync(["published", *self._due_archives()])

    def entries(self, sources: Sequence[str]) -> list[Entry]:
        """Newest first. Withheld notes, and posts that readers cannot see yet, are left out."""
        self._catch_up(sources)
        withheld = self.withheld.standing().withheld
        found = (entry for entry in self._index.entries(sources) if entry.title and entry.full_place not in withheld)
        return sorted(filter(self._is_out, found), key=lambda entry: entry.date, reverse=True)

    def text_of(self, entry: Entry) -> str:
        return self.withheld.visible("\n\n".join(self._index.texts(entry.source, entry.place)))

    def sections_of(self, entry: Entry) -> list[str]:
        """A whole note, in parts that each have their heading and are short enough to cite."""
        parts: list[str] = []
        last = ""
        for passage in self._index.passages_of(entry.source, entry.place):
            if not parts or passage.heading != last or len(parts[-1]) > PART_CHARACTERS:
                parts.append(f"{passage.heading}:" if passage.heading not in ("", entry.title) else "")
            parts[-1], last = f"{parts[-1]}\n{passage.text}".strip(), passage.heading
        return list(map(self.withheld.visible, parts))

    def withheld_now(self, places: Collection[str]) -> set[str]:
        """Those that are withheld at this moment, also by a mark made since the last search."""
        if not places:
            return set()
        self._catch_up({place.partition("/")[0] for place in places})
        changed = {place for place in places if self._has_changed(place)}
        if changed and self.sync(["notes"]):
            # Whether these are marked cannot be known, so they count as marked.
            return self.withheld.among(list(places)) | set(filter(self._exists, changed))
        return self.withheld.among(list(places))

    def withheld_parts_of(self, excerpt: Excerpt) -> list[str]:
        """What has been set aside since the excerpt was taken, though its note is still open."""
        hidden = self._hidden_roots(excerpt.place)
        if hidden & content_roots(excerpt.original):
            return [excerpt.text]
        lines = sentences_by_line(excerpt.text) if hidden else []
        told = [line for line in lines if hidden & content_roots(line.replace(UNNAMED, ""))]
        return [*told, *self._withheld_names_in(excerpt)]

    def _hidden_roots(self, place: str) -> frozenset[str]:
        """Of the words that a note has only under a label or in a comment."""
        name, _, path = place.partition("/")
        stamp = self._index.stamp(name, path)
        if name not in self.sources or not self._index.has_comments(name, path):
            return frozenset()
        if self._hidden.get(place, ("",))[0] != stamp:
            with contextlib.suppress(MastheadError):
                self._hidden[place] = stamp, only_in_hidden_parts(self.sources[name].read(path))
        return self._hidden.get(place, ("", frozenset[str]()))[1]

    def _withheld_names_in(self, excerpt: Excerpt) -> list[str]:
        source, _, path = excerpt.place.partition("/")
        links = (link for text in self._index.texts(source, path) for link in WIKILINK.finditer(text))
        names = (without_wikilinks(link[0]) for link in links if self.withheld.leads_to_one(link))
        return [name for name in dict.fromkeys(names) if name and name in excerpt.text]

    def without_withheld_names(self, text: str) -> str:
        """For text that did not come through a search."""
        if WIKILINK.search(text) or any(map(note_of, LINK.finditer(text))):
            self.sync(["notes"])
        return self.withheld.without_names(text)

    def holds_back(self, file: Path) -> bool:
        """Whether a file that the owner attaches is one of the withheld notes."""
        folder = self.sources["notes"]
        if isinstance(folder, NotesFolder) and file.is_relative_to(folder.folder.resolve()):
            self.sync(["notes"])
        return self.withheld.has_file(file)

    def places_of(self, files: Sequence[Path]) -> list[str]:
        """Of those that are in the notes folder."""
        source = self.sources["notes"]
        assert isinstance(source, NotesFolder)
        folder = source.folder.resolve()
        inside = (file.relative_to(folder) for file in map(Path.resolve, files) if file.is_relative_to(folder))
        return [f"notes/{readable_name(file.as_posix())}" for file in inside]

    def has_links(self, place: str) -> bool:
        source, _, path = place.partition("/")
        return any("[[" in text for text in self._index.texts(source, path))

    def search(self, query: str, limit: int, *, sources: Collection[str] = (), since: str = "") -> list[Hit]:
        """`since` is a date, as in 2026-03-01."""
        self._catch_up(sources or self.sources)
        hits = self._ranked(query, limit, sources, since, self.withheld.standing().withheld)
        withheld = self.withheld_now({f"{hit.source}/{hit.place}" for hit in hits})
        visible = self.withheld.visible
        return [
            replace(hit, title=visible(hit.title), heading=visible(hit.heading), text=visible(hit.text))
            for hit in hits
            if f"{hit.source}/{hit.place}" not in withheld and self._is_out(hit)
        ]

    def search_for_the_owners_eyes(self, query: str, limit: int, sources: Collection[str], since: str) -> list[Hit]:
        """Withheld notes too. What it returns must go nowhere but the owner's own screen."""

        def shown(text: str) -> str:
            return self._redact(without_wikilinks(text))

        withheld = self.withheld.standing().withheld
        return [
            replace(
                hit,
                title=shown(hit.title),
                heading=shown(hit.heading),
                text=shown(hit.text),
                withheld=f"{hit.source}/{hit.place}" in withheld,
            )
            for hit in self._ranked(query, limit, sources, since, set())
        ]

    def _ranked(self, query: str, limit: int, sources: Collection[str], since: str, but_not: set[str]) -> list[Hit]:
        def allowed(document: dict[str, Any]) -> bool:
            wanted = (not sources or document["source"] in sources) and document["date"] >= since
            return wanted and f"{document['source']}/{document['place']}" not in but_not

        words = [word for word in query.split() if content_words(word)] or query.split()
        vector = None
        if (embedder := self.embedder) and embedder.is_downloaded:
            with contextlib.suppress(ServiceError):
                vector = embedder.embed([query])[0]
        with self._index.store.lock:
            best = self._ranking.best(words, vector, limit, allowed if sources or since or but_not else None)
        return [
            Hit(
                document["source"],
                document["place"],
                document["title"],
                document["date"],
                passage.heading,
                passage.text,
                document["has_comments"],
                tags=tuple(document["tags"]),
                address=document["address"],
            )
            for document, passage_id, _ in best
            for passage in self._index.passages(passage_id)
        ]

    def _catch_up(self, names: Collection[str]) -> None:
        """A note may have been marked private there since the last refresh. If it is down, the index stands."""
        for name, source in self._remote.items():
            is_due = name in names and time.monotonic() > self._trusted_until.get(name, 0)
            if is_due and self._index.stamps(name):
                with contextlib.suppress(MastheadError):
                    latest, key = source.latest_change(), f"latest change in {name}"
                    if not (latest and latest == self._index.store.kept(key)) and not self.sync([name]):
                        self._index.store.keep(key, latest)
                self._trusted_until[name] = time.monotonic() + REMOTE_TRUSTED_SECONDS

    def _due_archives(self) -> list[str]:
        return [name for name, source in self.sources.items() if isinstance(source, ArchiveSource) and source.is_due]

    def _is_out(self, found: Entry | Hit) -> bool:
        """A post is dated by the owner's clock or by this machine's, and either may be a day ahead."""
        return found.source not in POSTS or found.date <= str(max(date.today(), datetime.now(self._zone).date()))

    def _has_changed(self, place: str) -> bool:
        source, _, path = place.partition("/")
        folder = self.sources.get(source)
        return isinstance(folder, NotesFolder) and folder.stamp(path) != self._index.stamp(source, path)

    def _exists(self, place: str) -> bool:
        folder = self.sources["notes"]
        return isinstance(folder, NotesFolder) and bool(folder.stamp(place.removeprefix("notes/")))

    @cached_property
    def _ranking(self) -> "Ranking":
        from crew.research.ranking import Ranking

        return Ranking(self._index, self._embedder.name if self._embedder else "")
