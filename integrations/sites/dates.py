"""Dates as front matter spells them."""

import contextlib
import re
from datetime import UTC, date, datetime
from typing import Any

IN_WORDS = ("%b %d %Y", "%B %d %Y", "%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%Y/%m/%d")
LOOSE = ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M:%S %z", "%Y-%m-%d %H:%M:%S %Z")


def moment_of(value: Any) -> datetime | None:
    if not isinstance(value, str | date):
        return None
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(str(value))
    return next(filter(None, (_parsed(str(value), form) for form in (*IN_WORDS, *LOOSE))), None)


def with_zone(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def written_like(example: str, moment: datetime) -> str:
    """A time keeps its zone, since a generator leaves out a post that seems to it to lie in the future."""
    if form := next((form for form in IN_WORDS if _parsed(example, form)), None):
        return moment.strftime(form)
    has_begun_in_utc = with_zone(moment).astimezone(UTC).date() >= moment.date()
    if re.fullmatch(r"[\d-]+", example) and has_begun_in_utc:
        return moment.date().isoformat()
    if re.fullmatch(r"[\d-]+ +[\d:]+ [+-]\d{4}", example):
        return moment.strftime("%Y-%m-%d %H:%M:%S %z").strip()
    return moment.isoformat(" " if " " in example else "T", "seconds")


def _parsed(text: str, form: str) -> datetime | None:
    try:
        return datetime.strptime(text, form)
    except ValueError:
        return None
