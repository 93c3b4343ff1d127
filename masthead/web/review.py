"""A piece's page, and the decisions made on it. Each is sent as an action."""

import time
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import FileResponse, RedirectResponse

from crew.actions.targets import numbered_piece, numbered_version
from crew.editorial.angles import sources_of
from crew.editorial.presentation import as_file, checks_on, note_as_seen, notes_on, offered_channels
from crew.publishing.rendering import slug_of
from integrations.errors import InputError
from masthead.web import CHAT
from masthead.web.layout import Visiting, notice
from masthead.web.markup import marked, word_diff
from memory.messages import Message, Order
from memory.records import State

routes = APIRouter(prefix="/pieces/{number}")
Action = Literal["approve", "schedule", "reject", "revise", "edit", "back", "put back", "settle"]
Field = Annotated[str, Form()]


@routes.get("")
def review(visit: Visiting, number: int, version: int = 0, said: int = 0) -> Response:
    memory = visit.memory
    piece = numbered_piece(memory, number)
    excerpts, versions = memory.pieces.excerpts(piece), memory.pieces.versions(piece)
    shared = {"piece": piece, "trace": memory.trace.of_piece(number)}
    if not piece.version:
        choosing = piece.state == State.CHOOSING
        last = memory.conversation.last_about(number)
        return visit.page(
            "unwritten",
            angles=piece.brief.angles if choosing else [],
            sources=sources_of(excerpts),
            last=last,
            **shared,
        )
    shown = numbered_version(memory, piece, version or piece.version)
    article, checks = marked(shown, excerpts)
    sent = memory.conversation.message(said)
    refused = any(reply.kind == "error" for reply in memory.conversation.replies_to(said))
    return visit.page(
        "review",
        version=shown,
        versions=versions,
        slug=slug_of(piece, shown.title),
        article=article,
        checks=checks,
        report=checks_on(shown),
        remarks=notes_on(piece, shown),
        diff=word_diff(versions[shown.number - 2], shown) if shown.number > 1 else "",
        source=as_file(memory, piece, shown.number)[1],
        unsaved=sent.attached if sent and refused else "",
        channels=offered_channels(memory, piece, shown),
        on_the_blog=memory.releases.on_the_blog(number),
        **shared,
    )


@routes.get("/image")
def image(visit: Visiting, number: int, version: int) -> Response:
    versions = visit.memory.pieces.versions(numbered_piece(visit.memory, number))
    name = next((found.image for found in versions if found.number == version), "")
    file = visit.memory.folder / "images" / name
    return FileResponse(file) if file.is_file() else notice("That version has no image.", 404)


@routes.post("")
def decide(
    visit: Visiting,
    number: int,
    action: Annotated[Action, Form()],
    version: Annotated[int, Form()] = 0,
    text: Field = "",
    at: Annotated[datetime | None, Form()] = None,
) -> Response:
    text = text.replace("\r\n", "\n")
    target: dict[str, Any] = {"piece": number, "version": version or None}
    message = Message(CHAT, f"{action.capitalize()} #{number}")
    if action in ("approve", "schedule"):
        if action == "schedule" and (at is None or at.replace(tzinfo=visit.team.zone).timestamp() < time.time()):
            raise InputError("Nothing was approved. Choose a time that is still to come.")
        note_as_seen(visit.memory, numbered_piece(visit.memory, number), version, CHAT)
        # The form's text is "anyway", a channel's name, or nothing.
        details = {"anyway": True} if text == "anyway" else {"channels": text.split()}
        order = Order("approve", target | details | {"when": at.isoformat() if at and action == "schedule" else ""})
    elif action == "revise":
        order, message = Order("revise", target | {"feedback": text}), replace(message, text=text)
    elif action == "edit":
        order, message = Order("use_edited_file", target), replace(message, attached=text)
    elif action == "back":
        order = Order("go_back", {"piece": number, "number": version})
    elif action == "put back":
        order = Order("put_back", target | {"corrections": text})
    elif action == "settle":
        order = Order("settle_findings", target | {"findings": text})
    else:
        order = Order("reject", target)
    # An approval counts only if it is later than the sight of its version.
    return _after(number, visit.door.send(replace(message, order=order, sent_at=time.time())))


@routes.post("/angle")
def choose_angle(
    visit: Visiting,
    number: int,
    angle: Annotated[int, Form()] = 1,
    own: Field = "",
    keep: Annotated[list[int] | None, Form()] = None,
) -> Response:
    sources = sources_of(visit.memory.pieces.excerpts(numbered_piece(visit.memory, number)))
    kept, own = keep or [], own.strip()
    picks = {"add_sources": kept, "drop_sources": [n for n in range(1, len(sources) + 1) if n not in kept]}
    order = Order("choose_angle", {"piece": number, "number": 0 if own else angle, "words": own, **picks})
    return _after(number, visit.door.send(Message(CHAT, own or f"Angle {angle}", order=order)))


def _after(number: int, message: int) -> Response:
    return RedirectResponse(f"/pieces/{number}?said={message}", 303)
