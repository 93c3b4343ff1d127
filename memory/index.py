"""The search index: passages of documents, found by their words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.store import Store

MAX_QUERY_WORDS = 40


@dataclass(frozen=True)
class Hit:
    source: str
    place: str
    title: str
    text: str
    private: bool


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store

    def stamps(self, source: str) -> dict[str, str]:
        """For each place, the stamp that it had when it was indexed."""
        rows = self._store.rows("SELECT place, stamp FROM documents WHERE source = ?", source)
        return {row["place"]: row["stamp"] for row in rows}

    def put(self, source: str, place: str, stamp: str, title: str, passages: Sequence[str], *, private: bool) -> None:
        with self._store.transaction():
            self.drop(source, place)
            document = self._store.insert(
                "documents", source=source, place=place, stamp=stamp, title=title, private=private
            )
            for text in passages:
                passage = self._store.insert("passages", document=document, text=text)
                self._store.rows(
                    "INSERT INTO passage_words (rowid, title, text) VALUES (?, ?, ?)", passage, title, text
                )

    def drop(self, source: str, place: str) -> None:
        with self._store.transaction():
            document = self._store.value("SELECT id FROM documents WHERE source = ? AND place = ?", source, place)
            self._store.rows(
                "DELETE FROM passage_words WHERE rowid IN (SELECT id FROM passages WHERE document = ?)",
                document,
            )
            self._store.rows("DELETE FROM passages WHERE document = ?", document)
            self._store.rows("DELETE FROM documents WHERE id = ?", document)

    def clear(self, source: str) -> None:
        for place in self.stamps(source):
            self.drop(source, place)
        # Deleted words stay in the index's older segments until these are merged.
        self._store.rows("INSERT INTO passage_words (passage_words) VALUES ('optimize')")

    def search(self, query: str, limit: int) -> list[Hit]:
        # Each word is quoted, so that nothing in a query is read as FTS5 syntax.
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)[:MAX_QUERY_WORDS])
        sql = """
            SELECT source, place, documents.title, passages.text, private
            FROM (SELECT rowid, rank FROM passage_words WHERE passage_words MATCH ? ORDER BY rank LIMIT ?) AS found
            JOIN passages ON passages.id = found.rowid JOIN documents ON documents.id = passages.document
            ORDER BY found.rank
        """
        return [Hit(**row) for row in self._store.rows(sql, match, limit)] if match else []
