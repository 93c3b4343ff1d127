"""Fills the templates. The style and the script are part of each page, and the content policy names their hashes."""

import base64
import hashlib
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from crew.editorial.presentation import channel_text
from masthead.web.door import WebDoor
from masthead.web.markup import markdown

FOLDER = Path(__file__).with_name("templates")
STYLE, SCRIPT = (Markup((FOLDER / name).read_text(encoding="utf-8")) for name in ("desk.css", "desk.js"))
POLICY = (
    "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
).format(*(base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (STYLE, SCRIPT)))

TEMPLATES = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True)
TEMPLATES.filters |= {"markdown": markdown, "channel_text": channel_text, "asdict": asdict}
TEMPLATES.globals |= {"style": STYLE, "script": SCRIPT}


def notice(text: str, status: int = 200, **values: Any) -> HTMLResponse:
    """A page that shows nothing of the owner's."""
    return HTMLResponse(TEMPLATES.get_template("notice.html").render(text=text, **values), status)


class Visit:
    def __init__(self, request: Request, said: int = 0, reply: int = 0) -> None:
        """`said` is the message that led to this page, and `reply` a question to put at its top."""
        self.door: WebDoor = request.app.state.door
        self.memory, self.team = self.door.app.memory, self.door.app.team
        self._path, self._said, self._reply = request.url.path, said, reply
        # Read before the page's content, so that no change can fall between the two.
        self._stamp = self.memory.conversation.newest_reply()

    def page(self, name: str, **values: Any) -> HTMLResponse:
        conversation, zone = self.memory.conversation, self.team.zone
        answers = [*conversation.replies_to(self._said), conversation.reply(self._reply)]
        html = TEMPLATES.get_template(f"{name}.html").render(
            answers=[answer for answer in answers if answer and answer.kind != "draft"],
            when=lambda moment, form="%a %d %b, %H:%M": format(datetime.fromtimestamp(moment, zone), form),
            path=self._path,
            stamp=self._stamp,
            doing=self.door.doing,
            **values,
        )
        return HTMLResponse(html)


Visiting = Annotated[Visit, Depends()]
