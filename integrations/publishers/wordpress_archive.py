"""The posts that readers can see on a WordPress blog."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from html import unescape
from itertools import count
from typing import Any
from urllib.parse import unquote

from integrations.publishers.fingerprints import fingerprint
from integrations.publishers.interface import OldPost, Refused
from integrations.publishers.old_html import as_markdown, as_text
from integrations.publishers.read_ahead import PAGE, ReadAhead, expecting_posts
from integrations.publishers.wordpress_members import is_for_everyone
from integrations.publishers.wordpress_text import markdown_of

FIELDS = "id,status,link,slug,date,date_gmt,tags,categories,featured_media"
# Asking for the raw text alone spares WordPress the rendering.
RAW_FIELDS = f"{FIELDS},password,title.raw,content.raw,excerpt.raw"
SHOWN_FIELDS = f"{FIELDS},title,content"


class WordPressArchive:
    def __init__(self, call: Callable[..., Any], call_as_a_visitor: Callable[..., Any]) -> None:
        self._call, self._call_as_a_visitor = call, call_as_a_visitor
        self.ahead = ReadAhead(self._fetch)

    def listing(self) -> dict[str, str]:
        query = {"context": "view", "_fields": "id,modified_gmt,link", "orderby": "id", "order": "asc"}
        stamps: dict[str, str] = {}
        with expecting_posts("WordPress"):
            for offset in count(0, PAGE):
                page = self._call("GET", "posts", query | {"per_page": PAGE, "offset": offset})
                found = {str(post["id"]): f"{post['modified_gmt']} {post['link']}" for post in page}
                # A plugin may shorten a page, so only one with nothing new is the last.
                if found.keys() <= stamps.keys():
                    break
                stamps |= found
        self.ahead.start_again(stamps)
        return stamps

    def read(self, post_id: str) -> OldPost | None:
        with expecting_posts("WordPress"):
            post = self.ahead.take(post_id)
            return _old_post(post) if post else None

    def read_hidden(self, post_id: str) -> OldPost | None:
        query = {"include": post_id, "status": "draft,pending,private", "_fields": RAW_FIELDS}
        with expecting_posts("WordPress"):
            posts = self._call("GET", "posts", query)
            self._add_names(posts)
            return _old_post(posts[0]) if posts else None

    def names_of(self, kind: str, ids: list[int]) -> dict[int, str]:
        """Of tags, or of categories."""
        return {term["id"]: unescape(term["name"]) for term in self._some(kind, ids, "view", "id,name")}

    def _fetch(self, ids: list[str]) -> dict[str, Any]:
        posts = {str(post["id"]): post for post in self._some("posts", ids, "edit", RAW_FIELDS)}
        # An Author is given other people's posts only as readers see them.
        others = [post_id for post_id in ids if post_id not in posts]
        posts |= {str(post["id"]): post for post in self._some("posts", others, "view", SHOWN_FIELDS)}
        shown = self._shown_to_visitors(list(posts))
        public = {key: post for key, post in posts.items() if _is_public(post, shown)}
        self._add_names(list(public.values()))
        return public

    def _add_names(self, posts: list[dict[str, Any]]) -> None:
        for kind in ("tags", "categories"):
            names = self.names_of(kind, sorted({term for post in posts for term in post[kind]}))
            for post in posts:
                post[f"names of {kind}"] = [names[term] for term in post[kind] if term in names]

    def _shown_to_visitors(self, ids: list[str]) -> dict[str, str] | None:
        """None if the site's API is closed to them."""
        try:
            posts = self._some("posts", ids, "view", "id,content", as_a_visitor=True)
        except Refused:
            return None
        return {str(post["id"]): post["content"]["rendered"] for post in posts}

    def _some(self, kind: str, ids: list[Any], context: str, fields: str, *, as_a_visitor: bool = False) -> list[Any]:
        found, call = [], self._call_as_a_visitor if as_a_visitor else self._call
        for start in range(0, len(ids), PAGE):
            include = ",".join(map(str, ids[start : start + PAGE]))
            found += call("GET", kind, {"include": include, "per_page": PAGE, "context": context, "_fields": fields})
        return found


def fingerprint_of(post: dict[str, Any]) -> str:
    # It is no edit when a scheduled post comes out.
    status = "publish" if post["status"] == "future" else post["status"]
    text = [status, *(post[field]["raw"] for field in ("title", "content", "excerpt"))]
    return fingerprint(text, [sorted(post["tags"]), post["slug"], post["featured_media"], post["password"]])


def _is_public(post: dict[str, Any], shown: dict[str, str] | None) -> bool:
    content = post["content"]
    if post["status"] != "publish" or post.get("password") or content.get("protected"):
        return False
    stored = content["raw" if "raw" in content else "rendered"]
    return is_for_everyone(stored, None if shown is None else shown.get(str(post["id"]), ""))


def _old_post(post: dict[str, Any]) -> OldPost:
    can_edit = "raw" in post["content"]
    return OldPost(
        title=as_text(post["title"]["raw" if can_edit else "rendered"]),
        body=markdown_of(post["content"]["raw"]) if can_edit else as_markdown(post["content"]["rendered"]),
        address=post["link"],
        date=_date(post),
        tags=post["names of tags"],
        categories=post["names of categories"],
        # The excerpt that readers get may be only the post's first words.
        description=as_text(post["excerpt"]["raw"]) if can_edit else "",
        slug=unquote(post["slug"]),
        fingerprint=fingerprint_of(post) if can_edit else "",
    )


def _date(post: dict[str, Any]) -> str:
    """In the blog's own zone, so that the day is the one that readers see."""
    local, utc = datetime.fromisoformat(post["date"]), datetime.fromisoformat(post["date_gmt"])
    # An import can leave the two far apart.
    zone = timezone(local - utc) if abs(local - utc) < timedelta(days=1) else UTC
    return local.replace(tzinfo=zone).isoformat()
