"""The owner's own material, kept indexed and searched."""

import re
import threading
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Protocol

from crew.language import content_words
from integrations.documents import Document
from integrations.errors import MastheadError
from memory.index import Hit, Index

PASSAGE_CHARACTERS = 350


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def listing(self) -> dict[str, str]: ...

    def read(self, place: str) -> Document: ...


class Library:
    def __init__(self, index: Index, sources: Sequence[Source], never_publish: Sequence[str]) -> None:
        self._index, self._sources = index, sources
        self._never_publish = [pattern.lower().replace("\\", "/").strip("/") for pattern in never_publish]
        self._refreshing = threading.Lock()

    def refresh(self, only: str = "") -> list[str]:
        """Indexes what changed and drops what is gone. Returns what could not be read, with the reason."""
        failures = []
        with self._refreshing:
            for source in (source for source in self._sources if only in ("", source.name)):
                listing, indexed = source.listing(), self._index.stamps(source.name)
                for place in indexed.keys() - listing.keys():
                    self._index.drop(source.name, place)
                for place, stamp in listing.items() - indexed.items():
                    try:
                        document = source.read(place)
                    except MastheadError as error:
                        failures.append(str(error))
                        self._index.drop(source.name, place)
                        continue
                    private = str(document.meta.get("never_publish", "")).lower() in ("true", "yes", "1")
                    self._index.put(source.name, place, stamp, document.title, passages(document.text), private=private)
        return failures

    def search(self, query: str, limit: int, *, source: str = "", for_a_draft: bool = False) -> list[Hit]:
        hits = self._index.search(" ".join(content_words(query)) or query, limit * 20)
        hits = [hit for hit in hits if hit.source == (source or "notes")]
        return [hit for hit in hits if not (for_a_draft and self._is_withheld(hit))][:limit]

    def _is_withheld(self, hit: Hit) -> bool:
        """A pattern names a file or a folder, at any depth."""
        place = f"/{hit.source}/{hit.place}".lower()
        endings = ("", "/*", ".*")
        return hit.private or any(
            fnmatch(place, f"*/{pattern}{ending}") for pattern in self._never_publish for ending in endings
        )


def passages(text: str) -> list[str]:
    """Paragraphs and list items as plain prose: short ones joined, long ones cut between sentences."""
    text = re.sub(r"!\[\[.*?\]\]|!\[[^\]]*\]\([^)]*\)|(?s:<!--.*?-->|%%.*?%%)", "", text)
    text = re.sub(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]", r"\1", text)
    text = re.sub(r"\[([^\[\]]*)\]\((?:[^()\s]|\([^()]*\))*\)", r"\1", text)
    found: list[str] = []
    for section in re.split(r"^(?=#{1,6} )", text, flags=re.M):
        current = ""
        for block in re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.) )", section):
            block = re.sub(r"^\s*#+ (.*)", r"\1:", block)
            block = " ".join(re.sub(r"^\s*(?:[-*+>]|\d+\.) |\*\*", "", block).split())
            for part in re.findall(
                rf".{{1,{2 * PASSAGE_CHARACTERS}}}(?:$|[.!?] |[。！？])|.{{1,500}}(?: |$)|.{{1,500}}", block
            ):
                if len(current) > 60 and len(current) + len(part) > PASSAGE_CHARACTERS:
                    found.append(current)
                    current = ""
                current = f"{current} {part}".strip()
        if current and not current.endswith(":"):
            found.append(current)
        elif len(current) > 3:
            found.append(current.rstrip(":"))
    return found
