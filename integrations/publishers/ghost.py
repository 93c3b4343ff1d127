"""Ghost, through its Admin API: a marked draft, then published by id, then read back."""

import json
import math
import mimetypes
import re
import time
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from integrations.publishers.api import Api
from integrations.publishers.cms_settings import categories_of, cautions_for, date_of, scheduled_note
from integrations.publishers.fingerprints import edited_there, is_untouched
from integrations.publishers.ghost_archive import FORMATS, GhostArchive, blocks_of, fingerprint_of, public_tags
from integrations.publishers.ghost_text import markdown_of, with_change
from integrations.publishers.html import as_html, left_as_it_is, same_words, what_was_stripped
from integrations.publishers.interface import Attempt, OldPost, Post, Receipt, Refused
from integrations.publishers.lexical import element

# Without source=html, Ghost drops the text and still reports success.
AS_HTML = {"source": "html", "formats": "html"}
# Ghost's conversion would lose a player's width and the footnotes' ids.
NEEDS_A_CARD = re.compile(r'<iframe.*?</iframe>|<section class="footnotes">.*</section>', re.S)
# It keeps no id in a paragraph either, so a footnote cannot lead back to its mark.
BACKLINK = re.compile(r' ?<a href="#fnref[^>]*class="footnote-backref">[^<]*</a>')
ADDRESS = "GHOST_URL, which is the integration's API URL: https://NAME.ghost.io on Ghost(Pro)"


class Ghost:
    repeatable_seconds = math.inf

    def __init__(self, url: str, key: str, images: Path) -> None:
        self._url, self._key, self._images = url, key, images
        self._archive = GhostArchive(self._call)

    def findings(self) -> list[str]:
        return [f"The blog is Ghost, at {self._url}."]

    def cautions(self, post: Post) -> list[str]:
        as_tags = ["Ghost has no categories, so they become tags."] if categories_of(post) else []
        return cautions_for(post, "Ghost") + as_tags

    def listing(self) -> dict[str, str]:
        return self._archive.listing()

    def read(self, post_id: str) -> OldPost | None:
        return self._archive.read(post_id)

    def read_hidden(self, post_id: str) -> OldPost | None:
        return self._archive.read_hidden(post_id)

    def probe(self) -> str:
        # The site's details need no key, so they would prove nothing.
        self._call("GET", "posts/", params={"limit": 1, "fields": "id"}, proof="posts")
        return "the Admin API key is accepted"

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        if attempt.earlier:
            return self._update(post, attempt, attempt.earlier)
        fields = self._fields(post, attempt)
        if "id" not in attempt.memo:
            found = self._call("GET", "posts/", params={"filter": f"tag:hash-masthead-{post.marker}"})["posts"]
            draft = {"posts": [fields | {"slug": post.slug, "status": "draft"}]}
            found = found or self._call("POST", "posts/", params=AS_HTML, json=draft, harmless=True)["posts"]
            attempt.remember(id=found[0]["id"])
        current = self._current(attempt.memo["id"])
        if current["status"] == "published" and post.public:
            edited = left_as_it_is(_text(fields), _text(current), attempt, "Ghost")
            return Receipt(current["url"], current["id"], "" if edited else fingerprint_of(current), edited)
        return self._save(post, current, fields)

    def _update(self, post: Post, attempt: Attempt, earlier: Receipt) -> Receipt:
        current = self._current(earlier.id)
        untouched = is_untouched(post, earlier, fingerprint_of(current))
        if not untouched and "id" not in attempt.memo:
            raise edited_there("Ghost")
        fields, note = self._changes(post, current, attempt) if post.is_old else (self._fields(post, attempt), "")
        if untouched:
            attempt.remember(id=earlier.id)
            return self._save(post, current, fields, note)
        # Either an earlier try arrived, or the post has been edited since that try.
        if not _has_the_words(current, fields) or (current["status"] != "draft") != post.public:
            raise edited_there("Ghost")
        return _receipt(current, fields, "")

    def _save(self, post: Post, current: dict[str, Any], fields: dict[str, Any], note: str = "") -> Receipt:
        change = fields | {"status": "published" if post.public else "draft", "updated_at": current["updated_at"]}
        if date := self._date(post):
            change["published_at"] = date.strftime("%Y-%m-%dT%H:%M:%S.000Z")
            if post.public and date > datetime.now(UTC):
                change["status"] = "scheduled"
        self._archive.ahead.forget(current["id"])
        params = AS_HTML if "html" in fields else {}
        self._call("PUT", f"posts/{current['id']}/", params=params, json={"posts": [change]})
        return _receipt(self._current(current["id"]), fields, note)

    def _fields(self, post: Post, attempt: Attempt) -> dict[str, Any]:
        html = BACKLINK.sub("", as_html(post, lambda name: self._upload(name, attempt)))
        return {
            "title": post.title[:255],
            "html": NEEDS_A_CARD.sub(r"<!--kg-card-begin: html-->\g<0><!--kg-card-end: html-->", html),
            "custom_excerpt": post.description[:300],
            "tags": [{"name": name} for name in (*_tags(post), f"#masthead-{post.marker}")],
            "feature_image": self._upload(post.image, attempt) if post.image else None,
            "feature_image_alt": post.image_alt[:125],
        }

    def _changes(self, post: Post, current: dict[str, Any], attempt: Attempt) -> tuple[dict[str, Any], str]:
        """Only the fields of an old post that differ, and a note for the owner."""
        fields: dict[str, Any] = {}
        if current["status"] == "published" and not post.public:
            return fields, ""
        old = blocks_of(current)
        blocks, note = with_change(old, post, lambda name: self._upload(name, attempt))
        if blocks != old:
            fields["lexical"] = json.dumps({"root": element("root", blocks)})
            # Ghost stores one or the other.
            fields |= {"mobiledoc": None} if current.get("mobiledoc") else {}
        given = {"title": post.title[:255], "custom_excerpt": post.description[:300], "slug": post.slug}
        fields |= {name: text for name, text in given.items() if text and text != current[name]}
        if set(_tags(post)) != set(public_tags(current)):
            # The order stays, since the first tag can be part of the address.
            kept = [tag for tag in current["tags"] if tag["name"] in _tags(post) or tag["name"].startswith("#")]
            added = [{"name": name} for name in _tags(post) if name not in public_tags(current)]
            fields["tags"] = [{"id": tag["id"], "name": tag["name"]} for tag in kept] + added
        if post.image:
            fields |= {"feature_image": self._upload(post.image, attempt), "feature_image_alt": post.image_alt[:125]}
        return fields, note

    def _date(self, post: Post) -> datetime | None:
        date = date_of(post)
        if date and not date.tzinfo:
            date = date.replace(tzinfo=ZoneInfo(self._call("GET", "site/")["site"].get("timezone", "UTC")))
        return date and date.astimezone(UTC)

    def _current(self, post_id: str) -> Any:
        return self._call("GET", f"posts/{post_id}/", params=FORMATS)["posts"][0]

    def _upload(self, name: str, attempt: Attempt) -> str:
        if name not in attempt.memo:
            file = {"file": (name, (self._images / name).read_bytes(), mimetypes.guess_type(name)[0])}
            attempt.remember(
                **{name: self._call("POST", "images/upload/", files=file, harmless=True)["images"][0]["url"]}
            )
        return str(attempt.memo[name])

    def _call(self, method: str, path: str, **request: Any) -> Any:
        import jwt

        key_id, _, secret = self._key.partition(":")
        now = int(time.time())
        try:
            token = jwt.encode(
                {"iat": now, "exp": now + 300, "aud": "/admin/"}, bytes.fromhex(secret), headers={"kid": key_id}
            )
        except (ValueError, jwt.PyJWTError) as error:
            raise Refused("GHOST_ADMIN_KEY is not of the form id:secret; copy the Admin API key again.") from error
        headers = {"Authorization": f"Ghost {token}", "Accept-Version": "v6.0"}
        return Api("Ghost", self._url, headers, "GHOST_ADMIN_KEY", ADDRESS).call(
            method, f"/ghost/api/admin/{path}", **request
        )


def _tags(post: Post) -> list[str]:
    names: dict[str, str] = {}
    for name in (*post.tags, *categories_of(post)):
        names.setdefault(name.casefold(), name)
    return list(names.values())


def _text(post: dict[str, Any]) -> str:
    return escape(post["title"]) + (post["html"] or "")


def _has_the_words(current: dict[str, Any], fields: dict[str, Any]) -> bool:
    sent = current | fields
    same_blocks = "lexical" not in fields or same_words(markdown_of(blocks_of(sent)), markdown_of(blocks_of(current)))
    return same_blocks and same_words(_text(sent), _text(current))


def _receipt(kept: dict[str, Any], fields: dict[str, Any], note: str) -> Receipt:
    address, notes = kept["url"], f"{what_was_stripped(fields.get('html', ''), kept['html'] or '')} {note}"
    if kept["status"] == "scheduled":
        # Until then Ghost gives a preview's address, which would show the post to anyone who is sent it.
        address = f"{address.rpartition('/p/')[0]}/{kept['slug']}/" if "/p/" in address else address
        notes = f"{scheduled_note('Ghost', kept['published_at'])} {notes}"
    return Receipt(address, kept["id"], fingerprint_of(kept), " ".join(notes.split()), kept["status"] == "scheduled")
