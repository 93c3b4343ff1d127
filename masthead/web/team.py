"""The team page: the roster, the router, and what the team knows of its owner."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from crew.config.home_files import FACTS, PERSONA, ROSTER
from integrations.errors import InputError
from masthead.web import CHAT
from masthead.web.layout import Visiting

routes = APIRouter(prefix="/team")
FILES = {"Roster": ROSTER, "Persona": PERSONA, "Facts": FACTS}


@routes.get("")
def team(visit: Visiting, message: str = "", reply: int = 0) -> Response:
    roster, changes = visit.team.roster.current(), visit.team.changes
    # An edit that is being asked about stays in its box, to be corrected there.
    unsaved = {e.file: e.after for change in visit.memory.changes.latest(1, "proposed") for e in change.edits if reply}
    return visit.page(
        "team",
        agents=roster.agents,
        message=message,
        route=visit.team.router.route(message, roster, draft_open=False) if message.strip() else None,
        texts={title: changes.files.with_texts(unsaved).read(name) for title, name in FILES.items()},
        history=visit.memory.changes.latest(20, "applied", "undone"),
    )


@routes.post("")
def propose(visit: Visiting, title: Annotated[str, Form()], text: Annotated[str, Form()] = "") -> Response:
    """Saves nothing: the owner first sees the difference, and what it would break."""
    if title not in FILES:
        raise InputError(f"The desk edits only these: {', '.join(FILES)}.")
    texts = {FILES[title]: text.replace("\r\n", "\n")}
    question = visit.team.changes.propose(f"Edit the {title.lower()}", texts)
    return RedirectResponse(f"/team?reply={visit.memory.conversation.post(CHAT, question)}", 303)
