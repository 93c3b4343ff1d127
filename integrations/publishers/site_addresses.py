"""The addresses that a site's pages have, so that a new post takes none of them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from slugify import slugify

from integrations.documents import from_markdown
from integrations.errors import InputError
from integrations.files import is_an_editors_own, read_text

PAGES = (".md", ".markdown", ".mdx", ".mdown", ".html", ".htm", ".adoc", ".org", ".rst")
# A page called index stands for its folder, and Hugo then builds no other post in it. Lists are paged under page/.
RESERVED = {"index", "page"}
ADDRESS_KEYS = ("url", "permalink", "aliases", "alias", "redirect_from")
NOT_CONTENT = ("_site", "node_modules", "vendor")
DATED = re.compile(r"^\d{4}-\d\d-\d\d-")


def taken_slugs(posts: Path, blog_url: str) -> set[str]:
    """The last part of each address. What comes before it is up to the site's configuration, and is not compared."""
    taken = set(RESERVED)
    at_the_top = bool(blog_url) and not urlsplit(blog_url).path.strip("/")
    for path in _entries(_content_folder(posts)):
        beside_the_posts = at_the_top or path.is_relative_to(posts)
        name = path.name.partition(".")[0]
        names = [path.name if path.is_dir() else path.stem, name, DATED.sub("", name)] if beside_the_posts else []
        if path.suffix.lower() in PAGES and path.is_file():
            names += _own_addresses(path, beside_the_posts)
        taken.update(map(_last_part, names))
    return taken


def _content_folder(posts: Path) -> Path:
    """A page anywhere in Hugo's content or in a Jekyll site can claim an address among the posts."""
    for folder in (posts, *posts.parents[:3]):
        if folder.name in ("content", "_posts"):
            return folder if folder.name == "content" else folder.parent
    return posts


def _entries(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_an_editors_own(name) and name not in NOT_CONTENT]
        yield from (Path(parent, name) for name in (*folders, *files) if not is_an_editors_own(name))


def _own_addresses(path: Path, beside_the_posts: bool) -> list[str]:
    try:
        text = read_text(path)
    except InputError:
        return []
    try:
        meta = from_markdown(text, path.name).meta
    except InputError:
        meta = {}
    if not meta:
        # Front matter in another format, or with a mistake in it, which the generator may well accept.
        return re.findall(rf"(?i)\b(?:slug|{'|'.join(ADDRESS_KEYS)})\W+([\w/.-]+)", text[:2000])
    addresses = []
    for value in filter(None, map(meta.get, ADDRESS_KEYS)):
        addresses += value if isinstance(value, list) else [value]
    if beside_the_posts:
        # Without a slug, Hugo's :slug and :title are both made from the title.
        addresses.append(meta.get("slug") or str(meta.get("title") or "").replace("/", " "))
    return list(map(str, addresses))


def _last_part(address: str) -> str:
    path = re.sub(r"(?:/index)?\.html?$", "", unquote(address)).strip("/")
    return slugify(re.sub("['’]", "", path.rpartition("/")[2]))
