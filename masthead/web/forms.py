"""Buttons and forms. Each holds a typed action, and its fields are that action's arguments."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from crew.actions.targets import numbered_piece
from crew.editorial.presentation import note_as_seen
from integrations.errors import InputError
from integrations.files import safe_name
from masthead.web import CHAT
from masthead.web.layout import Visit, Visiting
from memory.messages import Message, Order
from memory.store import typed

routes = APIRouter()
OWN_PAGE = re.compile(r"/(chat|team|jobs|pieces/\d+)?(\?[\w=&+%.-]*)?")
A_VERSIONS_PAGE = re.compile(r"/pieces/(?P<piece>\d{1,9})\?version=(?P<version>\d{1,9})")
# The start of the name of a field that is an argument.
ARGUMENT = "with."
Text = Annotated[str, Form()]


async def _arguments(request: Request) -> dict[str, str]:
    fields = (await request.form()).items()
    return {name.removeprefix(ARGUMENT): as_typed(str(text)) for name, text in fields if name.startswith(ARGUMENT)}


@routes.post("/act")
def act(
    visit: Visiting,
    order: Text,
    arguments: Annotated[dict[str, str], Depends(_arguments)],
    label: Text = "",
    reply: Annotated[int, Form()] = 0,
    back: Text = "/chat",
    showing: Text = "",
    files: list[UploadFile] | None = None,
) -> Response:
    """`order` is the action in JSON, and `reply` the reply that its button belongs to, if any."""
    try:
        pressed = typed(Order, json.loads(order))
    except ValueError:
        raise InputError("That button is not one of mine; open the page again.") from None
    if arguments.get("when") == "":
        raise InputError("Nothing was done. Choose a day and a time.")
    screened = {name: _screened(text, visit) for name, text in arguments.items()}
    pressed = replace(pressed, arguments=pressed.arguments | screened)
    if read := A_VERSIONS_PAGE.fullmatch(back):
        note_as_seen(visit.memory, numbered_piece(visit.memory, int(read["piece"])), int(read["version"]), CHAT)
    message = Message(CHAT, label, stored(files, visit), order=pressed, reply_to=reply or None)
    return back_to(back, visit.door.send(message, showing))


def as_typed(text: str) -> str:
    return text.replace("\r\n", "\n")


def back_to(page: str, said: int) -> Response:
    page = page if OWN_PAGE.fullmatch(page) else "/chat"
    return RedirectResponse(f"{page}{'&' if '?' in page else '?'}said={said}", 303)


def stored(uploads: Sequence[UploadFile] | None, visit: Visit) -> list[str]:
    folder, paths = visit.memory.folder / "tmp", []
    for upload in (upload for upload in uploads or () if upload.filename):
        folder.mkdir(exist_ok=True)
        path = Path(tempfile.mkdtemp(dir=folder, prefix="desk-")) / safe_name(upload.filename or "")
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        paths.append(str(path))
    return paths


def _screened(text: str, visit: Visit) -> str:
    """An argument does not pass the screening that a message's text does, and the owner can mend it where it is."""
    _, told = visit.team.attachments.visible(Message(CHAT, text))
    if told:
        raise InputError(
            "Nothing was saved, because that has a hidden comment, a secret or a withheld note's name in it."
        )
    return text
