"""A document as one of the owner's notes, whose properties and dates are part of what it says."""

import re
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath

from integrations.documents import INVALID_FRONT_MATTER, MARKDOWN, Document
from integrations.formats import properties

# These describe a note, and the index reads them from its `meta`.
NOT_TEXT = ("title", "aliases", "tags", "date", "created", INVALID_FRONT_MATTER)
EMBED = re.compile(r"!\[\[[^\[\]]*\]\]")
DAY = re.compile(r"(\d{4})[-/._](\d\d?)[-/._](\d\d?)(?!\d)")


def as_note(document: Document, place: str, changed: date | None) -> Document:
    """`changed` is the date of its file."""
    meta, path = document.meta, PurePosixPath(place)
    days = (_day(meta.get("date")), _day(meta.get("created")), _day(path.name), changed)
    dates = {"date": next(filter(None, days), ""), "changed": changed.isoformat() if changed else ""}
    text = _with_properties(document) if path.suffix.lower() in MARKDOWN else document.text
    return replace(document, text=text, meta=meta | dates)


def _with_properties(document: Document) -> str:
    """They follow the title in one paragraph, so that a search for a name and a value finds both together."""
    words = properties.as_words({key: value for key, value in document.meta.items() if key not in NOT_TEXT})
    if words:
        return f"{document.title}. {words}\n\n{document.text}".rstrip()
    says_nothing = not EMBED.sub("", document.text).strip()
    if says_nothing and (document.meta or document.text):
        return f"{document.title}\n\n{document.text}".rstrip()
    return document.text


def _day(value: object) -> date | None:
    found = DAY.search(str(value))
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None
