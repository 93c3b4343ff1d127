"""Sends: offered, approved, reserved, and then sent, failed or uncertain."""

from dataclasses import dataclass
from typing import Any, Literal

from memory.store import Store

BLOG = "blog"
# "handed" is text that the owner has been given to paste. "void" is an offer or approval that no longer holds.
ReleaseState = Literal["offered", "approved", "reserved", "sent", "failed", "uncertain", "handed", "void"]
UNDER_WAY: tuple[ReleaseState, ...] = ("approved", "reserved", "uncertain")


@dataclass(frozen=True)
class Release:
    id: int
    piece: int | None
    version: int | None
    digest: str
    destination: str
    post: dict[str, Any]
    state: ReleaseState
    approved_by: int | None
    delay: float
    due_at: float
    next_try_at: float
    tries: int
    memo: dict[str, Any]
    receipt: dict[str, Any]
    sent_at: float | None

    @property
    def address(self) -> str:
        return str(self.receipt.get("address", ""))

    @property
    def is_public(self) -> bool:
        """False for a draft in the CMS, which is also what an unpublished post becomes."""
        return bool(self.post["public"])


class Releases:
    def __init__(self, store: Store) -> None:
        self._store = store

    def offer(self, **columns: Any) -> Release:
        return self[self._store.insert("releases", state="offered", **columns)]

    def __getitem__(self, release_id: int) -> Release:
        return self._releases("id = ?", release_id)[0]

    def find(self, release_id: int) -> Release | None:
        return next(iter(self._releases("id = ?", release_id)), None)

    def move(self, release: Release, state: ReleaseState, **columns: Any) -> bool:
        """Compare-and-swap on the state."""
        return self._store.update("releases", {"id": release.id, "state": release.state}, state=state, **columns)

    def in_state(self, *states: ReleaseState, piece: int | None = None) -> list[Release]:
        where = f"state IN ({', '.join('?' * len(states))})" + " AND piece = ?" * (piece is not None)
        return self._releases(f"{where} ORDER BY id", *states, *[piece] * (piece is not None))

    def on_the_blog(self, piece: int | None) -> Release | None:
        """What the blog holds of a piece now, in public or as a draft."""
        where = "piece = ? AND destination = ? AND state = 'sent' ORDER BY sent_at DESC, id DESC LIMIT 1"
        return next(iter(self._releases(where, piece, BLOG)), None)

    def published(self) -> dict[int, int]:
        """For each piece that is public on the blog, the id of the release that it shows."""
        sql = """SELECT piece, id, json_extract(post, '$.public') AS public, max(sent_at) FROM releases
                 WHERE destination = ? AND state = 'sent' GROUP BY piece"""
        return {row["piece"]: row["id"] for row in self._store.rows(sql, BLOG) if row["public"]}

    def _releases(self, where: str, *values: Any) -> list[Release]:
        return [Release(**row) for row in self._store.rows(f"SELECT * FROM releases WHERE {where}", *values)]
