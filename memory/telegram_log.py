"""What came from Telegram and what went to it, so that neither is lost or repeated."""

import time
from typing import Any

from memory.store import Store


class TelegramLog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def receive(self, key: str, content: dict[str, Any]) -> None:
        sql = "INSERT OR IGNORE INTO telegram_updates (key, content, received_at) VALUES (?, ?, ?)"
        self._store.rows(sql, key, content, time.time())

    def waiting(self) -> list[dict[str, Any]]:
        return self._store.rows("SELECT * FROM telegram_updates WHERE content IS NOT NULL ORDER BY id LIMIT 100")

    def mark_taken(self, update_id: int) -> None:
        self._store.update("telegram_updates", {"id": update_id}, content=None)

    def forget_waiting(self) -> None:
        self._store.rows("UPDATE telegram_updates SET content = NULL")

    def record_sent(self, message: int | None, reply: int | None) -> None:
        self._store.insert("telegram_sent", message=message, reply=reply)

    def parts_sent(self, reply: int) -> int:
        return int(self._store.value("SELECT count(*) FROM telegram_sent WHERE reply = ?", reply))

    def reply_of(self, message: int) -> int | None:
        """Raises KeyError for a message that was never recorded. A status message is part of no reply."""
        rows = self._store.rows("SELECT reply FROM telegram_sent WHERE message = ? ORDER BY rowid DESC", message)
        if not rows:
            raise KeyError(message)
        return rows[0]["reply"]  # type: ignore[no-any-return]
