"""What a site's recent posts have in common."""

import contextlib
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from integrations.errors import InputError
from integrations.front_matter import Format, format_of
from integrations.sites.dates import moment_of
from integrations.sites.pages import (
    CATEGORY_KEYS,
    DATE_KEYS,
    DESCRIPTION_KEYS,
    TAG_KEYS,
    Page,
    post_files,
    read_page,
)
from integrations.sites.site import Site
from integrations.sites.visibility import is_hidden

T = TypeVar("T", bound=Hashable)
RECENT = 20
MARKER = "masthead_id"
ADDRESS_KEYS = ("url", "permalink", "aliases", "alias", "redirect_from")
# These say something about one post, however many have the same.
NEVER_SHARED = {"title", "subtitle", "linktitle", "slug", "id", "guid", "weight", "series", "keywords", "redirect_to"}
NEVER_SHARED |= {"draft", "hidden", "featured", "pinned", "pin", "sticky", "canonical", "canonical_url", "canonicalurl"}
NEVER_SHARED |= {"resources", "translationkey", "menu", "lang", "language"}
NEVER_SHARED |= {*ADDRESS_KEYS, *DATE_KEYS, *DESCRIPTION_KEYS, *TAG_KEYS}
ISO_DATE = re.compile(rf"""(?im)^\s*"?(?:{"|".join(DATE_KEYS)})"?\s*[:=]\s*["']?(\d{{4}}-\d\d-\d\d[T :\d]*)""".encode())


@dataclass(frozen=True)
class Habits:
    recent: list[Page] = field(default_factory=list)
    form: Format = "yaml"
    # A new post's path within the posts folder, for strftime. {} stands for its slug.
    name: str = "{}.md"
    date_key: str = "date"
    # A date as it stands in a recent post, with any quotes. Empty if there is none.
    date_example: str = ""
    description_key: str = "description"
    tags_key: str = "tags"
    # Tags likewise. Empty if they stand on lines of their own.
    tags_example: str = ""
    shared: dict[str, Any] = field(default_factory=dict)

    def mostly_has(self, key: str) -> bool:
        return 2 * sum(bool(page.key(key)) for page in self.recent) > len(self.recent)


def learn(site: Site) -> Habits:
    recent = _recent_posts(site) if site.root else []
    date_key = commonest(page.date_key for page in recent) or ("pubDate" if site.generator == "astro" else "date")
    form: Format = commonest(format_of(page.front) for page in recent if page.front) or "yaml"
    alike = [page for page in recent if format_of(page.front) == form]
    tags_key = commonest(page.key(*TAG_KEYS) for page in recent)
    if not tags_key and recent and not uses_tags(site):
        tags_key = commonest(page.key("categories") for page in recent)
    name = commonest(_name_pattern(site, page) for page in recent)
    return Habits(
        recent,
        form,
        name or ("%Y-%m-%d-{}.md" if site.generator == "jekyll" else "{}.md"),
        date_key,
        _example(alike, date_key),
        commonest(page.key(*DESCRIPTION_KEYS) for page in recent) or "description",
        tags_key or "tags",
        _example(alike, tags_key or "tags"),
        _shared(recent),
    )


def uses_tags(site: Site) -> bool:
    for name in post_files(site):
        with contextlib.suppress(InputError):
            page = read_page(site.posts / name)
            if "tag" in page.front.lower() and page.words(TAG_KEYS, site):
                return True
    return False


def tag_keys(site: Site, page: Page) -> tuple[str, ...]:
    """Categories stand in for tags on a site that has none."""
    return CATEGORY_KEYS if page.key(*CATEGORY_KEYS) and not uses_tags(site) else TAG_KEYS


def commonest(values: Iterable[T]) -> T | None:
    """The first wins a tie. Empty ones do not count."""
    counts = Counter(value for value in values if value)
    return counts.most_common(1)[0][0] if counts else None


def _recent_posts(site: Site) -> list[Page]:
    """The owner's own, since Masthead's would only teach it its own ways."""
    recent: list[Page] = []
    for name in sorted(post_files(site), key=lambda name: (_date_of(site, name), name), reverse=True):
        with contextlib.suppress(InputError):
            page = read_page(site.posts / name)
            if MARKER not in page.front and not is_hidden(site, page):
                recent.append(page)
        if len(recent) == RECENT:
            break
    return recent


def _date_of(site: Site, name: str) -> str:
    """A file's own time is that of the checkout. Parsing every post is slow, so a plain date is taken on sight."""
    with contextlib.suppress(InputError, OSError):
        with (site.posts / name).open("rb") as file:
            if found := ISO_DATE.search(file.read(1000)):
                return found[1].decode()
        in_name = re.search(r"\d{4}-\d\d-\d\d", name)
        return in_name[0] if in_name else str(read_page(site.posts / name).date or "")
    return ""


def _name_pattern(site: Site, page: Page) -> str:
    folders = page.path.parts[len(site.posts.parts) : -2 if page.is_bundle else -1]
    # A folder for a subject is no habit: the next post may have another.
    dated = "".join(f"{name}/" for name in folders if name[0].isdigit())
    pattern = ""
    if found := re.match(r"(\d{4}([-/_]?)(?:(\d\d)(?:\2(\d\d))?)?[-/_])", f"{dated}{page.name}"):
        parts = ["%Y", *(form for form, part in (("%m", found[3]), ("%d", found[4])) if part)]
        is_its_year = page.date is None or abs(page.date.year - int(found[1][:4])) <= 1
        pattern = found[2].join(parts) + found[1][-1] if is_its_year else ""
    if dated and re.match(r"\d{4}-\d\d-\d\d-", page.name):
        pattern = "/".join(["%Y", "%m", "%d"][: dated.count("/")]) + "/%Y-%m-%d-"
    if site.generator == "jekyll" and not pattern.endswith("%Y-%m-%d-"):
        pattern = "%Y-%m-%d-"
    ending = ".markdown" if page.path.suffix == ".markdown" else ".md"
    return pattern + ("{}/index" if page.is_bundle else "{}") + ending


def _example(pages: list[Page], key: str) -> str:
    """Of the shape that most have."""
    line = re.compile(rf'(?m)^ *"?{re.escape(key)}"? *[:=] *(.*?),? *(?: #.*)?$')
    values = [found[1] for page in pages if page.meta.get(key) and (found := line.search(page.front))]
    shapes = [(value[:1] if value[:1] in "[\"'" else "a", value.count(":")) for value in values]
    return values[shapes.index(shape)] if (shape := commonest(shapes)) else ""


def _shared(recent: list[Page]) -> dict[str, Any]:
    counts = Counter((key, repr(value)) for page in recent for key, value in page.meta.items())
    shared = {}
    for page in recent:
        for key, value in page.meta.items():
            count = counts[key, repr(value)]
            is_usual = 2 * count > len(recent) and (count > 1 or key.lower() in ("author", "authors", "layout"))
            if is_usual and key.lower() not in NEVER_SHARED and value not in (None, "") and not moment_of(value):
                shared[key] = value
    return shared
