"""Approvals, and the one send that each allows."""

import time
import uuid
from dataclasses import dataclass
from typing import Any, Literal

from memory.records import Piece, Version
from memory.store import Store

ReleaseState = Literal["approved", "reserved", "sent", "void"]


@dataclass(frozen=True)
class Release:
    id: int
    piece: int
    version: int
    destination: str
    digest: str
    approved_by: int | None
    approved_at: float
    state: ReleaseState
    # Travels with the post, so that a send with no clear outcome can be looked for.
    marker: str
    address: str
    receipt: dict[str, str]


class Releases:
    def __init__(self, store: Store) -> None:
        self._store = store

    def approve(self, piece: Piece, version: Version, destination: str, message_id: int) -> None:
        earlier = self.last_sent(piece, destination)
        if earlier:
            self.mark(earlier, "void")
        self._store.insert(
            "releases",
            piece=piece.id,
            version=version.number,
            destination=destination,
            digest=version.digest,
            approved_by=message_id,
            approved_at=earlier.approved_at if earlier else time.time(),
            state="approved",
            marker=earlier.marker if earlier else uuid.uuid4().hex,
        )

    def of(self, piece: Piece, destination: str) -> Release | None:
        sql = "SELECT * FROM releases WHERE piece = ? AND destination = ? AND state != 'void'"
        return next((Release(**row) for row in self._store.rows(sql, piece.id, destination)), None)

    def last_sent(self, piece: Piece, destination: str) -> Release | None:
        """The send that the destination holds now, even if a newer version has been approved since."""
        sql = "SELECT * FROM releases WHERE piece = ? AND destination = ? AND address != '' ORDER BY id DESC LIMIT 1"
        return next((Release(**row) for row in self._store.rows(sql, piece.id, destination)), None)

    def sent_to(self, destination: str) -> list[Release]:
        """Oldest first, so a piece that was updated comes more than once."""
        sql = "SELECT * FROM releases WHERE destination = ? AND address != '' ORDER BY id"
        return [Release(**row) for row in self._store.rows(sql, destination)]

    def mark(self, release: Release, state: ReleaseState, **columns: Any) -> None:
        self._store.update("releases", {"id": release.id}, state=state, **columns)
