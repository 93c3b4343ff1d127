"""Mastodon. Its idempotency key lasts up to an hour, and a replay can fail although the post exists."""

import re
from datetime import datetime, timedelta
from functools import cached_property
from html import unescape

import nh3

from integrations.publishers.api import Api
from integrations.publishers.interface import Attempt, Post, Receipt
from integrations.publishers.lengths import with_link

CLOCK_DRIFT = timedelta(minutes=5)


class Mastodon:
    repeatable_seconds = 50 * 60

    def __init__(self, url: str, token: str) -> None:
        self._api = Api("Mastodon", url, {"Authorization": f"Bearer {token}"}, "MASTODON_TOKEN")

    @cached_property
    def most_characters(self) -> int | None:
        match self._api.call("GET", "/api/v2/instance", seconds=5):
            case {"configuration": {"statuses": {"max_characters": int(most)}}}:
                return most
        return None

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        if attempt.is_repeat:
            account = self._api.call("GET", "/api/v1/accounts/verify_credentials")["id"]
            for status in self._api.call("GET", f"/api/v1/accounts/{account}/statuses"):
                is_new = datetime.fromisoformat(status["created_at"]) >= datetime.fromisoformat(post.date) - CLOCK_DRIFT
                if is_new and _is_it(post, status["content"]):
                    return Receipt(status["url"], status["id"])
        body = {"status": with_link(post.body, post.link), "language": post.language}
        if post.follows:
            body["in_reply_to_id"] = post.follows[-1]
        status = self._api.call("POST", "/api/v1/statuses", json=body, headers={"Idempotency-Key": post.marker})
        return Receipt(status["url"], status["id"])


def _is_it(post: Post, html: str) -> bool:
    if post.link:
        return post.link in unescape(html)
    # A mention is shown without its server.
    shown, sent = unescape(nh3.clean(html, tags=set())), re.sub(r"(@\w+)@\S+", r"\1", post.body)
    return "".join(shown.split()) == "".join(sent.split())
