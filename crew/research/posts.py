"""What is on the owner's blog: which post is meant, and which tags the site has."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from slugify import slugify

from crew.research.library import Library
from crew.research.own_sources import POSTS
from crew.research.passages import with_wikilinks_replaced
from crew.text.language import coverage
from memory.index import Entry

PASSAGES_SEARCHED = 60
FEWEST_FOR_A_HABIT = 3


@dataclass(frozen=True)
class Posts:
    library: Library

    def everything(self) -> list[Entry]:
        """Newest first, as last indexed. One that two sources list comes once."""
        entries = self.library.entries(POSTS)
        first: dict[str, str] = {}
        for entry in sorted(entries, key=lambda entry: POSTS.index(entry.source)):
            first.setdefault(entry.address, entry.source)
        return [entry for entry in entries if not entry.address or entry.source == first[entry.address]]

    def about(self, query: str, limit: int) -> list[tuple[Entry, str]]:
        """The nearest first, each with its nearest passage."""
        entries, found = {entry.full_place: entry for entry in self.everything()}, dict[str, str]()
        for hit in self.library.search(query, PASSAGES_SEARCHED, sources=POSTS):
            found.setdefault(f"{hit.source}/{hit.place}", hit.text)
        return [(entries[place], text) for place, text in found.items() if place in entries][:limit]

    def named(self, name: str) -> list[Entry]:
        """By its address, title or slug, or the name of its file."""
        wanted = slugify(name)
        return [entry for entry in self.everything() if wanted and wanted in map(slugify, _names(entry))]

    def meant_by(self, words: str, limit: int) -> list[Entry]:
        """Only one if the words leave no doubt."""
        in_title = [entry for entry in self.everything() if coverage(words, entry.title) == 1]
        return (self.named(words) or in_title or [entry for entry, _ in self.about(words, limit)])[:limit]

    def tags(self) -> list[str]:
        """The most used first, each in its usual spelling."""
        counts, spellings = Counter(tag for entry in self.everything() for tag in entry.tags), dict[str, str]()
        for tag, _ in counts.most_common():
            spellings.setdefault(_plainly(tag), tag)
        return list(spellings.values())

    def categories(self) -> list[str]:
        return list(dict.fromkeys(name for entry in self.everything() for name in entry.categories))

    def as_the_sites_categories(self, names: Sequence[str]) -> list[str]:
        spellings = {_plainly(name): name for name in self.categories()}
        return [spellings.get(_plainly(name), name) for name in names]

    def as_the_site_has_them(self, tags: Sequence[str], kept: Sequence[str] = ()) -> list[str]:
        """`kept` are those that the post has already, and they stay as they are."""
        own = self.tags()
        spellings = {_plainly(tag): tag for tag in (*own, *kept)}
        lower_case = sum(tag == tag.lower() for tag in own)
        is_lower_case = lower_case >= FEWEST_FOR_A_HABIT and 2 * lower_case > len(own)
        spelt = (spellings.get(_plainly(tag)) or (tag.lower() if is_lower_case else tag) for tag in tags)
        return list(dict.fromkeys(spelt))

    def without_wikilinks(self, markdown: str) -> tuple[str, list[str]]:
        """Each becomes a link to the post that it names, or else plain words. Also returns what was done."""
        told: list[str] = []

        def replaced(link: re.Match[str]) -> str:
            if not told:
                self.library.sync_posts()
            name = PurePosixPath(link["target"].partition("#")[0]).name.removesuffix(".md")
            words = link["label"] or name or link["target"].lstrip("#^")
            address = next((post.address for post in self.named(name) if post.address), "")
            told.append(f"`{link[0]}` is now " + (f"a link to {address}" if address else f"the plain words “{words}”"))
            return f"[{words}](<{address}>)" if " " in address else f"[{words}]({address})" if address else words

        return with_wikilinks_replaced(markdown, replaced), list(dict.fromkeys(told))


def _names(entry: Entry) -> list[str]:
    file = PurePosixPath(entry.place).stem if entry.source == "archive" else ""
    return [entry.full_place, entry.address, entry.title, file, PurePosixPath(entry.address).name, *entry.aliases]


def _plainly(tag: str) -> str:
    """Tags that differ only in case or in how their words are joined are one tag. "C" and "C++" are two."""
    return tag.casefold().replace("-", " ").replace("_", " ")
