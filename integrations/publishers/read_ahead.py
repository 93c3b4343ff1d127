"""Fetches a CMS's posts a page at a time, for a caller that asks for them one by one."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from integrations.errors import ServiceError

PAGE = 100
FRESH_SECONDS = 60


class ReadAhead:
    def __init__(self, fetch: Callable[[list[str]], dict[str, Any]]) -> None:
        """`fetch` gives, by id, those of the posts that readers can see."""
        self._fetch = fetch
        self._lock = threading.Lock()
        self.start_again([])

    def start_again(self, listed: Iterable[str]) -> None:
        with self._lock:
            self._unread = dict.fromkeys(listed)
            self._held: dict[str, tuple[float, Any]] = {}
            self._last_read = float("-inf")

    def forget(self, post_id: str) -> None:
        with self._lock:
            self._held.pop(post_id, None)

    def take(self, post_id: str) -> Any:
        """A post is handed out once, so a second reading is fresh."""
        with self._lock:
            oldest = time.monotonic() - FRESH_SECONDS
            self._held = {key: held for key, held in self._held.items() if held[0] > oldest}
            self._unread.pop(post_id, None)
            if post_id not in self._held:
                # One reading by itself is no sign that more will follow.
                ahead = [key for key in self._unread if key not in self._held] if self._last_read > oldest else []
                wanted = [post_id, *ahead[: PAGE - 1]]
                found = self._fetch(wanted)
                self._held |= {key: (time.monotonic(), found.get(key)) for key in wanted}
            self._last_read = time.monotonic()
            return self._held.pop(post_id)[1]


@contextmanager
def expecting_posts(cms: str) -> Iterator[None]:
    """For an answer that is JSON, but not what the API should give."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ServiceError(f"{cms} answered with something other than its posts; check its address.") from error
