"""A post that was on the blog before Masthead becomes a published piece, which can then be changed like any other."""

import time
from dataclasses import asdict, replace

from crew.editorial.own_draft import own_words
from crew.publishing.offers import Offers
from crew.text.language import detect_language, plural
from integrations.comments import split_comments
from integrations.errors import InputError
from integrations.publishers.interface import OldPost, Post, Receipt
from memory.index import Entry
from memory.messages import Message
from memory.records import Piece, State, Version
from memory.releases import BLOG


def piece_for(entry: Entry, offers: Offers, message: Message, writer: str) -> Piece:
    """The post as the blog has it now. A piece whose post has been edited there gains that as a version."""
    memory, place = offers.memory, offers.place_of(BLOG)
    if entry.source == "feed":
        raise InputError(f"I know “{entry.title}” only from blog_feed, so it has to be changed on that blog itself.")
    holder = int(entry.place) if entry.source == "published" else memory.releases.holders(place).get(entry.place)
    piece, held = (memory.pieces[holder], memory.releases.on_the_blog(holder)) if holder else (None, None)
    if (
        piece
        and held
        and (piece.state not in (State.PUBLISHED, State.WAITING) or held.place != place or not held.is_public)
    ):
        return piece
    post_id = held.receipt["id"] if held else entry.place
    if not (old := offers.blog.read(post_id)):
        raise InputError(f"“{entry.title}” is no longer public on the blog.")
    if piece and held and held.receipt["fingerprint"] == old.fingerprint:
        return piece
    with memory.store.transaction():
        origin = {"chat": message.chat, "writer": writer, "said": "", "forwarded": "", "title": old.title}
        piece = _with_text(piece or memory.pieces.create(state=State.PUBLISHED, **origin), old, offers)
        post = _as_sent(old, offers.article(piece))
        receipt = asdict(Receipt(old.address, post_id, old.fingerprint))
        memory.releases.move(offers.make(piece, BLOG, post), "sent", place=place, receipt=receipt, sent_at=time.time())
    return piece


def _with_text(piece: Piece, old: OldPost, offers: Offers) -> Piece:
    pieces = offers.memory.pieces
    body, comments = split_comments(old.body)
    version = Version(old.title, body, old.description, origin="submitted", front_matter=old.front_matter)
    pieces.save_excerpts(piece, own_words(version, pieces.next_excerpt_number(piece)))
    remarks = [f"An update takes its {plural(len(comments), 'hidden comment')} out of the post."] if comments else []
    if piece.version:
        remarks.append(
            f"It has been edited on the blog, and this is that text. Mine is kept as version {piece.version}."
        )
    return pieces.move(
        piece,
        State.PUBLISHED,
        version=pieces.add_version(piece, version).number,
        title=old.title,
        slug=old.slug,
        tags=list(old.tags),
        language=detect_language(body),
        remarks=remarks,
    )


def _as_sent(old: OldPost, post: Post) -> Post:
    return replace(post, date=old.date, slug=old.slug, is_old=True)
