"""The terminal's side of the conversation."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from masthead.home import Home
from masthead.output import Output
from memory import Memory
from memory.messages import Message
from memory.records import State

CHAT = "terminal"


def typed_message(line: str) -> Message:
    """A line that is a file's path, as when one is dragged into the window, attaches that file."""
    named = line.removeprefix("/attach ").strip()
    path = Path(os.path.expanduser(named.strip("'\"").replace("\\ ", " ")))  # noqa: PTH111  (Path's raises on "~x")
    # A bare word such as "approve" is a reply, even if a file has that name.
    if named != line.strip() or (path.suffix and os.path.isfile(path)):  # noqa: PTH113  (Path's raises on long text)
        return Message(CHAT, attachments=[str(path.resolve())])
    return Message(CHAT, line)


def say_what_waits(home: Home, memory: Memory, output: Output) -> None:
    program = "masthead" if shutil.which("masthead") else str(Path(sys.executable).with_name("masthead"))
    for piece in memory.pieces.in_state(State.WAITING):
        reply = f"approve {piece.id}{' anyway' if memory.pieces.version(piece).problems else ''}"
        command = shlex.join([program, "--home", str(home.path), "say", reply])
        print(
            f"{piece.label} is waiting. To publish it: {command}",
            file=sys.stderr if output.as_json else sys.stdout,
        )
