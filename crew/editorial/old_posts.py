"""A post that was on the blog before Masthead becomes a published piece, which can then be changed like any other."""

import time
from dataclasses import asdict, replace
from typing import NamedTuple

from crew.checking.sentences import plain
from crew.config.merging import Conflict, merged
from crew.editorial.own_draft import own_words
from crew.publishing.offers import Offers
from crew.text.language import detect_language
from integrations.comments import split_comments
from integrations.errors import InputError, ServiceError
from integrations.publishers.interface import OldPost, Receipt
from memory.index import Entry
from memory.messages import Message
from memory.records import Piece, State, Version
from memory.releases import BLOG, Release

HIDDEN = "Readers cannot see it on the blog now. Approving it makes it public."


class Found(NamedTuple):
    post: OldPost
    id: str
    is_public: bool


def piece_for(entry: Entry, offers: Offers, message: Message, writer: str) -> Piece:
    memory, place = offers.memory, offers.place_of(BLOG)
    if entry.source == "feed":
        raise InputError(f"I know “{entry.title}” only from blog_feed, so it has to be changed on that blog itself.")
    if holder := int(entry.place) if entry.source == "published" else memory.releases.holders(place).get(entry.place):
        return as_on_the_blog(memory.pieces[holder], offers)
    if not (old := offers.blog.read(entry.place)):
        raise InputError(f"“{entry.title}” is no longer public on the blog.")
    with memory.store.transaction():
        origin = {"chat": message.chat, "writer": writer, "said": "", "forwarded": "", "title": old.title}
        piece = memory.pieces.create(state=State.PUBLISHED, **origin)
        return _take_up(Found(old, entry.place, is_public=True), piece, offers)


def as_on_the_blog(piece: Piece, offers: Offers) -> Piece:
    """If its post has been edited there, it gains that as a version."""
    held = offers.memory.releases.on_the_blog(piece.id)
    if not held or piece.state not in (State.PUBLISHED, State.WAITING) or held.place != offers.place_of(BLOG):
        return piece
    if not (found := _read(held, offers)):
        raise InputError(f"{piece.label} is no longer public on the blog.")
    if held.receipt["fingerprint"] == found.post.fingerprint:
        return piece
    with offers.memory.store.transaction():
        taken_up = _take_up(found, piece, offers)
        is_waiting = piece.version != held.version
        return _with_waiting_change(taken_up, piece, held.version, offers) if is_waiting else taken_up


def with_edits_from_the_blog(piece: Piece, offers: Offers) -> Piece:
    """A first change to a published piece starts from its post as that is now, or it could never go out."""
    held = offers.memory.releases.on_the_blog(piece.id)
    if not (held and held.version == piece.version and held.place == offers.place_of(BLOG)):
        return piece
    try:
        found = _read(held, offers)
    except ServiceError:
        # The blog is asked again before anything is sent to it.
        return piece
    if found is None or held.receipt["fingerprint"] == found.post.fingerprint:
        return piece
    with offers.memory.store.transaction():
        taken_up = _take_up(found, piece, offers)
        feedback = [replace(feedback, version=None) for feedback in taken_up.feedback]
        state = taken_up.state if piece.state == State.PUBLISHED else piece.state
        return offers.memory.pieces.move(taken_up, state, feedback=feedback)


def _read(held: Release, offers: Offers) -> Found | None:
    post_id = held.receipt["id"]
    if public := offers.blog.read(post_id):
        return Found(public, post_id, is_public=True)
    hidden = offers.blog.read_hidden(post_id)
    return Found(hidden, post_id, is_public=False) if hidden else None


def _with_waiting_change(piece: Piece, before: Piece, published: int | None, offers: Offers) -> Piece:
    """What was waiting for approval is made again on the blog's text, unless both changed the same lines."""
    pieces = offers.memory.pieces
    base, mine, theirs = (pieces.version(piece, number) for number in (published, before.version, piece.version))
    try:
        body = merged(plain(base.body), plain(mine.body), theirs.body, is_a_list=False).rstrip("\n")
    except Conflict:
        lost = f"The change that was waiting in version {mine.number} is not in this text, so ask for it again."
        return pieces.move(piece, piece.state, remarks=[*piece.remarks, lost])
    title = theirs.title if mine.title == base.title else mine.title
    description = theirs.description if mine.description == base.description else mine.description
    # A writer's sentence that had a problem still has it.
    joined = replace(theirs, title=title, body=body, description=description, findings=mine.findings)
    version = pieces.add_version(piece, joined)
    remarks = [
        f"Version {version.number} has the edit that was made on the blog, and also the change that was waiting."
    ]
    return pieces.move(piece, State.WAITING, version=version.number, title=title, remarks=remarks)


def _take_up(found: Found, piece: Piece, offers: Offers) -> Piece:
    old, piece = found.post, _with_text(piece, found.post, offers)
    if not found.is_public:
        piece = offers.memory.pieces.move(piece, State.WAITING, remarks=[*piece.remarks, HIDDEN])
    as_sent = replace(offers.article(piece), date=old.date, slug=old.slug, is_old=True, public=found.is_public)
    release, receipt = offers.make(piece, BLOG, as_sent), asdict(Receipt(old.address, found.id, old.fingerprint))
    offers.memory.releases.move(release, "sent", place=offers.place_of(BLOG), receipt=receipt, sent_at=time.time())
    return piece


def _with_text(piece: Piece, old: OldPost, offers: Offers) -> Piece:
    pieces = offers.memory.pieces
    body, comments = split_comments(old.body)
    version = Version(old.title, body, old.description, origin="submitted", front_matter=old.front_matter)
    pieces.save_excerpts(piece, own_words(version, pieces.next_excerpt_number(piece)))
    remarks = []
    if comments:
        fate = "stay in its file" if old.keeps_comments else "are taken out of the post by an update"
        remarks.append(f"Its hidden comments are not shown here or to any model, and {fate}.")
    number = pieces.add_version(piece, version).number
    if piece.version:
        remarks.append(
            f"It has been changed on the blog. Version {number} is what is there now, and mine was {piece.version}."
        )
    return pieces.move(
        piece,
        State.PUBLISHED,
        version=number,
        title=old.title,
        slug=old.slug,
        tags=list(old.tags),
        categories=list(old.categories),
        language=detect_language(body),
        remarks=remarks,
    )
