"""What was slow or costly to find out, and could be found out again."""

import time
from typing import Any

from memory.store import Store

PAGES_KEPT_SECONDS = 45 * 86_400


class Caches:
    def __init__(self, store: Store) -> None:
        self._store = store

    def page(self, url: str, fresh_seconds: float) -> dict[str, Any] | None:
        sql = "SELECT title, text, meta FROM pages WHERE url = ? AND fetched_at > ?"
        return next(iter(self._store.rows(sql, url, time.time() - fresh_seconds)), None)

    def keep_page(self, url: str, **columns: Any) -> None:
        now = time.time()
        with self._store.transaction():
            self._store.rows("DELETE FROM pages WHERE url = ? OR fetched_at < ?", url, now - PAGES_KEPT_SECONDS)
            self._store.insert("pages", url=url, fetched_at=now, **columns)

    def judgement(self, digest: str) -> Any:
        return self._store.value("SELECT result FROM judgements WHERE digest = ?", digest)

    def keep_judgement(self, digest: str, result: list[Any]) -> None:
        self._store.rows("INSERT OR REPLACE INTO judgements VALUES (?, ?)", digest, result)
