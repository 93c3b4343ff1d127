"""How each platform counts a post's length."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

LINK = re.compile(r"https?://\S+")
LINK_LENGTH = 23
X_NARROW = re.compile("[\x00-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")


@dataclass(frozen=True)
class Limit:
    most: int
    count: Callable[[str], float]

    def fits(self, text: str) -> bool:
        return self.count(text) <= self.most


def _graphemes(text: str) -> list[str]:
    return regex.findall(r"\X", text)


def _utf16(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _mastodon(text: str) -> int:
    return len(_graphemes(re.sub(r"(@\w+)@[\w.-]+\w", r"\1", LINK.sub("x" * LINK_LENGTH, text))))


def _bluesky(text: str) -> float:
    """At most 300 graphemes, and at most 3,000 bytes."""
    return max(len(_graphemes(text)), len(text.encode()) / 10)


def _x(text: str) -> int:
    return sum(
        2
        if regex.search(r"\p{Emoji_Presentation}|\ufe0f", grapheme)
        else sum(2 - bool(X_NARROW.match(c)) for c in grapheme)
        for grapheme in _graphemes(unicodedata.normalize("NFC", LINK.sub("x" * LINK_LENGTH, text)))
    )


LIMITS = {
    "telegram": Limit(4096, _utf16),
    "mastodon": Limit(500, _mastodon),
    "bluesky": Limit(300, _bluesky),
    "x": Limit(280, _x),
    "linkedin": Limit(3000, _utf16),
}


def with_link(text: str, link: str) -> str:
    return f"{text}\n\n{link}".strip()


def as_thread(text: str, link: str, channel: str = "x") -> list[str]:
    """Parts that each fit, cut between sentences where they can be, the link in the last."""
    parts = [""]
    for sentence in [*re.findall(r".+?(?:[.!?]\s+|\n+|$)", text, re.S), f"\n\n{link}"]:
        for piece in [sentence] if LIMITS[channel].fits(sentence) else regex.findall(r"\S{1,100}\s*", sentence):
            if not LIMITS[channel].fits((parts[-1] + piece).strip()):
                parts.append("")
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]
