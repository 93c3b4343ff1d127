"""The addresses that a site's pages have, so that a new post takes none of them."""

import contextlib
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from slugify import slugify

from integrations.errors import InputError
from integrations.files import is_an_editors_own
from integrations.sites.habits import ADDRESS_KEYS
from integrations.sites.pages import DATED, HIDDEN, Page, read_page, shown
from integrations.sites.permalinks import address_of, path_of
from integrations.sites.site import Site, as_list

PAGES = (".md", ".markdown", ".mdx", ".mdown", ".html", ".htm", ".adoc", ".org", ".rst", HIDDEN)
# A page called index stands for its folder, and Hugo then builds no other post in it. Lists are paged under page/.
RESERVED = {"index", "page"}
NOT_CONTENT = ("_site", "node_modules", "vendor", "dist")


class Addresses:
    """Of every page but those in `own`."""

    def __init__(self, site: Site, blog_url: str, own: Collection[Path] = ()) -> None:
        self._site, self._blog_url = site, blog_url
        # Last parts are compared as well as whole paths, since a theme or a plugin may move pages about.
        self._slugs, self._paths = set(RESERVED), {""}
        if site.generator == "hugo":
            self._paths |= set(map(str, (site.setting("taxonomies") or {"1": "tags", "2": "categories"}).values()))
        at_the_top = not site.root and bool(blog_url) and not urlsplit(blog_url).path.strip("/")
        for folder in {site.posts, site.setting("pages")} if site.setting("pages") else {site.content}:
            for path in _entries(folder):
                if path not in own:
                    self._note(path, folder, at_the_top or path.is_relative_to(site.posts))

    def has_slug(self, slug: str) -> bool:
        return _last_part(slug) in self._slugs

    def has(self, address: str) -> bool:
        path = _plain(address)
        served = self._site.static / path
        is_served = self._site.root and (served.is_file() or (served / "index.html").is_file())
        return path in self._paths or bool(is_served)

    def place_of(self, page: Page) -> str:
        if self._site.root or not self._blog_url:
            return path_of(self._site, page)
        return address_of(self._site, page, self._blog_url)

    def _note(self, path: Path, top: Path, beside_the_posts: bool) -> None:
        is_section = path.parent == top and top != self._site.posts and path.is_dir()
        if is_section or path.suffix == ".astro":
            self._paths.add(_plain(path.relative_to(top).with_suffix("").as_posix()))
        if beside_the_posts:
            name = shown(path).name.partition(".")[0]
            names = [path.name if path.is_dir() else shown(path).stem, name, DATED.sub("", name)]
            self._slugs.update(map(_last_part, set(names)))
        if path.suffix.lower() in PAGES and path.is_file():
            with contextlib.suppress(InputError):
                self._note_page(read_page(path), beside_the_posts)

    def _note_page(self, page: Page, beside_the_posts: bool) -> None:
        try:
            claimed = claims_of(page)
        except InputError:
            # Front matter with a mistake in it, which the generator may well accept.
            claimed = re.findall(rf"(?i)\b(?:slug|{'|'.join(ADDRESS_KEYS)})\W+([\w/.-]+)", page.front)
        self._paths.update(map(_plain, claimed))
        self._slugs.update(map(_last_part, claimed))
        if beside_the_posts:
            # Without a slug, Hugo's :slug and :title are both made from the title.
            self._slugs.add(_last_part(page.text("slug") or page.text("title").replace("/", " ")))
        self._paths.add(_plain(self.place_of(page)))


def claims_of(page: Page) -> list[str]:
    """The addresses that its front matter asks for. A pattern for the generator to fill in is not one."""
    claims = [str(address) for key in ADDRESS_KEYS for address in as_list(page.values.get(key))]
    return [address for address in claims if "/:" not in address]


def _entries(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_an_editors_own(name) and name not in NOT_CONTENT]
        names = [name for name in (*folders, *files) if name.endswith(HIDDEN) or not is_an_editors_own(name)]
        yield from (Path(parent, name) for name in names)


def _plain(address: str) -> str:
    path = re.sub(r"^\w+://[^/]*", "", unquote(address))
    return re.sub(r"(?:/index)?\.html?$|/index$", "", f"/{path}").strip("/").lower()


def _last_part(address: str) -> str:
    part = _plain(address).rpartition("/")[2] or address.lower()
    return slugify(re.sub("['’]", "", part)) or part
