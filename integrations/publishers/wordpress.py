"""WordPress, through its REST API: a marked draft, then published by id, then read back."""

import base64
import math
from dataclasses import replace
from datetime import UTC
from functools import partial
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from integrations.publishers.api import Api
from integrations.publishers.cms_settings import categories_of, cautions_for, date_of, scheduled_note
from integrations.publishers.fingerprints import edited_there, is_untouched
from integrations.publishers.html import PHOTO, left_as_it_is, same_words, what_was_stripped
from integrations.publishers.interface import Attempt, NotSent, OldPost, Post, Receipt, Refused
from integrations.publishers.old_html import as_text
from integrations.publishers.wordpress_archive import WordPressArchive, fingerprint_of
from integrations.publishers.wordpress_blocks import Blocks
from integrations.publishers.wordpress_text import with_change


class WordPress:
    repeatable_seconds = math.inf

    def __init__(self, url: str, user: str, password: str, images: Path) -> None:
        login = base64.b64encode(f"{user}:{password}".encode()).decode()
        variables = "WORDPRESS_USER and WORDPRESS_PASSWORD (an application password)"
        self._api = Api("WordPress", url, {"Authorization": f"Basic {login}"}, variables, "WORDPRESS_URL")
        self._images = images
        self._archive = WordPressArchive(self._call, partial(self._call, as_a_visitor=True))

    def findings(self) -> list[str]:
        return [f"The blog is WordPress, at {self._api.url}."]

    def cautions(self, post: Post) -> list[str]:
        has_svg = any(name.endswith(".svg") for name in (post.image, *PHOTO.findall(post.body)))
        return cautions_for(post, "WordPress") + ["WordPress takes SVG images only with a plugin."] * has_svg

    def listing(self) -> dict[str, str]:
        return self._archive.listing()

    def read(self, post_id: str) -> OldPost | None:
        return self._archive.read(post_id)

    def read_hidden(self, post_id: str) -> OldPost | None:
        return self._archive.read_hidden(post_id)

    def probe(self) -> str:
        user = self._call("GET", "users/me", proof="capabilities")
        name, may = user["username"], user["capabilities"] or {}
        if not (may.get("publish_posts") and may.get("upload_files")):
            raise Refused(f"{name} may not publish with images in WordPress; make that user an Author or an Editor.")
        return f"logged in as {name}, who may publish" + (
            "" if may.get("unfiltered_html") else ", but no video players"
        )

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        if attempt.earlier:
            return self._update(post, attempt, attempt.earlier)
        fields = self._fields(post, attempt)
        if "id" not in attempt.memo:
            attempt.remember(id=self._draft(post, fields))
        current = self._call("GET", f"posts/{attempt.memo['id']}")
        if current["status"] == "publish" and post.public:
            edited = left_as_it_is(fields["title"] + fields["content"], _text(current), attempt, "WordPress")
            return Receipt(current["link"], str(current["id"]), "" if edited else fingerprint_of(current), edited)
        return self._save(post, current, fields)

    def _update(self, post: Post, attempt: Attempt, earlier: Receipt) -> Receipt:
        current = self._call("GET", f"posts/{earlier.id}")
        untouched = is_untouched(post, earlier, fingerprint_of(current))
        if not untouched and "id" not in attempt.memo:
            raise edited_there("WordPress")
        fields, note = self._changes(post, current, attempt) if post.is_old else (self._fields(post, attempt), "")
        if untouched:
            attempt.remember(id=earlier.id)
            return self._save(post, current, fields, note)
        # Either an earlier try arrived, or the post has been edited since that try.
        sent = "".join(fields.get(name, current[name]["raw"]) for name in ("title", "content"))
        if not same_words(sent, _text(current)) or current["status"] not in _statuses(post):
            raise edited_there("WordPress")
        return _receipt(current, fields, "")

    def _save(self, post: Post, current: dict[str, Any], fields: dict[str, Any], note: str = "") -> Receipt:
        path = f"posts/{current['id']}"
        has = self._archive.names_of("categories", current["categories"] if post.is_old else [])
        if set(post.categories) == set(has.values()):
            # Two categories can have one name, so those that it has are not looked up again.
            post = replace(post, categories=())
        settings, left_out = self._front_matter(post)
        self._archive.ahead.forget(str(current["id"]))
        self._call("POST", path, json=fields | settings | {"status": _statuses(post)[0]})
        kept = self._call("GET", path)
        if kept["status"] not in _statuses(post):
            raise Refused(f"WordPress keeps the post as '{kept['status']}'; a plugin may hold it back.")
        return _receipt(kept, fields, f"{note} {left_out}")

    def _fields(self, post: Post, attempt: Attempt) -> dict[str, Any]:
        blocks = Blocks(post, lambda name: self._upload(name, "", attempt)["source_url"])
        return {
            "title": escape(post.title, quote=False),
            "content": blocks.whole(f"masthead{post.marker}"),
            "excerpt": escape(post.description, quote=False),
            "tags": [self._tag(name) for name in post.tags],
            "featured_media": self._upload(post.image, post.image_alt, attempt)["id"] if post.image else 0,
        }

    def _changes(self, post: Post, current: dict[str, Any], attempt: Attempt) -> tuple[dict[str, Any], str]:
        """Only the fields of an old post that differ, and a note for the owner."""
        fields: dict[str, Any] = {}
        if current["status"] == "publish" and not post.public:
            return fields, ""
        old = current["content"]["raw"]
        content, note = with_change(old, post, lambda name: self._upload(name, "", attempt)["source_url"])
        if content != old:
            fields["content"] = content
        for name, text in (("title", post.title), ("excerpt", post.description)):
            if text and text != as_text(current[name]["raw"]):
                fields[name] = escape(text, quote=False)
        if set(post.tags) != set(self._archive.names_of("tags", current["tags"]).values()):
            fields["tags"] = [self._tag(name) for name in post.tags]
        if post.slug and post.slug != unquote(current["slug"]):
            fields["slug"] = post.slug
        if post.image:
            fields["featured_media"] = self._upload(post.image, post.image_alt, attempt)["id"]
        return fields, note

    def _front_matter(self, post: Post) -> tuple[dict[str, Any], str]:
        """The fields that it sets, and a note of what this account may not set."""
        fields: dict[str, Any] = {}
        if date := date_of(post):
            fields = {"date_gmt": date.astimezone(UTC).isoformat()} if date.tzinfo else {"date": date.isoformat()}
        categories = {name: self._category(name) for name in categories_of(post)}
        if ids := [category for category in categories.values() if category]:
            fields["categories"] = ids
        missing = ", ".join(name for name, category in categories.items() if not category)
        return fields, missing and f"This account could not create these categories, so add them there: {missing}."

    def _draft(self, post: Post, fields: dict[str, Any]) -> int:
        found = self._call("GET", "posts", {"search": f"masthead{post.marker}", "status": "any"})
        draft = fields | {"slug": post.slug, "status": "draft"}
        return int((found[0] if found else self._call("POST", "posts", json=draft, harmless=True))["id"])

    def _tag(self, name: str) -> int:
        tag = self._call("POST", "tags", json={"name": name}, harmless=True, expect=(400,))
        if "id" not in tag and tag.get("code") != "term_exists":
            raise Refused(f"WordPress refused the tag '{name}'; change it.")
        return int(tag["id"] if "id" in tag else tag["data"]["term_id"])

    def _category(self, name: str) -> int | None:
        """Looked for first, because it may be below another, and an Author may use one but not create one."""
        query = {"search": escape(name, quote=False), "context": "view", "per_page": 100}
        for category in self._call("GET", "categories", query):
            if name.casefold() in (unescape(category["name"]).casefold(), category["slug"]):
                return int(category["id"])
        made = self._call("POST", "categories", json={"name": name}, harmless=True, expect=(400, 403))
        return int(made["id"]) if "id" in made else None

    def _upload(self, name: str, alt: str, attempt: Attempt) -> Any:
        if name not in attempt.memo and (known := self._uploaded_before(name, alt)):
            attempt.remember(**{name: known})
        if name not in attempt.memo:
            file = {"file": (name, (self._images / name).read_bytes())}
            # A kind of file that it does not allow is answered with 500.
            media = self._call("POST", "media", files=file, data={"alt_text": alt}, harmless=True, expect=(500,))
            if str(media.get("code")).startswith("rest_upload"):
                raise Refused(f"WordPress refused the image {name} ({media['message']}); try a JPEG or PNG.")
            if "id" not in media:
                raise NotSent("WordPress answered 500.")
            attempt.remember(**{name: {"id": media["id"], "source_url": media["source_url"]}})
        return attempt.memo[name]

    def _uploaded_before(self, name: str, alt: str) -> dict[str, Any] | None:
        """A picture's name is made from its content, so an update need not add it to the library again."""
        found = self._call("GET", "media", {"search": Path(name).stem, "_fields": "id,source_url,alt_text"})
        return next((media for media in found if media["alt_text"] == alt), None)

    def _call(
        self, method: str, path: str, query: dict[str, Any] | None = None, *, as_a_visitor: bool = False, **request: Any
    ) -> Any:
        # This form of the address works without pretty permalinks too.
        params = {"rest_route": f"/wp/v2/{path}", "context": "edit", **(query or {})}
        api = replace(self._api, headers={}) if as_a_visitor else self._api
        return api.call(method, "/", params=params, **request)


def _statuses(post: Post) -> tuple[str, ...]:
    """The one to ask for, and what WordPress makes of that if the date is in the future."""
    return ("publish", "future") if post.public else ("draft",)


def _text(post: dict[str, Any]) -> str:
    return f"{post['title']['raw']}{post['content']['raw']}"


def _receipt(kept: dict[str, Any], fields: dict[str, Any], note: str) -> Receipt:
    scheduled = scheduled_note("WordPress", kept["date_gmt"]) if kept["status"] == "future" else ""
    notes = f"{scheduled} {what_was_stripped(fields.get('content', ''), kept['content']['raw'])} {note}"
    return Receipt(kept["link"], str(kept["id"]), fingerprint_of(kept), " ".join(notes.split()), bool(scheduled))
