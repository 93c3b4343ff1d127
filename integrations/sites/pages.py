"""A site's files, and what their front matter says."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from integrations import front_matter
from integrations.files import MAX_TEXT_BYTES, decode, is_an_editors_own, read_bytes
from integrations.sites.dates import moment_of
from integrations.sites.site import Site, as_list

POSTS = (".md", ".markdown", ".mdx", ".html")
# The ending of a post that is hidden by its name.
HIDDEN = ".draft"
DATED = re.compile(r"^(\d{4}-\d\d?-\d\d?)-")
DATE_KEYS = ("date", "pubdate", "publishdate", "pubdatetime", "publisheddate", "publishedat", "published")
DESCRIPTION_KEYS = ("description", "summary", "excerpt")
TAG_KEYS = ("tags", "tag")
CATEGORY_KEYS = ("categories", "category")


@dataclass(frozen=True)
class Page:
    path: Path
    # With its fences. This and the body have Unix line ends.
    front: str
    body: str = ""
    data: bytes = b""

    @cached_property
    def meta(self) -> dict[str, Any]:
        return front_matter.parse(self.front, self.path.name)

    @cached_property
    def values(self) -> dict[str, Any]:
        return {key.lower(): value for key, value in self.meta.items()}

    def key(self, *names: str) -> str:
        """The first of these keys that it has, as it spells it. One with a value is preferred."""
        found = [key for name in names for key in self.meta if key.lower() == name.lower()]
        return next((key for key in found if self.meta[key]), found[0] if found else "")

    def text(self, *names: str) -> str:
        value = self.meta.get(self.key(*names))
        return "" if isinstance(value, dict | list | None) else str(value).strip()

    def words(self, names: tuple[str, ...], site: Site) -> list[str]:
        """Tags or categories. Jekyll splits a string of them at its spaces."""
        key = self.key(*names)
        value = self.meta.get(key)
        if isinstance(value, str):
            value = value.split() if site.generator == "jekyll" and key.endswith("s") else value.split(",")
        words = [str(word).strip(", ") for word in as_list(value) if not isinstance(word, dict | list | None)]
        return list(filter(None, words))

    @property
    def is_bundle(self) -> bool:
        return shown(self.path).name.startswith("index.")

    @property
    def name(self) -> str:
        return self.path.parent.name if self.is_bundle else shown(self.path).stem

    @property
    def slug(self) -> str:
        return self.text("slug") or DATED.sub("", self.name)

    @property
    def title(self) -> str:
        return self.text("title") or self.slug

    @property
    def date_key(self) -> str:
        return next((self.key(name) for name in DATE_KEYS if moment_of(self.values.get(name))), "")

    @cached_property
    def date(self) -> datetime | None:
        in_name = DATED.match(self.name)
        return moment_of(self.meta.get(self.date_key) or (in_name and in_name[1]))


def read_file(path: Path) -> tuple[bytes, str]:
    data = read_bytes(path, MAX_TEXT_BYTES)
    return data, _text_of(data, path)


def read_page(path: Path) -> Page:
    return page_of(path, read_bytes(path, MAX_TEXT_BYTES))


def page_of(path: Path, data: bytes) -> Page:
    return Page(path, *front_matter.split_any(_text_of(data, path)), data)


def _text_of(data: bytes, path: Path) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return decode(data, path.name)


def shown(path: Path) -> Path:
    """The name that a post has when it is not hidden."""
    return path.with_name(path.stem[1:]) if path.suffix == HIDDEN and len(path.stem) > 1 else path


def post_files(site: Site, *, hidden_too: bool = False) -> dict[str, str]:
    """Each post's path within the posts folder, with a stamp that changes when the file does."""
    found: dict[str, str] = {}
    followed = {os.path.realpath(site.posts)}

    def visit(folder: str, prefix: str, inherited: str) -> None:
        entries = _entries(folder, hidden_too)
        files = [entry for entry in entries if entry.name.endswith((*POSTS, HIDDEN)) and entry.is_file()]
        # A section's own page can hide the posts below it.
        inherited += "".join(_stamp(entry) for entry in files if entry.name.startswith("_index."))
        files = [entry for entry in files if not entry.name.startswith("_index.") or entry.name.endswith(HIDDEN)]
        bundle = [entry for entry in files if prefix and entry.name.lstrip("_.").startswith("index.")]
        for entry in bundle or files:
            if hidden_too or not entry.name.endswith(HIDDEN):
                found[prefix + entry.name] = _stamp(entry) + inherited
        for entry in [] if bundle else filter(os.DirEntry.is_dir, entries):
            if entry.is_symlink():
                if (target := os.path.realpath(entry)) in followed:
                    continue
                followed.add(target)
            visit(entry.path, f"{prefix}{entry.name}/", inherited)

    visit(str(site.posts), "", "")
    return found


def _entries(folder: str, hidden_too: bool) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [e for e in entries if not is_an_editors_own(e.name) or (hidden_too and e.name.endswith(HIDDEN))]
    except OSError:
        return []


def _stamp(entry: os.DirEntry[str]) -> str:
    try:
        status = entry.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} "
