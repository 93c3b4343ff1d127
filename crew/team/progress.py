"""What is being done for each chat, for front doors to show."""

import threading
from collections.abc import Callable


class Progress:
    def __init__(self) -> None:
        # Each is told a chat and what is being done for it. An empty text means that the chat is idle.
        self.watchers: list[Callable[[str, str], None]] = []
        self._doing: dict[str, dict[int | None, str]] = {}
        self._lock = threading.Lock()

    def __call__(self, chat: str, doing: str, piece: int | None = None) -> None:
        """Pieces are written while messages are answered, and a chat is idle only when both have ended."""
        with self._lock:
            work = self._doing.setdefault(chat, {})
            work.pop(piece, None)
            if doing:
                work[piece] = doing
            for watcher in self.watchers:
                watcher(chat, next(reversed(work.values()), ""))
