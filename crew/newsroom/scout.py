"""Finds stories and keeps them all. One dead source does not stop the others."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import urlsplit

from crew.newsroom.beat import Beat
from crew.research.web import Web, side_by_side
from integrations.errors import MastheadError, ServiceError
from integrations.web.calendars import read_calendar
from integrations.web.feeds import Entry, read_feed
from integrations.web.github import GitHub
from memory import Memory

NEWS_SECONDS = 7 * 86_400
THIN_CATEGORIES = 2


@dataclass(frozen=True)
class Scout:
    memory: Memory
    beat: Beat
    web: Web
    github: GitHub

    def scout(self, now: datetime, failures: list[str]) -> None:
        sources: dict[str, Callable[[], None]] = {url: partial(self._feed, url, now) for url in self.beat.feeds}
        sources |= {url: partial(self._calendar, url, now) for url in self.beat.calendars}
        sources |= {topic: partial(self._github, topic, now) for topic in self.beat.github_topics}
        side_by_side(lambda name: sources[name](), list(sources), failures)
        if self.web.engine:
            results = self.web.search(self.queries(now), failures)
            self._keep([Entry(result.title, result.url, result.snippet) for result in results], now)

    def queries(self, now: datetime) -> list[str]:
        """Some broad, some for the categories that the pool lacks, and some at those categories' trusted sites."""
        pool = self.memory.stories.in_state("kept", "pitched", expiring_after=now.timestamp())
        held = Counter(story.category for story in pool) + self.memory.stories.written(now.timestamp() - NEWS_SECONDS)
        # Turned a step each day, so that equally thin categories take turns.
        step = now.toordinal() % max(1, len(self.beat.categories))
        thin = sorted(self.beat.categories[step:] + self.beat.categories[:step], key=lambda name: held[name])[
            :THIN_CATEGORIES
        ]
        about, month = self.beat.about, f"{now:%B %Y}"
        trusted = [
            f"site:{site} {name} {month}" for name in thin for site in self.beat.trusted_sites.get(name.lower(), [])[:2]
        ]
        return [f"{about} {month}", f"{about} news", *(f"{name} {about} {month}" for name in thin), *trusted]

    def _feed(self, url: str, now: datetime) -> None:
        store = self.memory.store
        fetched = self.web.pages.fetch(url, store.kept(f"validators of {url}", {}))
        with store.transaction():
            if fetched.body:
                self._keep(read_feed(fetched.body, fetched.url).entries, now)
                store.keep(f"validators of {url}", fetched.validators)

    def _calendar(self, url: str, now: datetime) -> None:
        # Fetched whole each time, since an unchanged calendar still brings new days into view.
        address = re.sub("^webcal:", "https:", url)
        try:
            self._keep(read_calendar(self.web.pages.fetch(address).body, address, now), now)
        except MastheadError as error:
            # A calendar's address is its password.
            raise ServiceError(str(error).replace(address, f"The calendar at {urlsplit(address).hostname}")) from error

    def _github(self, topic: str, now: datetime) -> None:
        self._keep(self.github.new_repositories(topic, (now - timedelta(seconds=NEWS_SECONDS)).date()), now)

    def _keep(self, entries: list[Entry], now: datetime) -> None:
        found, rows = now.timestamp(), []
        for entry in entries:
            link = re.sub(r"[?&]utm_\w+=[^&]*", "", entry.link) if entry.link.startswith("http") else ""
            key = f"{entry.title} {entry.time}" if entry.is_event or not link else link
            expires = (entry.time or found) + (0 if entry.is_event else NEWS_SECONDS)
            rows.append(
                (
                    key,
                    entry.link if link else "",
                    entry.title,
                    entry.summary,
                    expires,
                    found,
                    "event" if entry.is_event else "news",
                )
            )
        self.memory.stories.add(rows)
