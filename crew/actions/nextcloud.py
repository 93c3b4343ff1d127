"""The owner's files in Nextcloud."""

import posixpath

from crew.actions.action import WHOLE_CHARACTERS, Action, Call, Effect, Result
from crew.actions.desk import Desk
from crew.actions.research import Lookup
from crew.research.web import most_relevant
from crew.research.withheld import REFUSAL
from integrations.documents import MARKDOWN
from integrations.errors import InputError
from memory.messages import Reply, yes_and_no
from memory.records import Excerpt

MAX_LISTED = 100


class ListFiles(Lookup):
    """List a Nextcloud folder."""

    name = tool = "list_files"
    reads = False

    folder: str = ""

    def run(self, desk: Desk, call: Call) -> Result:
        files = [file for file in desk.cloud.files_in(self.folder) if _place(file.path) not in desk.library.withheld]
        lines = sorted(f"- {file.path}{'/' * file.is_folder}" for file in files)
        call.seen.private += lines
        more = [f"and {len(lines) - MAX_LISTED} more"] if len(lines) > MAX_LISTED else []
        return "\n".join(lines[:MAX_LISTED] + more)


class ReadFile(Lookup):
    """Read a Nextcloud file."""

    name = tool = "read_file"

    path: str

    def run(self, desk: Desk, call: Call) -> Result:
        if (place := _place(self.path)) in desk.library.withheld:
            raise InputError(REFUSAL)
        whole, etag = desk.cloud.read_with_etag(self.path)
        document = desk.library.withheld.screened(place, whole)
        # Whoever has seen only a part of a file must not replace the whole of it.
        all_shown = document == whole and not whole.comments and len(whole.text) <= WHOLE_CHARACTERS
        if all_shown and etag and self.path.lower().endswith(MARKDOWN):
            call.seen.versions_read[place] = etag
        texts = most_relevant(document.text, call.message.text, WHOLE_CHARACTERS)
        return call.seen.add([Excerpt("note", text, document.title, place) for text in texts], document.text)


class UploadFile(Action):
    """Save a text file to Nextcloud; read it first to replace it."""

    name = tool = "upload_file"
    effect, in_recipes, slow = Effect.UNDOABLE, True, True

    path: str
    text: str

    def run(self, desk: Desk, call: Call) -> Result:
        desk.cloud.upload(self.path, self.text, call.seen.versions_read.get(_place(self.path)))
        return f"Saved {self.path} in Nextcloud."


class MoveFile(Action):
    """Move or rename a Nextcloud file."""

    name = tool = "move_file"
    effect, in_recipes, slow = Effect.UNDOABLE, True, True

    path: str
    to: str

    def run(self, desk: Desk, call: Call) -> Result:
        # Under another name it would no longer be withheld.
        if desk.library.withheld.holds_any(_place(self.path)):
            raise InputError(REFUSAL)
        desk.cloud.move(self.path, self.to)
        return f"Moved {self.path} to {self.to}."


class DeleteFile(Action):
    """Ask the owner to confirm deleting a Nextcloud file."""

    name = tool = "delete_file"
    effect, in_recipes, slow = Effect.IRREVERSIBLE, True, True

    path: str

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        if desk.cloud.is_missing(self.path):
            raise InputError(f"Nextcloud has no {self.path}; check the name.")
        question = f"Delete `{self.path}` from Nextcloud, with anything in it? Answer **yes** or **no**."
        return [Reply(question, "question", buttons=yes_and_no("Delete", self.order(), "Keep"))]

    def run(self, desk: Desk, call: Call) -> Result:
        desk.cloud.delete(self.path)
        return f"Deleted `{self.path}`."


def _place(path: str) -> str:
    return posixpath.normpath(f"nextcloud/{path}")


ACTIONS: list[type[Action]] = [ListFiles, ReadFile, UploadFile, MoveFile, DeleteFile]
