"""The chat page, which shows the talk at every front door, and the form that says something."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import RedirectResponse

from crew.chat import phrases
from integrations.errors import InputError
from integrations.files import safe_name
from masthead.web import CHAT
from masthead.web.layout import Visiting
from memory.messages import Message, Order, Reply
from memory.store import typed

routes = APIRouter()
TURNS_SHOWN = 30
OWN_PAGE = re.compile(r"/(team|jobs|pieces/\d+)?")


@routes.get("/chat")
def chat(visit: Visiting) -> Response:
    turns = visit.memory.conversation.latest(TURNS_SHOWN)
    for door, turn in turns:
        if door == CHAT and isinstance(turn, Reply):
            visit.memory.conversation.mark_delivered(turn)
    door, last = turns[-1] if turns else (CHAT, None)
    return visit.page("chat", turns=turns, from_elsewhere=last.id if isinstance(last, Reply) and door != CHAT else 0)


@routes.get("/pulse")
def pulse(visit: Visiting) -> dict[str, Any]:
    return {"doing": visit.door.doing, "stamp": visit.memory.conversation.newest_reply()}


@routes.post("/chat")
def say(
    visit: Visiting,
    text: Annotated[str, Form()] = "",
    back: Annotated[str, Form()] = "/chat",
    from_elsewhere: Annotated[int, Form()] = 0,
    files: list[UploadFile] | None = None,
) -> Response:
    """An answer is to the last thing on the screen, also when that was said at another front door."""
    last = visit.memory.conversation.reply(from_elsewhere)
    is_yes_or_no = phrases.as_typed(text).lower() in phrases.YES | phrases.NO
    reply_to = last.id if last and (last.kind == "question" or is_yes_or_no) else None
    paths = [_stored(file, visit.memory.folder / "tmp") for file in files or () if file.filename]
    said = visit.door.send(Message(CHAT, text.replace("\r\n", "\n").strip(), paths, reply_to=reply_to))
    return _back_to(back, said)


@routes.post("/act")
def act(
    visit: Visiting,
    order: Annotated[str, Form()],
    label: Annotated[str, Form()] = "",
    reply: Annotated[int, Form()] = 0,
    back: Annotated[str, Form()] = "/chat",
) -> Response:
    """A button. `order` is its action in JSON, and `reply` the reply that it belongs to, if any."""
    try:
        pressed = typed(Order, json.loads(order))
    except ValueError:
        raise InputError("That button is not one of mine; open the page again.") from None
    return _back_to(back, visit.door.send(Message(CHAT, label, order=pressed, reply_to=reply or None)))


def _back_to(page: str, said: int) -> Response:
    return RedirectResponse(f"{page}?said={said}" if OWN_PAGE.fullmatch(page) else "/chat", 303)


def _stored(upload: UploadFile, folder: Path) -> str:
    folder.mkdir(exist_ok=True)
    path = Path(tempfile.mkdtemp(dir=folder, prefix="desk-")) / safe_name(upload.filename or "")
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return str(path)
