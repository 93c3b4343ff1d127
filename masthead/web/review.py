"""A piece's page, and the decisions made on it. Each is sent as the command that a chat would send."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import FileResponse, RedirectResponse

from crew import Message
from crew.editorial.angles import sources_of
from crew.editorial.presentation import as_file, note_as_seen, offered_channels
from crew.editorial.targets import numbered_piece, numbered_version
from crew.publishing.rendering import slug_of
from integrations.errors import InputError
from masthead.web import CHAT
from masthead.web.layout import Visiting, notice
from masthead.web.markup import marked, word_diff
from memory.records import State

routes = APIRouter(prefix="/pieces/{number}")
Action = Literal["approve", "schedule", "reject", "revise", "edit", "back"]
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
            angles=piece.brief["angles"] if choosing else [],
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
    text, attached = text.replace("\r\n", "\n"), ""
    if action == "schedule":
        if at is None or at.replace(tzinfo=visit.team.zone).timestamp() < datetime.now().timestamp():
            raise InputError("Nothing was approved. Choose a time that is still to come.")
        action, text = "approve", f"{text} on {at.day} {at:%B %Y at %H:%M}"
    if action == "approve":
        note_as_seen(visit.memory, numbered_piece(visit.memory, number), version, CHAT)
    if action == "edit":
        text, attached = "", text
    command = f"/{action} #{number}{f'.{version}' if version else ''} -- {text}"
    return _after(number, visit.door.send(Message(CHAT, command, attached=attached)))


@routes.post("/angle")
def choose_angle(
    visit: Visiting, number: int, angle: Field = "1", own: Field = "", keep: Annotated[list[int] | None, Form()] = None
) -> Response:
    sources = sources_of(visit.memory.pieces.excerpts(numbered_piece(visit.memory, number)))
    picks = "".join(f", {'add' if n in (keep or ()) else 'drop'} source {n}" for n in range(1, len(sources) + 1))
    # In quotes, so that “2 loaves a night” is not taken for the second angle.
    choice = f"“{own.strip()}”" if own.strip() else angle
    return _after(number, visit.door.send(Message(CHAT, f"/angle #{number} -- {choice}{picks}")))


def _after(number: int, message: int) -> Response:
    return RedirectResponse(f"/pieces/{number}?said={message}", 303)
