"""RSS, Atom and JSON feeds as entries."""

import calendar
import contextlib
import io
import json
import re
from dataclasses import dataclass
from datetime import datetime
from html import unescape
from typing import Any

from integrations.errors import InputError
from integrations.files import decode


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
            plain_text(item.get("title")),
            item.get("link", ""),
            plain_text(item.get("summary")),
            moment and calendar.timegm(moment),
        )
        for item in parsed.entries
        for moment in [item.get("published_parsed") or ("updated_parsed" in item and item["updated_parsed"]) or None]
    ]
    return Feed(parsed.feed.get("title", name), entries)


def _json_feed(text: str, name: str) -> Feed:
    try:
        feed = json.loads(text)
        entries = []
        for item in feed["items"]:
            moment = None
            with contextlib.suppress(ValueError):
                moment = datetime.fromisoformat(item.get("date_published") or "").timestamp()
            summary = item.get("summary") or item.get("content_text") or item.get("content_html")
            entries.append(
                Entry(plain_text(item.get("title")), str(item.get("url") or ""), plain_text(summary), moment)
            )
        return Feed(feed["title"], entries)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not a JSON feed; check its address.") from error


def plain_text(html: Any) -> str:
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", str(html or ""))).split())[:1500]
