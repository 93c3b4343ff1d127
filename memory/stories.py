"""The pool of stories."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from memory.store import Store, marks

StoryState = Literal["found", "filtered", "merged", "candidate", "skipped", "kept", "pitched", "written"]


@dataclass(frozen=True)
class Story:
    id: int
    key: str
    url: str
    title: str
    summary: str
    expires_at: float
    found_at: float
    state: StoryState
    reason: str
    same_as: int | None
    category: str
    merit: int
    piece: int | None
    written_at: float | None
    kind: Literal["news", "event"]


class Stories:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, rows: list[tuple[str, str, str, str, float, float, str]]) -> None:
        """Each row is a key, address, title, summary, expiry, the time and a kind. A known key is passed over."""
        columns = "key, url, title, summary, expires_at, found_at, kind"
        with self._store.transaction():
            self._store.each(f"INSERT OR IGNORE INTO stories ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def find(self, story_id: int) -> Story | None:
        return next(iter(self._stories("id = ?", story_id)), None)

    def in_state(self, *states: StoryState, expiring_after: float = float("-inf")) -> list[Story]:
        return self._stories(f"state IN ({marks(states)}) AND expires_at > ?", *states, expiring_after)

    def reports_of(self, story: Story) -> list[Story]:
        return self._stories("id = ? OR same_as = ?", story.id, story.id)

    def mark(self, story: Story, state: StoryState, **columns: Any) -> None:
        self._store.update("stories", {"id": story.id}, state=state, **columns)

    def written(self, since: float, until: float = float("inf")) -> Counter[str]:
        """How many of each category became a piece."""
        return Counter(story.category for story in self._stories("written_at >= ? AND written_at < ?", since, until))

    def _stories(self, where: str, *values: Any) -> list[Story]:
        return [Story(**row) for row in self._store.rows(f"SELECT * FROM stories WHERE {where} ORDER BY id", *values)]
