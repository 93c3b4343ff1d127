"""Whether a post in a CMS has been edited there."""

import hashlib
from typing import Any

from integrations.publishers.interface import Post, Receipt, Refused


def fingerprint(text: list[Any], settings: list[Any]) -> str:
    """Receipts that were stored before old posts could be updated hold only the first half."""
    return ".".join(hashlib.sha256(repr(half).encode()).hexdigest() for half in (text, settings))


def is_untouched(post: Post, earlier: Receipt, current: str) -> bool:
    """Masthead's own posts may be given other tags or another slug there, and still be updated."""
    if post.is_old:
        return earlier.fingerprint == current
    return earlier.fingerprint.partition(".")[0] == current.partition(".")[0]


def edited_there(cms: str) -> Refused:
    return Refused(
        f"The post has been edited in {cms} since, and I will not overwrite that; ask me to take your edit up."
    )
