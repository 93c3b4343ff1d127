"""The posts that are in a blog's folder."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from integrations.files import stamp_of
from integrations.publishers.interface import OldPost
from integrations.sites.habits import uses_tags
from integrations.sites.pages import CATEGORY_KEYS, DESCRIPTION_KEYS, TAG_KEYS, post_files, read_page
from integrations.sites.permalinks import address_of
from integrations.sites.site import Site
from integrations.sites.visibility import is_hidden


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class FolderArchive:
    def __init__(self, find_site: Callable[[], Site], url: str) -> None:
        self._find_site, self._url = find_site, url
        self._known: _Known | None = None

    def listing(self) -> dict[str, str]:
        site = self._look().site
        of_site = fingerprint(f"{stamp_of(site.files)} {site.generator} {site.posts!a} {self._url}".encode())[:16]
        return {name: stamp + of_site for name, stamp in post_files(site).items()}

    def read(self, post_id: str, *, hidden: bool = False) -> OldPost | None:
        known = self._known
        if known is None or known.state != _state(known.site):
            known = self._look()
        site, path = known.site, known.site.posts / post_id
        if ".." in Path(post_id).parts or Path(post_id).is_absolute() or not path.is_file():
            return None
        page = read_page(path)
        if is_hidden(site, page) != hidden:
            return None
        tags, categories = page.words(TAG_KEYS, site), page.words(CATEGORY_KEYS, site)
        if categories and not page.key(*TAG_KEYS) and not known.uses_tags:
            tags = categories
        date = page.date or datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        return OldPost(
            title=page.title,
            body=page.body.strip("\n"),
            address=address_of(site, page, self._url),
            date=date.isoformat(timespec="seconds"),
            tags=tags,
            description=page.text(*DESCRIPTION_KEYS),
            slug=page.slug,
            front_matter=page.front,
            fingerprint=fingerprint(page.data),
            categories=categories if categories != tags else [],
            keeps_comments=True,
        )

    def _look(self) -> "_Known":
        site = self._find_site()
        self._known = _Known(site, _state(site))
        return self._known


@dataclass(frozen=True)
class _Known:
    """Finding the site takes longer than reading a post, so it is kept while its files and folders are unchanged."""

    site: Site
    state: list[object]

    @cached_property
    def uses_tags(self) -> bool:
        return uses_tags(self.site)


def _state(site: Site) -> list[object]:
    folders = {site.posts, site.root or site.content.parent, *(file.parent for file in site.files)}
    return [stamp_of(site.files), *(folder.stat().st_mtime_ns for folder in sorted(folders) if folder.exists())]
