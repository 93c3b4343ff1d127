"""A version as readers will get it."""

import re
from collections.abc import Sequence

from slugify import slugify

from crew.checking.citing import weak_sources
from crew.checking.exact import foreign_addresses, private_names
from crew.checking.sentences import cited, relabel
from crew.checking.specifics import MARKDOWN_LINK
from memory.records import Excerpt, Piece


def slug_of(piece: Piece, title: str) -> str:
    return slugify(piece.slug or re.sub("['’]", "", title), max_length=70, word_boundary=True) or f"post-{piece.id}"


def for_readers(markdown: str, excerpts: Sequence[Excerpt]) -> str:
    """Even "approve anyway" lets out no link of the model's, and no private note's name."""
    foreign = foreign_addresses(markdown, excerpts)
    markdown = MARKDOWN_LINK.sub(lambda link: link[1] if link[2] in foreign else link[0], markdown)
    for text in sorted(filter(None, foreign + private_names(markdown, excerpts)), key=len, reverse=True):
        markdown = re.sub(rf" ?<?{re.escape(text)}>?", "", markdown)
    return markdown


def with_references(body: str, excerpts: Sequence[Excerpt]) -> str:
    public = {excerpt.number: excerpt for excerpt in excerpts if excerpt.kind == "web"}
    pages = {public[number].place: public[number].title for number in cited(body) if number in public}
    labels = {n: f"[^s{list(pages).index(e.place) + 1}]" for n, e in public.items() if e.place in pages}
    text = relabel(for_readers(body, excerpts), labels).replace(" [^s", "[^s")
    caveats = {url: f". {caveat}" for url, caveat in weak_sources(body, excerpts).items()}
    notes = [
        f"[^s{n}]: [{_as_text(title)}](<{url}>){caveats.get(url, '')}"
        for n, (url, title) in enumerate(pages.items(), 1)
    ]
    return "\n\n".join([text, "\n".join(notes)]).strip()


def _as_text(title: str) -> str:
    return re.sub(r"([\\\[\]<>*_`&])", r"\\\1", " ".join(title.split()))
