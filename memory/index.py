"""The search index: documents, their passages, and the passages' words and vectors."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from memory.store import Store, marks

MAX_QUERY_WORDS = 40
# Scripts that put no spaces between words. They are indexed as overlapping pairs of characters.
UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


@dataclass(frozen=True)
class Passage:
    heading: str
    text: str


@dataclass(frozen=True)
class Entry:
    """A document as the index knows it."""

    source: str
    place: str
    # Changes when the document does.
    stamp: str
    title: str = ""
    date: str = ""
    # It marks itself as never to be published.
    private: bool = False
    link_targets: Sequence[str] = ()
    aliases: Sequence[str] = ()
    moved_from: str = ""
    has_comments: bool = False
    tags: Sequence[str] = ()
    categories: Sequence[str] = ()
    # Where readers find it, if it is a post.
    address: str = ""
    # The day on which it was added or last changed.
    changed: str = ""

    @property
    def full_place(self) -> str:
        return f"{self.source}/{self.place}"


class Index:
    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def generation(self) -> int:
        """Changes with every write, by any process."""
        return int(self.store.kept("index generation", 0))

    def stamps(self, source: str) -> dict[str, str]:
        rows = self.store.rows("SELECT place, stamp FROM documents WHERE source = ?", source)
        return {row["place"]: row["stamp"] for row in rows}

    def stamp(self, source: str, place: str) -> str:
        return self.store.value("SELECT stamp FROM documents WHERE source = ? AND place = ?", source, place) or ""

    def has_comments(self, source: str, place: str) -> bool:
        sql = "SELECT has_comments FROM documents WHERE source = ? AND place = ?"
        return bool(self.store.value(sql, source, place))

    def entries(self, sources: Sequence[str]) -> list[Entry]:
        """Also those with no text."""
        columns = ", ".join(field.name for field in fields(Entry))
        sql = f"SELECT {columns} FROM documents WHERE source IN ({marks(sources)})"
        return [Entry(**row) for row in self.store.rows(sql, *sources)]

    def texts(self, source: str, place: str) -> list[str]:
        return [passage.text for passage in self.passages_of(source, place)]

    def passages_of(self, source: str, place: str) -> list[Passage]:
        sql = """SELECT heading, text FROM documents JOIN passages ON passages.id BETWEEN first AND first + count - 1
                 WHERE source = ? AND place = ?"""
        return [Passage(**row) for row in self.store.rows(sql, source, place)]

    def moved_from(self, source: str, place: str) -> str:
        return self.store.value("SELECT moved_from FROM documents WHERE source = ? AND place = ?", source, place) or ""

    def changes_to(self, sources: Sequence[str]) -> tuple[int, ...]:
        """Differs after any write to these sources, since a document that is read again gets a new id."""
        sql = f"SELECT count(*), max(id) FROM documents WHERE source IN ({marks(sources)})"
        return tuple(self.store.rows(sql, *sources)[0].values())

    def put(self, entry: Entry, passages: Sequence[Passage]) -> None:
        with self.store.transaction():
            self.drop(entry.source, entry.place)
            first = (self.store.value("SELECT max(id) FROM passages") or 0) + 1
            self.store.insert("documents", **vars(entry), first=first, count=len(passages))
            numbered = list(enumerate(passages, first))
            self.store.each("INSERT INTO passages VALUES (?, ?, ?)", ((n, p.heading, p.text) for n, p in numbered))
            # These find the document as a whole, so its first passage stands for it.
            labels = {first: " ".join([*entry.aliases, *entry.tags, *_spelt_dates(entry.date)])}
            self.store.each(
                "INSERT INTO passage_words (rowid, context, text) VALUES (?, ?, ?)",
                ((n, _spaced(f"{entry.title} {p.heading} {labels.get(n, '')}"), _spaced(p.text)) for n, p in numbered),
            )

    def drop(self, source: str, place: str) -> None:
        with self.store.transaction():
            sql = "DELETE FROM documents WHERE source = ? AND place = ? RETURNING first, first + count - 1 AS last"
            for row in self.store.rows(sql, source, place):
                for table in ("passages", "passage_words"):
                    self.store.rows(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", row["first"], row["last"])
            self._changed()

    def drop_source(self, source: str) -> None:
        for place in self.stamps(source):
            self.drop(source, place)

    def erase(self, source: str, places: Iterable[str]) -> None:
        for place in places:
            self.drop(source, place)
        # Deleted words stay in the index's older segments until these are merged.
        self.store.rows("INSERT INTO passage_words (passage_words) VALUES ('optimize')")

    def documents(self) -> list[dict[str, Any]]:
        """In the order of their passages."""
        return self.store.rows("SELECT * FROM documents WHERE count > 0 ORDER BY first")

    def passages(self, first: int, count: int = 1) -> list[Passage]:
        sql = "SELECT heading, text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id"
        return [Passage(**row) for row in self.store.rows(sql, first, first + count - 1)]

    def matches(self, words: Sequence[str], limit: int) -> list[tuple[int, float]]:
        """Passage ids with their BM25 scores, best first."""
        # Each term is quoted, so that nothing in a query is read as FTS5 syntax.
        terms = [term.replace('"', "") for word in words for term in _spaced(word).split()][:MAX_QUERY_WORDS]
        match = " OR ".join(f'"{term}"' + ("*" if len(term) == 1 and UNSPACED.match(term) else "") for term in terms)
        sql = """SELECT rowid, -bm25(passage_words, 0.5, 1) AS score FROM passage_words
                 WHERE passage_words MATCH ? ORDER BY score DESC LIMIT ?"""
        return [(row["rowid"], row["score"]) for row in self.store.rows(sql, match, limit)] if match else []

    def use_model(self, name: str) -> None:
        """Two models' vectors cannot be compared, so a change of model throws the old ones away."""
        if self.store.kept("embedding model") != name:
            with self.store.transaction():
                self.store.rows("DELETE FROM vectors")
                self.store.keep("embedding model", name)
                self._changed()

    def without_vectors(self) -> list[dict[str, Any]]:
        sql = "SELECT * FROM documents WHERE count > 0 AND id NOT IN (SELECT document FROM vectors) ORDER BY id"
        return self.store.rows(sql)

    def put_vectors(self, document: int, matrix: bytes, model: str) -> None:
        with self.store.transaction():
            if self.store.kept("embedding model") == model:
                sql = "INSERT OR REPLACE INTO vectors SELECT id, ? FROM documents WHERE id = ?"
                self.store.rows(sql, matrix, document)
                self._changed()

    def vectors(self, documents: Sequence[int], model: str) -> dict[int, bytes]:
        if self.store.kept("embedding model") != model:
            return {}
        sql = "SELECT * FROM vectors WHERE document IN (SELECT value FROM json_each(?))"
        return {row["document"]: row["matrix"] for row in self.store.rows(sql, documents)}

    def _changed(self) -> None:
        self.store.keep("index generation", self.generation + 1)


def _spaced(text: str) -> str:
    return UNSPACED.sub(lambda run: f" {' '.join(run[0][n : n + 2] for n in range(len(run[0])))} ", text)


def _spelt_dates(day: str) -> list[str]:
    try:
        return [day, f"{date.fromisoformat(day):%B}"]
    except ValueError:
        return []
