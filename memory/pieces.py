"""Stored pieces, with their excerpts and versions."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from memory.records import Excerpt, Finding, Piece, State, Version
from memory.store import Store, marks

NO_END = 2**62
VERSION_COLUMNS = ", ".join(field.name for field in fields(Version))


class Overtaken(Exception):
    """The piece moved on (it was cancelled, say) while this work was being done."""


class Pieces:
    def __init__(self, store: Store) -> None:
        self._store = store

    def create(self, **columns: Any) -> Piece:
        return self[self._store.insert("pieces", **columns, updated_at=time.time())]

    def __getitem__(self, piece_id: int) -> Piece:
        return self._pieces("id = ?", piece_id)[0]

    def find(self, piece_id: int) -> Piece | None:
        return next(iter(self._pieces("id = ?", piece_id)), None)

    def in_state(self, *states: State) -> list[Piece]:
        return self._pieces(f"state IN ({marks(states)}) ORDER BY id", *states)

    def count(self, *states: State) -> int:
        return int(self._store.value(f"SELECT count(*) FROM pieces WHERE state IN ({marks(states)})", *states))

    def newest(self, states: Sequence[State], limit: int, before: int = NO_END) -> list[dict[str, Any]]:
        where = f"state IN ({marks(states)}) AND id < ? ORDER BY id DESC LIMIT ?"
        return self._store.rows(
            f"SELECT id, title, state, updated_at FROM pieces WHERE {where}", *states, before, limit
        )

    def family(self, piece: Piece) -> list[Piece]:
        """The same piece in each of its languages."""
        return self._pieces("id = ?1 OR parent = ?1 ORDER BY id", piece.parent or piece.id)

    def first_written(self, start: float, end: float, *, but_not: str) -> list[Piece]:
        """Those whose first version is from that time, and does not have the origin `but_not`."""
        firsts = "SELECT piece FROM versions WHERE number = 1 AND created_at >= ? AND created_at < ? AND origin != ?"
        return self._pieces(f"id IN ({firsts}) ORDER BY id", start, end, but_not)

    def started_from(self, said: str, forwarded: str, own_draft: str, states: Sequence[State]) -> Piece | None:
        where = f"state IN ({marks(states)}) AND said = ? AND forwarded = ? AND own_draft = ? ORDER BY id LIMIT 1"
        return next(iter(self._pieces(where, *states, said, forwarded, own_draft)), None)

    def listing(self) -> list[dict[str, Any]]:
        return self._store.rows("SELECT id, title, state, version FROM pieces ORDER BY id")

    def move(self, piece: Piece, state: State, **columns: Any) -> Piece:
        """Compare-and-swap: of several who read the same piece, one gets to move it."""
        columns |= {"state": state, "step": piece.step + 1, "updated_at": time.time()}
        if not self._store.update("pieces", {"id": piece.id, "step": piece.step}, **columns):
            raise Overtaken
        return self[piece.id]

    def check_unmoved(self, piece: Piece) -> None:
        if self._store.value("SELECT step FROM pieces WHERE id = ?", piece.id) != piece.step:
            raise Overtaken

    def annotate(self, piece: Piece, **columns: Any) -> None:
        """Changes what work in progress does not depend on, such as tags."""
        self._store.update("pieces", {"id": piece.id}, **columns)

    def excerpts(self, piece: Piece) -> list[Excerpt]:
        sql = "SELECT kind, text, title, place, number, original, caveat FROM excerpts WHERE piece = ? ORDER BY number"
        return [Excerpt(**row) for row in self._store.rows(sql, piece.id)]

    def save_excerpts(self, piece: Piece, excerpts: Iterable[Excerpt]) -> None:
        """Adds the new ones. A known number takes the new text, as when a misheard name is corrected."""
        sql = """INSERT INTO excerpts (piece, kind, text, title, place, number, original, caveat, read_at)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET text = excluded.text"""
        for excerpt in excerpts:
            self._store.rows(sql, piece.id, *asdict(excerpt).values(), time.time())

    def forget_excerpts(self, piece: Piece) -> None:
        self._store.rows("DELETE FROM excerpts WHERE piece = ?", piece.id)

    def add_version(self, piece: Piece, version: Version) -> Version:
        last = self._store.value("SELECT max(number) FROM versions WHERE piece = ?", piece.id) or 0
        version = replace(version, number=last + 1)
        self._store.insert("versions", **asdict(version), piece=piece.id, created_at=time.time())
        return version

    def versions(self, piece: Piece) -> list[Version]:
        """Oldest first."""
        return self._versions(piece, "ORDER BY number")

    def version(self, piece: Piece, number: int | None = None) -> Version:
        return self._versions(piece, "AND number = ?", number or piece.version)[0]

    def _versions(self, piece: Piece, condition: str, *values: Any) -> list[Version]:
        """Without the findings that the owner has since settled."""
        confirmed = self._store.rows("SELECT text FROM excerpts WHERE piece = ? AND kind = 'confirmed'", piece.id)
        settled = {row["text"] for row in confirmed}
        rows = self._store.rows(
            f"SELECT {VERSION_COLUMNS} FROM versions WHERE piece = ? {condition}", piece.id, *values
        )
        for row in rows:
            row["findings"] = [Finding(**found) for found in row["findings"] if found["sentence"] not in settled]
        return [Version(**row) for row in rows]

    def _pieces(self, where: str, *values: Any) -> list[Piece]:
        rows = self._store.rows(f"SELECT * FROM pieces WHERE {where}", *values)
        return [Piece(state=State(row.pop("state")), **row) for row in rows]
