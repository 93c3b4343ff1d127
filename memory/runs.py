"""The history of recipe runs, and the reminders still to come."""

import time
from dataclasses import dataclass
from typing import Any

from memory.store import Store


@dataclass(frozen=True)
class Run:
    id: int
    recipe: str
    slot: str | None
    status: str
    detail: str
    at: float


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def claim(self, recipe: str, slot: str | None) -> int | None:
        """None if that slot has had its run."""
        sql = "INSERT OR IGNORE INTO runs (recipe, slot, status, at) VALUES (?, ?, 'running', ?) RETURNING id"
        return self._store.value(sql, recipe, slot, time.time())  # type: ignore[no-any-return]

    def finish(self, run: int, status: str, detail: str = "") -> bool:
        """False if it had been given up on already."""
        return self._store.update("runs", {"id": run, "status": "running"}, status=status, detail=detail)

    def last_slot(self, recipe: str) -> str:
        return self._store.value("SELECT max(slot) FROM runs WHERE recipe = ?", recipe) or ""

    def history(self, recipe: str, limit: int) -> list[Run]:
        """Newest first."""
        sql = "SELECT * FROM runs WHERE recipe = ? ORDER BY id DESC LIMIT ?"
        return [Run(**row) for row in self._store.rows(sql, recipe, limit)]

    def add_reminder(self, text: str, due_at: float) -> int:
        return self._store.insert("reminders", text=text, due_at=due_at)

    def reminders(self) -> list[dict[str, Any]]:
        return self._store.rows("SELECT * FROM reminders ORDER BY due_at")

    def drop_reminder(self, reminder: int) -> bool:
        return bool(self._store.rows("DELETE FROM reminders WHERE id = ? RETURNING 1", reminder))
