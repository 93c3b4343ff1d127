"""What the terminal shows: rendered Markdown for a person, plain text for a pipe, JSON Lines for a script."""

import json
import re
import shutil
import sys
from dataclasses import asdict
from typing import Any

from integrations.markdown import parser
from memory.messages import Reply

# Text from a page or a model must not be able to drive the terminal.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Output:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self._stage = ""

    def result(self, fields: dict[str, Any], text: str, *, markdown: bool = False) -> None:
        if self.as_json:
            print(json.dumps(fields, ensure_ascii=False, default=asdict), flush=True)
        elif markdown and sys.stdout.isatty():
            from rich.console import Console
            from rich.markdown import Markdown

            console, page = Console(), Markdown("", hyperlinks=False)
            # Left to itself, rich hides HTML and link definitions, and the owner must see all that would go out.
            page.parsed = parser().disable(["reference", "image", "footnote_def"]).parse(CONTROL.sub("", text))
            console.print(page, "", width=min(console.width, 100))
        else:
            print(CONTROL.sub("", text) + ("\n" if markdown else ""), flush=True)

    def reply(self, reply: Reply) -> None:
        self.progress("", "")
        self.result(asdict(reply), reply.text, markdown=True)

    def progress(self, chat: str, doing: str) -> None:
        doing, _, so_far = doing.partition("\n")
        stage = doing.partition(" (")[0]
        if sys.stderr.isatty() and (doing or self._stage):
            room = max(1, shutil.get_terminal_size().columns - len(doing) - 3)
            latest = CONTROL.sub("", " ".join(so_far.split()))[-room:]
            print(f"\r\x1b[K{doing and f'{doing}… '}{latest}", end="", file=sys.stderr, flush=True)
        elif stage and stage != self._stage:
            print(f"{doing}…", file=sys.stderr, flush=True)
        self._stage = stage
