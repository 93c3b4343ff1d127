"""Ghost, through its Admin API: a marked draft, then published by id, then read back."""

import hashlib
import math
import mimetypes
import time
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from integrations.publishers.api import Api
from integrations.publishers.html import as_html, left_as_it_is, what_was_stripped
from integrations.publishers.interface import Attempt, Post, Receipt, Refused

# Without source=html, Ghost drops the text and still reports success.
AS_HTML = {"source": "html", "formats": "html"}


@dataclass(frozen=True)
class Ghost:
    url: str
    key: str
    images: Path
    repeatable_seconds: float = math.inf

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        html = as_html(post, lambda name: self._upload(name, attempt))
        # An HTML card, because Ghost's conversion would lose a player's width.
        html = html.replace("<iframe", "<!--kg-card-begin: html--><iframe").replace(
            "</iframe>", "</iframe><!--kg-card-end: html-->"
        )
        fields = {
            "title": post.title[:255],
            "html": html,
            "custom_excerpt": post.description[:300],
            # A tag that starts with # is internal: readers never see it.
            "tags": [{"name": name} for name in (*post.tags, f"#masthead-{post.marker}")],
            "feature_image": self._upload(post.image, attempt) if post.image else None,
            "feature_image_alt": post.image_alt[:125],
        }
        if "id" not in attempt.memo and not attempt.earlier:
            found = self._call("GET", "posts/", params={"filter": f"tag:hash-masthead-{post.marker}"})["posts"]
            draft = {"posts": [fields | {"slug": post.slug, "status": "draft"}]}
            found = found or self._call("POST", "posts/", params=AS_HTML, json=draft, harmless=True)["posts"]
            attempt.remember(id=found[0]["id"])
        path = f"posts/{attempt.earlier.id if attempt.earlier else attempt.memo['id']}/"
        current = self._read(path)
        if attempt.earlier and "id" not in attempt.memo:
            if _fingerprint(current) != attempt.earlier.fingerprint:
                raise Refused("The post has been edited in Ghost since, and I will not overwrite that.")
            attempt.remember(id=current["id"])
        if not attempt.earlier and current["status"] == "published" and post.public:
            theirs = escape(current["title"]) + (current["html"] or "")
            edited = left_as_it_is(escape(post.title[:255]) + html, theirs, attempt, "Ghost")
            return Receipt(current["url"], current["id"], "" if edited else _fingerprint(current), edited)
        change = fields | {"status": "published" if post.public else "draft", "updated_at": current["updated_at"]}
        self._call("PUT", path, params=AS_HTML, json={"posts": [change]})
        kept = self._read(path)
        return Receipt(kept["url"], kept["id"], _fingerprint(kept), what_was_stripped(html, kept["html"] or ""))

    def _read(self, path: str) -> Any:
        return self._call("GET", path, params={"formats": "html"})["posts"][0]

    def _upload(self, name: str, attempt: Attempt) -> str:
        if name not in attempt.memo:
            file = {"file": (name, (self.images / name).read_bytes(), mimetypes.guess_type(name)[0])}
            attempt.remember(
                **{name: self._call("POST", "images/upload/", files=file, harmless=True)["images"][0]["url"]}
            )
        return str(attempt.memo[name])

    def _call(self, method: str, path: str, **request: Any) -> Any:
        import jwt

        key_id, _, secret = self.key.partition(":")
        now = int(time.time())
        try:
            token = jwt.encode(
                {"iat": now, "exp": now + 300, "aud": "/admin/"}, bytes.fromhex(secret), headers={"kid": key_id}
            )
        except (ValueError, jwt.PyJWTError) as error:
            raise Refused("GHOST_ADMIN_KEY is not of the form id:secret; copy the Admin API key again.") from error
        headers = {"Authorization": f"Ghost {token}", "Accept-Version": "v6.0"}
        return Api("Ghost", self.url, headers, "GHOST_ADMIN_KEY").call(method, f"/ghost/api/admin/{path}", **request)


def _fingerprint(post: dict[str, Any]) -> str:
    content = [post[field] for field in ("status", "title", "html", "custom_excerpt")]
    return hashlib.sha256(repr(content).encode()).hexdigest()
