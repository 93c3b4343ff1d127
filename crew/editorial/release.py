"""The only way out: an approved version goes to its destination, once."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, tzinfo

from slugify import slugify

from crew.checking.citing import weak_sources
from crew.checking.exact import foreign_addresses, private_names
from crew.checking.sentences import cited, relabel
from crew.checking.specifics import MARKDOWN_LINK
from crew.editorial.versions import Versions
from integrations.errors import MastheadError
from integrations.publishers.interface import Post, Publisher, Receipt
from memory import Memory
from memory.messages import Reply
from memory.records import Excerpt, Piece, State, Version
from memory.releases import Release

BLOG = "blog"


@dataclass(frozen=True)
class Releaser:
    memory: Memory
    blog: Publisher
    versions: Versions
    zone: tzinfo

    def release(self, piece: Piece) -> tuple[State, Reply]:
        """Reserve, send, confirm. The caller holds the piece's lease."""
        releases, version = self.memory.releases, self.memory.pieces.version(piece)
        release = releases.of(piece, BLOG)
        if release is None or release.digest != version.digest:
            return self._refuse(piece, release, "This version has no approval.")
        post = self._post(piece, version, release)
        earlier = releases.last_sent(piece, BLOG)
        # Still "reserved" means that a crash came between the send and its confirmation.
        receipt = self.blog.find(post) if release.state == "reserved" and not earlier else None
        if not receipt:
            releases.mark(release, "reserved")
            try:
                receipt = self.blog.update(post, Receipt(**earlier.receipt)) if earlier else self.blog.publish(post)
            except MastheadError as error:
                return self._refuse(piece, release, str(error))
        releases.mark(release, "sent", address=(address := receipt.address), receipt=asdict(receipt))
        if re.match("https?://", address):
            return State.PUBLISHED, Reply(f"Published {piece.label}: <{address}> (once your site has been rebuilt).")
        return State.PUBLISHED, Reply(
            f"Published {piece.label} to `{address}`. It is not online yet: build and upload your site."
        )

    def _refuse(self, piece: Piece, release: Release | None, reason: str) -> tuple[State, Reply]:
        if release:
            self.memory.releases.mark(release, "void")
        return State.WAITING, Reply(f"{piece.label} was not published. {reason} Then approve it again.", "error")

    def _post(self, piece: Piece, version: Version, release: Release) -> Post:
        excerpts = self.memory.pieces.excerpts(piece)
        title, description = (_for_readers(text, excerpts) for text in (version.title, version.description))
        body = version.body if version.origin == "submitted" else _with_references(version.body, excerpts)
        slug = slugify(piece.slug or re.sub("['’]", "", title), max_length=70, word_boundary=True) or f"post-{piece.id}"
        date = datetime.fromtimestamp(release.approved_at, self.zone)
        return Post(title, description, body, slug, piece.tags, date, release.marker, self.versions.style().embed_width)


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
