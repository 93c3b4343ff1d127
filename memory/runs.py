"""The history of recipe runs, and the reminders still to come."""

import time
from dataclasses import dataclass

from memory.store import Store


@dataclass(frozen=True)
class Run:
    id: int
    recipe: str
    slot: str | None
    status: str
    detail: str
    at: float
    # The moment that the slot stands for.
    due_at: float | None


@dataclass(frozen=True)
class Reminder:
    id: int
    text: str
    due_at: float
    # The parked piece that it is for.
    piece: int | None


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def claim(self, recipe: str, slot: str | None, due_at: float | None) -> int | None:
        """None if that slot has had its run."""
        sql = """INSERT OR IGNORE INTO runs (recipe, slot, due_at, status, at) VALUES (?, ?, ?, 'running', ?)
                 RETURNING id"""
        return self._store.value(sql, recipe, slot, due_at, time.time())  # type: ignore[no-any-return]

    def finish(self, run: int, status: str, detail: str = "") -> bool:
        """False if it had been given up on already."""
        return self._store.update("runs", {"id": run, "status": "running"}, status=status, detail=detail)

    def last_scheduled(self, recipe: str) -> Run | None:
        sql = "SELECT * FROM runs WHERE recipe = ? AND due_at IS NOT NULL ORDER BY due_at DESC LIMIT 1"
        return next((Run(**row) for row in self._store.rows(sql, recipe)), None)

    def last_finished(self, recipe: str) -> Run | None:
        sql = "SELECT * FROM runs WHERE recipe = ? AND status = 'ok' ORDER BY id DESC LIMIT 1"
        return next((Run(**row) for row in self._store.rows(sql, recipe)), None)

    def stamp(self) -> str:
        """Changes when a run starts or ends."""
        return f"{self._store.value('SELECT max(id) FROM runs')} {len(self.unfinished())}"

    def unfinished(self) -> list[Run]:
        return [Run(**row) for row in self._store.rows("SELECT * FROM runs WHERE status = 'running'")]

    def owed_since(self, recipe: str, schedule: str, now: float) -> float:
        """A recipe owes no run from before it had this schedule. The last minute counts, so that one just due runs."""
        known = self._store.kept(f"schedule of {recipe}")
        if not known or known[0] != schedule:
            self._store.keep(f"schedule of {recipe}", known := [schedule, now - 60])
        return float(known[1])

    def owe_nothing(self) -> None:
        """After a restore, the runs that seem to have been missed have been made."""
        sql = "UPDATE kept SET value = json_set(value, '$[0][1]', ?) WHERE name LIKE 'schedule of %'"
        self._store.rows(sql, time.time())

    def history(self, recipe: str, limit: int) -> list[Run]:
        """Newest first."""
        sql = "SELECT * FROM runs WHERE recipe = ? ORDER BY id DESC LIMIT ?"
        return [Run(**row) for row in self._store.rows(sql, recipe, limit)]

    def add_reminder(self, text: str, due_at: float, piece: int | None = None) -> int:
        return self._store.insert("reminders", text=text, due_at=due_at, piece=piece)

    def reminders(self) -> list[Reminder]:
        return [Reminder(**row) for row in self._store.rows("SELECT * FROM reminders ORDER BY due_at")]

    def drop_reminder(self, reminder: int) -> bool:
        return bool(self._store.rows("DELETE FROM reminders WHERE id = ? RETURNING 1", reminder))

    def drop_reminder_of(self, piece: int) -> None:
        self._store.rows("DELETE FROM reminders WHERE piece = ?", piece)
