"""RSS, Atom and JSON feeds as entries."""

import calendar
import contextlib
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import urljoin

from integrations.errors import InputError
from integrations.files import decode
from integrations.formats import markup

# Only a summary with one of these is worth parsing.
CHANGES_THE_MEANING = re.compile(r"(?i)<(?:su[pb]|del|s|strike)[\s>]|line-through|href=\S*#")


@dataclass(frozen=True)
class Entry:
    title: str
    link: str
    summary: str
    # When it was published, or for an event when it starts.
    time: float | None = None
    is_event: bool = False
    tags: tuple[str, ...] = ()
    # As the feed has it.
    content: str = field(default="", repr=False)
    content_is_html: bool = False

    @cached_property
    def text(self) -> str:
        """All of the content, as Markdown. It is converted only when asked for."""
        if not self.content_is_html:
            return self.content.strip()
        tree = markup.parse(self.content)
        for link in tree.xpath(".//a[@href]"):
            link.set("href", _resolved(markup.UNPRINTABLE.sub("", link.get("href")), self.link))
        return markup.as_markdown(tree)


@dataclass(frozen=True)
class Feed:
    title: str
    entries: list[Entry]
    # The address of the older entries, if the feed names one.
    next_page: str = ""


def is_feed(data: bytes) -> bool:
    return (
        bool(re.search(rb"<(rss|feed|rdf:RDF)[\s>]|jsonfeed\.org\\?/version", data[:3000]))
        and b"<html" not in data[:500].lower()
    )


def read_feed(data: bytes, name: str) -> Feed:
    """If `name` is the address that it came from, after any redirect, relative links start there."""
    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
        return _json_feed(decode(data, name), name)
    import feedparser

    # As a stream, since the parser would take bytes for a file's name.
    parsed = feedparser.parse(io.BytesIO(data))
    if not parsed.get("version"):
        raise InputError(f"{name} is not a feed; check its address.")
    links = {link.get("rel"): link.get("href") for link in parsed.feed.get("links", [])}
    base = _base(name, links.get("self"), parsed.feed.get("link"))
    entries = [_entry(item, base) for item in parsed.entries]
    return Feed(parsed.feed.get("title", name), entries, _resolved(links.get("next"), base))


def plain_text(html: Any) -> str:
    text = str(html or "")
    if CHANGES_THE_MEANING.search(text):
        markup.keep_meaning(tree := markup.parse(text))
        text = markup.as_html(tree)
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", text)).split())[:1500]


def _entry(item: Any, base: str) -> Entry:
    moment = item.get("published_parsed") or ("updated_parsed" in item and item["updated_parsed"]) or None
    link = item.get("link", "")
    # The parser takes an id for the link where there is none, and an id such as 1234 is no relative address.
    is_only_an_id = item.get("guidislink") and link == item.get("id") and not link.startswith("/")
    contents = item.get("content") or [item.get("summary_detail") or {}]
    content = max(contents, key=lambda content: len(content.get("value", "")))
    return Entry(
        plain_text(item.get("title")),
        link if is_only_an_id else _resolved(link, base),
        plain_text(item.get("summary")),
        moment and calendar.timegm(moment),
        tags=_tags(tag.get("label") or tag.get("term") for tag in item.get("tags", [])),
        content=content.get("value", ""),
        content_is_html="html" in content.get("type", ""),
    )


def _json_feed(text: str, name: str) -> Feed:
    try:
        feed = json.loads(text)
        base = _base(name, feed.get("feed_url"), feed.get("home_page_url"))
        entries = [_json_entry(item, base) for item in feed["items"]]
        return Feed(feed["title"], entries, _resolved(feed.get("next_url"), base))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not a JSON feed; check its address.") from error


def _json_entry(item: dict[str, Any], base: str) -> Entry:
    moment = None
    with contextlib.suppress(ValueError):
        moment = datetime.fromisoformat(item.get("date_published") or "").timestamp()
    tags = item.get("tags")
    return Entry(
        plain_text(item.get("title")),
        _resolved(item.get("url"), base),
        plain_text(item.get("summary") or item.get("content_text") or item.get("content_html")),
        moment,
        tags=_tags(tags if isinstance(tags, list) else []),
        content=str(item.get("content_html") or item.get("content_text") or item.get("summary") or ""),
        content_is_html=bool(item.get("content_html")),
    )


def _tags(names: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(plain_text, names))))


def _base(*addresses: Any) -> str:
    """A feed that was saved as a file has only its own word for where it is from."""
    return next((str(address) for address in addresses if str(address).startswith(("http://", "https://"))), "")


def _resolved(link: Any, base: str) -> str:
    try:
        return urljoin(base, str(link).strip()) if link else ""
    except ValueError:
        return ""
