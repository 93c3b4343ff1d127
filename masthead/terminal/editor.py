"""/edit: the draft in the owner's own editor."""

import os
import shlex
import subprocess

from crew.actions.action import Ask, Call
from crew.actions.editing import UseEditedFile
from crew.editorial.presentation import as_file
from integrations.errors import MastheadError
from integrations.files import read_text, write_atomically
from masthead.output import Output
from masthead.terminal import CHAT
from memory import Memory
from memory.messages import Message, Origin, Reply
from memory.records import State


def edit_by_hand(memory: Memory, line: str, output: Output) -> Message | None:
    """The message that hands in the edited text, or None if there is nothing to hand in."""
    number = line.removeprefix("/edit").strip(" #")
    edit = UseEditedFile(piece=int(number) if number.isdecimal() else None)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        piece = edit.target(memory, Call(Message(CHAT), Origin.EXACT), State.WAITING).piece
        if not piece.version:
            raise MastheadError(f"{piece.label} has no draft yet.")
        name, text = as_file(memory, piece)
        write_atomically(file := memory.folder / "tmp" / name, text)
        if subprocess.run([*shlex.split(editor), file]).returncode or read_text(file) == text:
            raise MastheadError("The draft is unchanged.")
    except Ask:
        output.reply(Reply("Say which waiting draft to edit, as in `/edit 3`; /drafts lists them."))
    except MastheadError as error:
        output.reply(Reply(str(error)))
    except OSError as error:
        output.reply(Reply(f"Cannot run the editor {editor} ({error.strerror}); set EDITOR to one that you have."))
    else:
        return Message(CHAT, line, [str(file)], order=edit.order(piece=piece.id, version=piece.version))
    return None
