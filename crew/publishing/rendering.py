"""A version as readers will get it."""

import re
import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from slugify import slugify

from crew.checking.citing import weak_sources
from crew.checking.exact import foreign_addresses, private_names
from crew.checking.sentences import cited, relabel
from crew.checking.specifics import MARKDOWN_LINK
from integrations.publishers.interface import Post
from memory import Memory
from memory.records import Excerpt, Piece
from memory.releases import Release


@dataclass(frozen=True)
class Renderer:
    memory: Memory
    embed_width: Callable[[], str]

    def article(self, piece: Piece, date: datetime) -> Post:
        version, excerpts = self.memory.pieces.version(piece), self.memory.pieces.excerpts(piece)
        held = self.memory.releases.on_the_blog(piece.id)
        title = _for_readers(version.title, excerpts)
        home, first = self.memory.store.kept("home id"), self.memory.pieces.version(piece, 1)
        return Post(
            title=title,
            body=version.body if version.origin == "submitted" else _with_references(version.body, excerpts),
            # The same for every try at one piece, so that whatever an earlier one left behind is found again.
            marker=uuid.uuid5(uuid.NAMESPACE_OID, f"{home} {piece.id} {first.digest}").hex,
            description=_for_readers(version.description, excerpts),
            slug=slug_of(piece, title),
            tags=piece.tags,
            date=held.post["date"] if held and held.is_public else date.isoformat(timespec="seconds"),
            language=piece.language,
            image=version.image,
            image_alt=version.image_alt,
            embed_width=self.embed_width(),
        )

    def offer(self, piece: Piece | None, destination: str, post: Post, delay: float = 0) -> Release:
        """Binds a post to its destination and to the piece's current version. It still needs an approval."""
        bound = (
            {"piece": piece.id, "version": piece.version, "digest": self.memory.pieces.version(piece).digest}
            if piece
            else {"digest": ""}
        )
        return self.memory.releases.offer(destination=destination, post=asdict(post), delay=delay, **bound)


def slug_of(piece: Piece, title: str) -> str:
    return slugify(piece.slug or re.sub("['’]", "", title), max_length=70, word_boundary=True) or f"post-{piece.id}"


def _for_readers(markdown: str, excerpts: Sequence[Excerpt]) -> str:
    """Even "approve anyway" lets out no link of the model's, and no private note's name."""
    foreign = foreign_addresses(markdown, excerpts)
    markdown = MARKDOWN_LINK.sub(lambda link: link[1] if link[2] in foreign else link[0], markdown)
    for text in sorted(filter(None, foreign + private_names(markdown, excerpts)), key=len, reverse=True):
        markdown = re.sub(rf" ?<?{re.escape(text)}>?", "", markdown)
    return markdown


def _with_references(body: str, excerpts: Sequence[Excerpt]) -> str:
    public = {excerpt.number: excerpt for excerpt in excerpts if excerpt.kind == "web"}
    pages = {public[number].place: public[number].title for number in cited(body) if number in public}
    labels = {n: f"[^s{list(pages).index(e.place) + 1}]" for n, e in public.items() if e.place in pages}
    text = relabel(_for_readers(body, excerpts), labels).replace(" [^s", "[^s")
    caveats = {url: f". {caveat}" for url, caveat in weak_sources(body, excerpts).items()}
    notes = [
        f"[^s{n}]: [{_as_text(title)}](<{url}>){caveats.get(url, '')}"
        for n, (url, title) in enumerate(pages.items(), 1)
    ]
    return "\n\n".join([text, "\n".join(notes)]).strip()


def _as_text(title: str) -> str:
    return re.sub(r"([\\\[\]<>*_`&])", r"\\\1", " ".join(title.split()))
