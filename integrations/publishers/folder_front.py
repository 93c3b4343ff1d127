"""A post's front matter: the owner's own, with what has changed and what the site's other posts have."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from slugify import slugify

from integrations.front_matter import format_of
from integrations.publishers.html import STORED_IMAGE
from integrations.publishers.interface import Post
from integrations.sites.dates import moment_of, with_zone, written_like
from integrations.sites.front_edits import EMPTY, Verbatim, as_yaml, with_values
from integrations.sites.habits import MARKER, Habits, commonest, tag_keys
from integrations.sites.pages import CATEGORY_KEYS, DESCRIPTION_KEYS, TAG_KEYS, Page
from integrations.sites.permalinks import path_of
from integrations.sites.pictures import USUAL_KEYS, Pictures, image_keys, names_an_image
from integrations.sites.site import Site
from integrations.sites.visibility import is_true, with_defaults

PHOTO_VALUE = re.compile(rf"(?<![\w/]){STORED_IMAGE}")
LONG_AGO = "2000-01-01T00:00:00+00:00"


def starting_front(site: Site, habits: Habits, post: Post) -> str:
    """The owner's, unless the generator cannot read its format."""
    front = post.front_matter.replace("\r\n", "\n").strip()
    if not front:
        return EMPTY[habits.form]
    is_readable = post.is_old or site.generator == "hugo" or format_of(front) in ("yaml", habits.form)
    return front if is_readable else as_yaml(front)


def date_of(post: Post, own: Page) -> datetime:
    return moment_of(own.meta.get(own.date_key)) or moment_of(post.date) or datetime.now().astimezone()


@dataclass(frozen=True)
class Front:
    site: Site
    habits: Habits
    post: Post
    # The post's path, with the front matter that it starts from.
    own: Page
    slug: str
    pictures: Pictures

    def text(self, more: dict[str, Any]) -> str:
        front = self._with(self.changes() | more)
        return PHOTO_VALUE.sub(lambda name: self.pictures.reference(name[1]), front)

    def changes(self) -> dict[str, Any]:
        """The keys to set."""
        if self.post.is_old:
            return self._edits() | self._visibility()
        values = {"title": self.post.title} if not self.own.key("title") else {}
        rest = self._edits() | self._usual() | self._visibility() | {MARKER: self.post.marker}
        dated = values | self._date()
        if self._needs_slug(dated | rest):
            dated["slug"] = self.slug
        return dated | rest

    def _with(self, values: dict[str, Any]) -> str:
        return with_values(self.own.front, values, inline_lists=self.habits.tags_example.startswith("["))

    def _edits(self) -> dict[str, Any]:
        """Where the post differs from its front matter."""
        post, own, values = self.post, self.own, dict[str, Any]()
        if (post.is_old or own.key("title")) and post.title.split() != own.title.split():
            values[own.key("title") or "title"] = post.title
        if (post.is_old or own.key("slug")) and self.slug and self.slug != own.slug:
            values[own.key("slug") or "slug"] = self.slug
        return values | self._description() | self._tags() | self._categories()

    def _description(self) -> dict[str, Any]:
        post, own, key = self.post, self.own, self.habits.description_key
        # Astro's build fails without a key that its schema asks for.
        is_required = self.site.generator == "astro" and self.site.root and not post.is_old
        if not own.key(key) and (is_required or self._is_plain()):
            return {key: post.description}
        if not post.description or post.description.split() in [own.text(name).split() for name in DESCRIPTION_KEYS]:
            return {}
        return {own.key(*DESCRIPTION_KEYS if post.is_old else ("description", key)) or key: post.description}

    def _tags(self) -> dict[str, Any]:
        tags, own, example = list(self.post.tags), self.own, self.habits.tags_example
        names = tag_keys(self.site, own) if self.post.is_old and not own.key(*TAG_KEYS) else TAG_KEYS
        written = own.meta.get(own.key(*names))
        is_same_string = isinstance(written, str) and re.findall(r"[^\s,]+", written) == " ".join(tags).split()
        if (tags == own.words(names, self.site) or is_same_string) and not self._is_plain():
            return {}
        key = own.key(*names) or self.habits.tags_key
        if names == TAG_KEYS and key.lower() in CATEGORY_KEYS and own.key(key):
            # The owner's categories are not the post's tags to overwrite.
            return {} if tags == own.words(CATEGORY_KEYS, self.site) else {"tags": tags}
        is_spaced = self.site.generator == "jekyll" and example[:1] not in ("", "[") and key.endswith("s")
        return {key: " ".join(tags) if is_spaced and not any(" " in tag for tag in tags) else tags}

    def _categories(self) -> dict[str, Any]:
        categories, own = list(self.post.categories), self.own
        if not categories or categories == own.words(CATEGORY_KEYS, self.site):
            return {}
        key = own.key(*CATEGORY_KEYS) or commonest(page.key(*CATEGORY_KEYS) for page in self.habits.recent)
        return {key: categories[0]} if key == "category" and not categories[1:] else {key or "categories": categories}

    def _is_plain(self) -> bool:
        """With neither a site nor the owner to go by, every post has the same keys."""
        return not (self.site.root or self.post.front_matter or self.post.is_old)

    def _date(self) -> dict[str, Any]:
        key, example = self.habits.date_key, self.habits.date_example
        if self.own.values.get(key.lower()):
            return {}
        moment, key = date_of(self.post, self.own), self.own.key(key) or key
        if not self.site.root:
            return {key: moment.isoformat(timespec="seconds") if self.own.date_key else self.post.date}
        if format_of(self.own.front) != self.habits.form:
            example = ""
        quote = example[0] if example.startswith(("'", '"')) else ""
        return {key: Verbatim(quote + written_like(example.strip("'\""), moment) + quote)}

    def _needs_slug(self, values: dict[str, Any]) -> bool:
        if self.own.key("slug"):
            return False
        if not self.site.root or self.habits.mostly_has("slug") or self.own.slug != self.slug:
            return True
        path = path_of(self.site, replace(self.own, front=self._with(values)))
        return not slugify(path.removesuffix(".html")).endswith(slugify(self.slug))

    def _usual(self) -> dict[str, Any]:
        post, own, habits = self.post, self.own, self.habits
        has_image = names_an_image(own, habits)
        taken = {habits.tags_key.lower(), *(USUAL_KEYS if has_image else ())}
        taken |= set(CATEGORY_KEYS if post.categories else ())
        values = {key: value for key, value in habits.shared.items() if key.lower() not in taken and not own.key(key)}
        if self.site.generator == "jekyll" and self.site.root and "layout" not in with_defaults(self.site, own):
            values["layout"] = commonest(page.text("layout") for page in habits.recent) or self._layout()
        if post.image and not has_image:
            values |= image_keys(self.site, habits, self.pictures.reference(post.image), post.image_alt)
        return values

    def _layout(self) -> str:
        """A theme's layouts are not in the site, and nearly every theme has one for posts."""
        names = {path.stem for path in (self.site.content / "_layouts").glob("*")}
        return "default" if "default" in names and "post" not in names and not self.site.setting("theme") else "post"

    def _visibility(self) -> dict[str, Any]:
        own, values = self.own, dict[str, Any]()
        if self.post.public:
            if is_true(own.values.get("draft")):
                values[own.key("draft")] = False
            if own.values.get("published") is False:
                values[own.key("published")] = True
            return values
        if self.site.generator == "jekyll":
            return {"published": False}
        values[own.key("draft") or "draft"] = True
        if self.site.generator == "hugo":
            # A site may be set to build its drafts.
            moment = moment_of(self.post.date)
            is_past = moment is not None and with_zone(moment) <= datetime.now(UTC)
            values[own.key("expiryDate") or "expiryDate"] = self.post.date if is_past else LONG_AGO
        return values
