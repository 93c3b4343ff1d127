"""Sends: offered, approved, reserved, and then sent, failed or uncertain."""

import uuid
from dataclasses import dataclass
from typing import Any, Literal

from memory.ledger import LEFT_THE_HOUSE, Ledger
from memory.records import Piece
from memory.store import Store, marks

BLOG, ARCHIVE = "blog", "archive"
# In a release's memo: why it failed.
FAILURE = "failure"
# The start of the name of a destination that a plugin declares.
PLUGIN = "plugin:"
# "handed" is text that the owner has been given to paste. "void" is an offer or approval that no longer holds.
ReleaseState = Literal["offered", "approved", "reserved", "sent", "failed", "uncertain", "handed", "void"]
# A post that was only read from the blog has had no try.
WAS_SENT = "(tries OR destination != 'blog')"
UNDER_WAY: tuple[ReleaseState, ...] = ("approved", "reserved", "uncertain")


@dataclass(frozen=True)
class Release:
    id: int
    piece: int | None
    version: int | None
    digest: str
    destination: str
    place: str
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
    # Unlike the id, it is never used again after a restore.
    key: str

    @property
    def address(self) -> str:
        return str(self.receipt.get("address", ""))

    @property
    def is_public(self) -> bool:
        """False for a draft in the CMS, which is also what an unpublished post becomes."""
        return bool(self.post["public"])

    @property
    def hides_the_post(self) -> bool:
        return self.destination == BLOG and not self.is_public

    @property
    def follows_the_article(self) -> bool:
        """A channel's post or the archive's copy."""
        return not (self.is_the_piece or self.destination.startswith(PLUGIN))

    @property
    def part(self) -> int:
        """From 1, for a piece that is written for one channel. Each post of a thread is a release of its own."""
        return int(self.post.get("part", 0))

    @property
    def is_the_piece(self) -> bool:
        return self.destination == BLOG or bool(self.part)


class Releases:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store, self._ledger = store, ledger

    def offer(self, **columns: Any) -> Release:
        return self[self._store.insert("releases", state="offered", place="", key=uuid.uuid4().hex, **columns)]

    def __getitem__(self, release_id: int) -> Release:
        return self._releases("id = ?", release_id)[0]

    def move(self, release: Release, state: ReleaseState, **columns: Any) -> bool:
        """Compare-and-swap on the state."""
        with self._store.transaction():
            moved = self._store.update("releases", {"id": release.id, "state": release.state}, state=state, **columns)
            if moved and (state in LEFT_THE_HOUSE or release.state in LEFT_THE_HOUSE):
                self._ledger.record(release.id)
        return moved

    def in_state(self, *states: ReleaseState, piece: int | None = None) -> list[Release]:
        if piece is None:
            return self._releases(f"state IN ({marks(states)}) ORDER BY id", *states)
        return self._releases(f"piece = ? AND state IN ({marks(states)}) ORDER BY id", piece, *states)

    def channels_offered(self, piece: int | None) -> list[Release]:
        """With None, those of every piece."""
        return [release for release in self.in_state("offered", piece=piece) if release.follows_the_article]

    def newest(self) -> int:
        return self._store.value("SELECT max(id) FROM releases") or 0

    def of_piece(self, piece: int) -> list[Release]:
        return self._releases("piece = ? ORDER BY id", piece)

    def stuck(self) -> list[Release]:
        """Those that wait for the owner: uncertain, to be pasted, or failed and not tried again since."""
        later = """SELECT 1 FROM releases AS later WHERE later.piece = releases.piece AND later.id > releases.id
                   AND later.destination = releases.destination AND later.state != 'void'"""
        return self._releases(f"state IN ('uncertain', 'handed') OR (state = 'failed' AND NOT EXISTS ({later}))")

    def sent_between(self, start: float, end: float, limit: int) -> list[Release]:
        return self._releases(
            f"sent_at >= ? AND sent_at < ? AND {WAS_SENT} ORDER BY sent_at LIMIT ?", start, end, limit
        )

    def last_sent(self, limit: int) -> list[Release]:
        return self._releases(f"state = 'sent' AND {WAS_SENT} ORDER BY sent_at DESC LIMIT ?", limit)

    def count_standing(self, recipe: str, since: float) -> int:
        """How many pieces a recipe's standing approval has let out."""
        sql = """SELECT count(DISTINCT piece) FROM releases
                 WHERE json_extract(memo, '$.standing_approval') = ? AND due_at >= ?"""
        return int(self._store.value(sql, recipe, since))

    def on_the_blog(self, piece: int | None) -> Release | None:
        """What the blog holds of a piece now, in public or as a draft."""
        where = "piece = ? AND destination = ? AND state = 'sent' ORDER BY sent_at DESC, id DESC LIMIT 1"
        return next(iter(self._releases(where, piece, BLOG)), None)

    def is_live(self, piece: Piece) -> bool:
        """Whether readers see its current version."""
        held = self.on_the_blog(piece.id)
        return bool(held and held.is_public and held.version == piece.version)

    def published(self) -> dict[int, int]:
        """For each piece that is public on the blog, the id of the release that it shows."""
        sql = """SELECT piece, id, json_extract(post, '$.public') AS public, max(sent_at) FROM releases
                 WHERE destination = ? AND state = 'sent' GROUP BY piece"""
        return {row["piece"]: row["id"] for row in self._store.rows(sql, BLOG) if row["public"]}

    def holders(self, place: str) -> dict[str, int]:
        """For each post on that blog that is a piece's, by the blog's own id, that piece."""
        sql = """SELECT json_extract(receipt, '$.id') AS post, piece FROM releases
                 WHERE destination = ? AND place = ? AND state = 'sent' ORDER BY id"""
        return {row["post"]: row["piece"] for row in self._store.rows(sql, BLOG, place)}

    def _releases(self, where: str, *values: Any) -> list[Release]:
        return [Release(**row) for row in self._store.rows(f"SELECT * FROM releases WHERE {where}", *values)]
