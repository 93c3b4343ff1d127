"""The posts that anyone can read on a Ghost blog."""

import json
from collections.abc import Callable
from typing import Any

from integrations.publishers.fingerprints import fingerprint
from integrations.publishers.ghost_text import markdown_of
from integrations.publishers.interface import OldPost
from integrations.publishers.lexical import Node, leaf
from integrations.publishers.mobiledoc import as_lexical
from integrations.publishers.read_ahead import PAGE, ReadAhead, expecting_posts

PUBLIC = "status:published+visibility:public"
DRAFTS = "status:draft+visibility:public"
FORMATS = {"formats": "html,lexical,mobiledoc"}


class GhostArchive:
    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call
        self.ahead = ReadAhead(self._fetch)

    def listing(self) -> dict[str, str]:
        query = {"filter": PUBLIC, "fields": "id,updated_at,url", "order": "id asc", "limit": PAGE}
        stamps: dict[str, str] = {}
        page = 1
        with expecting_posts("Ghost"):
            while page:
                answer = self._call("GET", "posts/", params=query | {"page": page})
                stamps |= {post["id"]: f"{post['updated_at']} {post['url']}" for post in answer["posts"]}
                page = answer["meta"]["pagination"]["next"]
        self.ahead.start_again(stamps)
        return stamps

    def read(self, post_id: str) -> OldPost | None:
        with expecting_posts("Ghost"):
            post = self.ahead.take(post_id)
            return _old_post(post) if post else None

    def read_hidden(self, post_id: str) -> OldPost | None:
        with expecting_posts("Ghost"):
            post = self._fetch([post_id], DRAFTS).get(post_id)
            return _old_post(post) if post else None

    def _fetch(self, ids: list[str], among: str = PUBLIC) -> dict[str, Any]:
        quoted = ",".join(f"'{post_id}'" for post_id in ids)
        query = {"filter": f"{among}+id:[{quoted}]", "include": "tags", "limit": PAGE, **FORMATS}
        return {post["id"]: post for post in self._call("GET", "posts/", params=query)["posts"]}


def blocks_of(post: dict[str, Any]) -> list[Node]:
    if post.get("lexical"):
        return list(json.loads(post["lexical"])["root"]["children"])
    if post.get("mobiledoc"):
        return as_lexical(json.loads(post["mobiledoc"]))
    return [leaf("html", html=post["html"])] if post["html"] else []


def public_tags(post: dict[str, Any]) -> list[str]:
    # A tag that starts with # is internal: readers never see it.
    return [tag["name"] for tag in post["tags"] if not tag["name"].startswith("#")]


def fingerprint_of(post: dict[str, Any]) -> str:
    # It is no edit when a scheduled post comes out.
    status = "published" if post["status"] == "scheduled" else post["status"]
    text = [status, *(post[field] for field in ("title", "html", "custom_excerpt"))]
    settings = [post.get(field) for field in ("lexical", "mobiledoc", "slug", "feature_image", "visibility")]
    return fingerprint(text, [*settings, public_tags(post)])


def _old_post(post: dict[str, Any]) -> OldPost:
    return OldPost(
        title=post["title"],
        body=markdown_of(blocks_of(post)),
        address=post["url"],
        date=post["published_at"] or post["updated_at"],
        tags=public_tags(post),
        description=post["custom_excerpt"] or "",
        slug=post["slug"],
        fingerprint=fingerprint_of(post),
    )
