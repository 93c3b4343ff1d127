"""The history of the files that the owner and the team both edit."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from memory.store import Store, marks

ChangeKind = Literal["edit", "rule", "fact", "learned"]
ChangeState = Literal["proposed", "applied", "undone", "declined"]


@dataclass(frozen=True)
class Edit:
    # Relative to the home folder. An empty text is a file that does not exist.
    file: str
    before: str
    after: str


@dataclass(frozen=True)
class Change:
    id: int
    state: ChangeState
    summary: str
    edits: list[Edit]
    origin: str
    message: int | None
    at: float
    kind: ChangeKind
    # The rule or fact, if it added one.
    line: str


class ChangeLog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self,
        state: ChangeState,
        summary: str,
        edits: Sequence[Edit],
        origin: str,
        message: int | None,
        kind: ChangeKind = "edit",
        line: str = "",
    ) -> Change:
        columns = {"summary": summary, "edits": edits, "origin": origin, "message": message, "at": time.time()}
        return self._changes("id = ?", self._store.insert("changes", state=state, kind=kind, line=line, **columns))[0]

    def find(self, change_id: int) -> Change | None:
        return next(iter(self._changes("id = ?", change_id)), None)

    def mark(self, change: Change, state: ChangeState) -> None:
        self._store.update("changes", {"id": change.id}, state=state, at=time.time())

    def rewrite(self, change: Change, edits: Sequence[Edit], state: ChangeState) -> None:
        self._store.update("changes", {"id": change.id}, edits=edits, state=state)

    def latest(self, limit: int, *states: ChangeState) -> list[Change]:
        return self._changes(f"state IN ({marks(states)}) ORDER BY at DESC, id DESC LIMIT ?", *states, limit)

    def applied_after(self, change_id: int) -> list[Change]:
        return self._changes("id > ? AND state = 'applied' ORDER BY id", change_id)

    def came_from(self, message: int) -> list[Change]:
        return self._changes("message = ?", message)

    def _changes(self, where: str, *values: Any) -> list[Change]:
        rows = self._store.rows(f"SELECT * FROM changes WHERE {where}", *values)
        return [Change(edits=[Edit(**edit) for edit in row.pop("edits")], **row) for row in rows]
