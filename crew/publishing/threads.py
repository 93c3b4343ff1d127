"""A piece that was written for a social network, as the plain posts that would go out."""

import re
from collections.abc import Sequence

from crew.checking.sentences import cited, plain
from crew.checking.specifics import MARKDOWN_LINK
from crew.publishing.rendering import for_readers
from integrations.markdown import as_words
from integrations.publishers.lengths import as_thread
from memory.records import Excerpt, Piece, Version

NEXT_POST = "\n\n---\n\n"
BETWEEN_POSTS = re.compile(r"(?m)^\s*-{3,}\s*$")


def posts_of(piece: Piece, version: Version, excerpts: Sequence[Excerpt]) -> list[str]:
    """The last ends with the address of the post that it is made from, or else of the first page that it cites."""
    text = MARKDOWN_LINK.sub(
        lambda link: "" if link[0][0] == "!" else f"{link[1]} {link[2]}", for_readers(plain(version.body), excerpts)
    )
    sources = [
        e
        for e in excerpts
        if e.is_public and (e.number in cited(version.body) or (piece.brief.basis and e.number == 1))
    ]
    link = sources[0].place if sources and sources[0].place not in text else ""
    parts = ["\n".join(map(as_words, part.strip().splitlines())) for part in BETWEEN_POSTS.split(text) if part.strip()]
    return [
        post for n, part in enumerate(parts, 1) for post in as_thread(part, link * (n == len(parts)), piece.channel)
    ]
