"""The title and text of a file: Markdown, text, HTML, PDF, Word or subtitles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from integrations import front_matter
from integrations.comments import Comment, split_comments, without_comments
from integrations.errors import InputError
from integrations.files import decode, read_bytes, readable_name
from integrations.formats import properties
from integrations.formats.page import read_page
from integrations.formats.pdf import read_pdf
from integrations.formats.subtitles import read_subtitles
from integrations.formats.word import read_word
from integrations.web.feeds import is_feed, read_feed

MARKDOWN = (".md", ".markdown", ".txt")
CONVERTED = (".html", ".htm", ".pdf", ".docx", ".srt", ".vtt")
READABLE = (*MARKDOWN, *CONVERTED)
MAX_BYTES = 50_000_000
MAX_HTML_BYTES = 10_000_000
# Under this key, `meta` holds front matter that is not valid as it was written, so that no privacy mark is missed.
INVALID_FRONT_MATTER = "invalid front matter"
ENTRY_FIELDS = ("title", "link", "summary", "time", "is_event")


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    # Front matter with its keys in lower case, or a page's author and date.
    meta: dict[str, Any] = field(default_factory=dict)
    # They are no part of the title or the text.
    comments: Sequence[Comment] = ()


class BadFrontMatter(InputError):
    pass


def read_document(path: Path) -> Document:
    return from_bytes(read_bytes(path, MAX_BYTES), readable_name(path.name), path.suffix)


def from_bytes(data: bytes, name: str, ending: str) -> Document:
    if ending.lower() not in (*MARKDOWN, ".pdf", ".docx") and is_feed(data):
        return _from_feed(data, name)
    title, meta = "", dict[str, str]()
    match ending.lower():
        case ".html" | ".htm":
            if len(data) > MAX_HTML_BYTES:
                limit = MAX_HTML_BYTES // 10**6
                raise InputError(f"{name} is over the limit of {limit} MB for HTML; save it as text or PDF.")
            title, text, meta = read_page(data)
            title = title or name
        case ".pdf":
            title, text = read_pdf(data, name)
        case ".docx":
            text = read_word(data, name)
        case ".srt" | ".vtt":
            text = read_subtitles(decode(data, name))
        case _:
            return from_any_markdown(decode(data, name), name)
    if not text.strip():
        raise InputError(f"{name} has no readable text (a scan has none); paste the part that matters.")
    return Document(title or PurePosixPath(name).stem, text.strip(), meta)


def from_markdown(text: str, name: str) -> Document:
    """The title is the front matter's, else a heading on the first line, else the file's name."""
    block, body = front_matter.split(text.replace("\r\n", "\n"))
    try:
        meta = properties.load(block, name) if block else None
    except InputError as error:
        raise BadFrontMatter(str(error)) from error
    # An opening rule is not front matter, and what follows it must not be lost.
    return _titled(text, {}, name) if meta is None else _titled(body, meta, name)


def from_any_markdown(text: str, name: str) -> Document:
    """Of front matter that is not valid, it reads what it can."""
    try:
        return from_markdown(text, name)
    except BadFrontMatter:
        visible, comments = split_comments(text)
        block, body = front_matter.split(visible)
        meta, other_lines = properties.salvage(block)
        meta[INVALID_FRONT_MATTER] = front_matter.split(text)[0]
        return replace(_titled(f"{other_lines}\n\n{body}", meta, name), comments=comments)


def _titled(body: str, meta: dict[str, Any], name: str) -> Document:
    body, comments = split_comments(body)
    body, title = _without_outer_blank_lines(body), without_comments(str(meta.get("title") or ""))
    heading = re.match(r" {0,3}# +(.+)", body) or re.match(r"(.+)\n={3,} *\n", body)
    if heading and title in ("", heading[1].strip()):
        title, body = heading[1].strip(), _without_outer_blank_lines(body[heading.end() :])
    return Document(title or Path(name).stem, body, meta, comments)


def _without_outer_blank_lines(text: str) -> str:
    """The first line keeps its indentation and the last its spaces, since both mean something in Markdown."""
    lines = text.split("\n")
    written = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[written[0] : written[-1] + 1]).removesuffix("\r") if written else ""


def _from_feed(data: bytes, name: str) -> Document:
    feed = read_feed(data, name)
    text = "\n\n".join(f"{entry.title}. {entry.summary}" for entry in feed.entries)
    entries = [{key: getattr(entry, key) for key in ENTRY_FIELDS} for entry in feed.entries]
    return Document(feed.title, text, {"entries": entries})
