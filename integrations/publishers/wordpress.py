"""WordPress, through its REST API: a marked draft, then published by id, then read back."""

import base64
import hashlib
import math
from html import escape
from pathlib import Path
from typing import Any

from integrations.publishers.api import Api
from integrations.publishers.html import as_html, left_as_it_is, what_was_stripped
from integrations.publishers.interface import Attempt, Post, Receipt, Refused


class WordPress:
    repeatable_seconds = math.inf

    def __init__(self, url: str, user: str, password: str, images: Path) -> None:
        login = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._api = Api("WordPress", url, {"Authorization": f"Basic {login}"}, "WORDPRESS_USER and WORDPRESS_PASSWORD")
        self._images = images

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        html = as_html(post, lambda name: self._upload(name, "", attempt)["source_url"])
        fields = {
            "title": escape(post.title, quote=False),
            "content": f"{html}<!-- masthead{post.marker} -->",
            "excerpt": escape(post.description, quote=False),
            "tags": [self._tag(name) for name in post.tags],
            "featured_media": self._upload(post.image, post.image_alt, attempt)["id"] if post.image else 0,
        }
        if "id" not in attempt.memo:
            attempt.remember(id=self._existing(attempt) if attempt.earlier else self._draft(post, fields))
        path = f"posts/{attempt.memo['id']}"
        if not attempt.earlier and (found := self._call("GET", path))["status"] == "publish" and post.public:
            theirs = f"{found['title']['raw']}{found['content']['raw']}"
            edited = left_as_it_is(f"{fields['title']}{html}", theirs, attempt, "WordPress")
            return Receipt(found["link"], str(found["id"]), "" if edited else _fingerprint(found), edited)
        status = "publish" if post.public else "draft"
        self._call("POST", path, json=fields | {"status": status})
        kept = self._call("GET", path)
        if kept["status"] != status:
            raise Refused(f"WordPress keeps the post as '{kept['status']}'; a plugin or its date may hold it back.")
        return Receipt(
            kept["link"], str(kept["id"]), _fingerprint(kept), what_was_stripped(html, kept["content"]["raw"])
        )

    def _existing(self, attempt: Attempt) -> str:
        assert attempt.earlier
        if _fingerprint(self._call("GET", f"posts/{attempt.earlier.id}")) != attempt.earlier.fingerprint:
            raise Refused("The post has been edited in WordPress since, and I will not overwrite that.")
        return attempt.earlier.id

    def _draft(self, post: Post, fields: dict[str, Any]) -> int:
        found = self._call("GET", "posts", {"search": f"masthead{post.marker}", "status": "any"})
        draft = fields | {"slug": post.slug, "status": "draft"}
        return int((found[0] if found else self._call("POST", "posts", json=draft, harmless=True))["id"])

    def _tag(self, name: str) -> int:
        tag = self._call("POST", "tags", json={"name": name}, harmless=True, expect=(400,))
        if "id" not in tag and tag.get("code") != "term_exists":
            raise Refused(f"WordPress refused the tag '{name}'; change it.")
        return int(tag["id"] if "id" in tag else tag["data"]["term_id"])

    def _upload(self, name: str, alt: str, attempt: Attempt) -> Any:
        if name not in attempt.memo:
            file = {"file": (name, (self._images / name).read_bytes())}
            media = self._call("POST", "media", files=file, data={"alt_text": alt}, harmless=True)
            attempt.remember(**{name: {"id": media["id"], "source_url": media["source_url"]}})
        return attempt.memo[name]

    def _call(self, method: str, path: str, query: dict[str, str] | None = None, **request: Any) -> Any:
        # This form of the address works without pretty permalinks too.
        params = {"rest_route": f"/wp/v2/{path}", "context": "edit", **(query or {})}
        return self._api.call(method, "/", params=params, **request)


def _fingerprint(post: dict[str, Any]) -> str:
    content = [post["status"], *(post[field]["raw"] for field in ("title", "content", "excerpt"))]
    return hashlib.sha256(repr(content).encode()).hexdigest()
