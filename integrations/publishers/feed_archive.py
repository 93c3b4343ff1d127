"""Any other blog's posts, as far back as its feed goes. They can be read, and not changed."""

import hashlib
from datetime import UTC, datetime

from integrations.errors import InputError, ServiceError
from integrations.publishers.interface import OldPost
from integrations.web.feeds import Entry, read_feed
from integrations.web.pages import Pages

MOST_PAGES = 200


class FeedArchive:
    def __init__(self, url: str, pages: Pages) -> None:
        self._url, self._pages = url, pages
        self._entries: dict[str, Entry] = {}

    def listing(self) -> dict[str, str]:
        entries: dict[str, Entry] = {}
        urls = [self._url]
        for url in urls:
            try:
                fetched = self._pages.fetch(url)
                feed = read_feed(fetched.body, fetched.url)
            except InputError as error:
                raise ServiceError(f"blog_feed cannot be read: {error}") from error
            # With the feed's address, so that another blog's posts are known to be no longer the owner's.
            entries |= {f"{self._url} {entry.link}": entry for entry in feed.entries if entry.link}
            if feed.next_page and feed.next_page not in urls and len(urls) < MOST_PAGES:
                urls.append(feed.next_page)
        self._entries = entries
        return {post: hashlib.sha256(repr(entry).encode()).hexdigest() for post, entry in entries.items()}

    def read(self, post_id: str) -> OldPost | None:
        if not (entry := self._entries.get(post_id)):
            return None
        date = datetime.fromtimestamp(entry.time, UTC).isoformat() if entry.time else ""
        return OldPost(entry.title, entry.text or entry.summary, entry.link, date, entry.tags)
