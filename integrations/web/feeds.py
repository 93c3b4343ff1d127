"""RSS, Atom and JSON feeds, calendars, and GitHub's repositories by topic, all as entries."""

import calendar
import contextlib
import io
import json
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from html import unescape
from typing import Any

from integrations.errors import InputError, ServiceError
from integrations.files import decode
from integrations.web.service import call_service

DAYS_AHEAD = 30


@dataclass(frozen=True)
class Entry:
    title: str
    link: str
    summary: str
    # When it was published, or for an event when it starts.
    time: float | None = None
    is_event: bool = False


@dataclass(frozen=True)
class Feed:
    title: str
    entries: list[Entry]


def is_feed(data: bytes) -> bool:
    return (
        bool(re.search(rb"<(rss|feed|rdf:RDF)[\s>]|jsonfeed\.org\\?/version", data[:3000]))
        and b"<html" not in data[:500].lower()
    )


def read_feed(data: bytes, name: str) -> Feed:
    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
        return _json_feed(decode(data, name), name)
    import feedparser

    # As a stream, since the parser would take bytes for a file's name.
    parsed = feedparser.parse(io.BytesIO(data))
    if not parsed.get("version"):
        raise InputError(f"{name} is not a feed; check its address.")
    entries = [
        Entry(
            _text(item.get("title")),
            item.get("link", ""),
            _text(item.get("summary")),
            moment and calendar.timegm(moment),
        )
        for item in parsed.entries
        for moment in [item.get("published_parsed") or ("updated_parsed" in item and item["updated_parsed"]) or None]
    ]
    return Feed(parsed.feed.get("title", name), entries)


def read_calendar(data: bytes, name: str, now: datetime) -> list[Entry]:
    """The public events of the coming month, each repeat of one on its own."""
    import icalendar
    import recurring_ical_events

    try:
        whole = icalendar.Calendar.from_ical(data)
        whole.subcomponents = [part for part in whole.subcomponents if part.name != "VEVENT" or "DTSTART" in part]
        events = recurring_ical_events.of(whole, skip_bad_series=True).between(now, now + timedelta(DAYS_AHEAD))
    except (ValueError, KeyError) as error:
        raise InputError(f"{name} is not a calendar; use its ICS address.") from error
    entries = []
    for event in events:
        if event.get("STATUS") != "CANCELLED" and event.get("CLASS", "PUBLIC") == "PUBLIC":
            start = event["DTSTART"].dt
            timed = isinstance(start, datetime)
            start = start if timed else datetime.combine(start, time(23, 59))
            start = start.astimezone(now.tzinfo) if start.tzinfo else start.replace(tzinfo=now.tzinfo)
            place = _text(event.get("LOCATION"))
            when = f"It is on {start:%A} {start.day} {start:%B %Y}" + f" at {start:%H:%M}" * timed
            summary = f"{when}{f', at {place}' * bool(place)}. {_text(event.get('DESCRIPTION'))}"
            entries.append(
                Entry(_text(event.get("SUMMARY")), str(event.get("URL", "")), summary.strip(), start.timestamp(), True)
            )
    return entries


@dataclass(frozen=True)
class GitHub:
    url: str
    token: str

    def new_repositories(self, topic: str, since: date) -> list[Entry]:
        limited = ServiceError("GitHub is limiting the rate; set GITHUB_TOKEN in .env.")
        query = {"q": f"topic:{topic} created:>={since}", "sort": "stars", "per_page": 20}
        answer = call_service(
            "GitHub", "GET", f"{self.url}/search/repositories", {403: limited, 429: limited}, self.token, params=query
        )
        return [
            Entry(
                f"{item['full_name']}: {item['description'] or ''}",
                item["html_url"],
                f"A new {topic} project with {item['stargazers_count']} stars.",
            )
            for item in answer["items"]
        ]


def _json_feed(text: str, name: str) -> Feed:
    try:
        feed = json.loads(text)
        entries = []
        for item in feed["items"]:
            moment = None
            with contextlib.suppress(ValueError):
                moment = datetime.fromisoformat(item.get("date_published") or "").timestamp()
            summary = item.get("summary") or item.get("content_text") or item.get("content_html")
            entries.append(Entry(_text(item.get("title")), str(item.get("url") or ""), _text(summary), moment))
        return Feed(feed["title"], entries)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{name} is not a JSON feed; check its address.") from error


def _text(html: Any) -> str:
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", str(html or ""))).split())[:1500]
