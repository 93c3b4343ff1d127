"""A piece's page, and what is said and decided on it."""

import time
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import FileResponse

from crew.actions.sending import SetChannelText
from crew.actions.targets import numbered_piece, numbered_version
from crew.editorial.angles import sources_of
from crew.editorial.presentation import as_file, checks_on, note_as_seen, notes_on
from crew.publishing.rendering import slug_of
from crew.publishing.threads import posts_of
from crew.text.forms import fill
from integrations.errors import InputError
from integrations.publishers.lengths import LIMITS
from masthead.web import CHAT
from masthead.web.article import as_article
from masthead.web.chat import as_shown
from masthead.web.forms import Text, as_typed, back_to
from masthead.web.layout import Visit, Visiting, notice
from masthead.web.markup import word_diff
from masthead.web.sends import cards_of
from memory.messages import Message, Order
from memory.records import WRITING, Piece, State

routes = APIRouter()
TURNS_SHOWN = 20
Number = Annotated[int, Form()]


@routes.get("/pieces/{number}")
def page(
    visit: Visiting, number: int, version: int = 0, against: int = 0, mine: Annotated[list[int] | None, Query()] = None
) -> Response:
    """`version` is the one on the screen. Only a message sent from this page, one of `mine`, puts another there."""
    memory = visit.memory
    piece = numbered_piece(memory, number)
    excerpts = memory.pieces.excerpts(piece)
    shared = {
        "about": number,
        "piece": piece,
        "is_being_written": piece.state in WRITING,
        "trace": memory.trace.of_piece(number),
        "talk": as_shown(memory.conversation.about(number, TURNS_SHOWN), visit, with_drafts=False),
        "last": memory.conversation.last_about(number),
    }
    if not piece.version:
        angles = piece.brief.angles if piece.state == State.CHOOSING else []
        return visit.page("unwritten", angles=angles, sources=sources_of(excerpts), **shared)
    versions = memory.pieces.versions(piece)
    shown = numbered_version(
        memory, piece, _made_here(piece, [*(mine or ()), visit.said], visit) or version or piece.version
    )
    other = against or shown.parent or shown.number - 1
    own_card, cards = cards_of(piece, visit.team.channel_names, memory)
    sent = memory.conversation.message(visit.said)
    is_refused = any(reply.kind == "error" for reply in memory.conversation.replies_to(visit.said))
    return visit.page(
        "piece",
        version=shown,
        versions=versions,
        article=as_article(shown, excerpts),
        slug=slug_of(piece, shown.title),
        report=checks_on(shown),
        remarks=notes_on(piece, shown),
        other=other,
        is_comparing=bool(against),
        diff=word_diff(numbered_version(memory, piece, other), shown) if other else "",
        source=as_file(memory, piece, shown.number)[1],
        unsaved=sent.attached if sent and is_refused else "",
        own_card=own_card,
        cards=cards,
        posts=posts_of(piece, shown, excerpts) if piece.channel in LIMITS else [],
        on_the_blog=memory.releases.on_the_blog(number),
        **shared,
    )


@routes.get("/images/{name}")
def image(visit: Visiting, name: str) -> Response:
    folder = visit.memory.folder / "images"
    is_there = (folder / name).is_file() and (folder / name).parent == folder
    return FileResponse(folder / name) if is_there else notice("There is no such image.", 404)


@routes.post("/pieces/{number}/approval")
def approve(
    visit: Visiting,
    number: int,
    version: Number,
    send: Number = 0,
    anyway: Annotated[bool, Form()] = False,
    is_scheduled: Annotated[bool, Form()] = False,
    at: Annotated[datetime | None, Form()] = None,
    showing: Text = "",
) -> Response:
    """Of the article, or of the channel's post that is `send`."""
    piece = numbered_piece(visit.memory, number)
    if is_scheduled and (at is None or at.replace(tzinfo=visit.team.zone).timestamp() < time.time()):
        raise InputError("Nothing was approved. Choose a time that is still to come.")
    channels = [offer.destination for offer in visit.memory.releases.channels_offered(number) if offer.id == send]
    if send and not channels:
        raise InputError("Nothing was approved, because that post has changed since you read it.")
    target = {"piece": number, "version": version}
    if piece.state == State.PAUSED and piece.version == version and not send:
        # The button said that this goes without the feedback that could not be applied.
        visit.door.send(Message(CHAT, f"Drop the feedback on #{number}", order=Order("cancel", {"piece": number})))
    note_as_seen(visit.memory, piece, version, CHAT)
    when = at.isoformat() if at and is_scheduled else ""
    order = Order("approve", target | {"anyway": anyway, "channels": channels, "when": when})
    label = f"{'Schedule' if when else 'Approve'} #{number}{''.join(f' for {name}' for name in channels)}"
    return _after(number, version, visit.door.send(Message(CHAT, label, order=order), showing))


@routes.post("/pieces/{number}")
def say(
    visit: Visiting,
    number: int,
    action: Annotated[Literal["revise", "ask", "options", "edit"], Form()],
    version: Number = 0,
    text: Text = "",
    quote: Text = "",
    showing: Text = "",
) -> Response:
    piece, text = numbered_piece(visit.memory, number), as_typed(text).strip()
    target: dict[str, Any] = {"piece": number, "version": version or None}
    message = Message(CHAT, text, quote=as_typed(quote).strip())
    if action == "edit":
        message = Message(CHAT, f"Edit #{number}", attached=text, order=Order("use_edited_file", target))
    elif action == "options":
        wish = text or "Other wordings, please"
        message = replace(message, text=wish, order=Order("offer_options", target | {"feedback": wish}))
    elif not text:
        raise InputError("Type what you want to say first.")
    elif for_a_channel := fill(SetChannelText.commands[0].forms[0], text, {"network": tuple(LIMITS)}):
        message = replace(message, order=Order(SetChannelText.name, {"piece": number, **for_a_channel}))
    elif action == "revise":
        message = replace(message, order=Order("revise", target | {"feedback": text}))
    if action != "edit":
        note_as_seen(visit.memory, piece, version, CHAT)
        conversation = visit.memory.conversation
        answered = conversation.draft_shown(number, version) if version else conversation.last_about(number)
        message = replace(message, reply_to=answered.id if answered else None, sent_at=time.time())
    return _after(number, version, visit.door.send(message, showing))


@routes.post("/pieces/{number}/angle")
def choose_angle(
    visit: Visiting,
    number: int,
    angle: Number = 1,
    own: Text = "",
    keep: Annotated[list[int] | None, Form()] = None,
    showing: Text = "",
) -> Response:
    sources = sources_of(visit.memory.pieces.excerpts(numbered_piece(visit.memory, number)))
    kept, own = keep or [], own.strip()
    picks = {"add_sources": kept, "drop_sources": [n for n in range(1, len(sources) + 1) if n not in kept]}
    order = Order("choose_angle", {"piece": number, "number": 0 if own else angle, "words": own, **picks})
    return _after(number, 0, visit.door.send(Message(CHAT, own or f"Angle {angle}", order=order), showing))


def _made_here(piece: Piece, messages: list[int], visit: Visit) -> int:
    """The current version, if one of those messages has led to it."""
    replies = (reply for said in messages for reply in visit.memory.conversation.replies_to(said))
    current = [reply for reply in replies if (reply.piece, reply.version) == (piece.id, piece.version)]
    # Rejecting a redraft leads back to the published version, which is not shown as a draft again.
    is_led_to = any(reply.kind == "draft" or piece.state == State.PUBLISHED for reply in current)
    return piece.version if is_led_to else 0


def _after(number: int, version: int, message: int) -> Response:
    return back_to(f"/pieces/{number}?version={version}", message)
