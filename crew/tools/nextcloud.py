"""Tools for the owner's files in Nextcloud."""

import posixpath
from dataclasses import dataclass

from crew.commands import Call, Command, yes_and_no
from crew.research.web import most_relevant
from crew.research.withheld import REFUSAL, Withheld
from crew.tools import WHOLE_CHARACTERS, Arguments, RunCommand, Tool, Use
from integrations.documents import MARKDOWN
from integrations.errors import InputError
from integrations.nextcloud import Nextcloud
from memory.messages import Reply
from memory.records import Excerpt

MAX_LISTED = 100


class Folder(Arguments):
    folder: str = ""


class OneFile(Arguments):
    path: str


class Upload(OneFile):
    text: str


class Move(OneFile):
    to: str


@dataclass(frozen=True)
class NextcloudTools:
    cloud: Nextcloud
    withheld: Withheld

    def tools(self) -> list[Tool]:
        lacks = "" if self.cloud.url else "NEXTCLOUD_URL, NEXTCLOUD_USER and NEXTCLOUD_PASSWORD in .env"
        return [
            Tool("list_files", "List a Nextcloud folder.", Folder, self.list_files, True, lacks=lacks),
            Tool("read_file", "Read a Nextcloud file.", OneFile, self.read_file, lacks=lacks),
            Tool(
                "upload_file",
                "Save a text file to Nextcloud; read it first to replace it.",
                Upload,
                self.upload_file,
                True,
                lacks=lacks,
            ),
            Tool("move_file", "Move or rename a Nextcloud file.", Move, self.move_file, True, lacks=lacks),
            Tool("delete_file", "Ask the owner to delete a Nextcloud file.", OneFile, self.delete_file, lacks=lacks),
        ]

    def commands(self) -> list[Command]:
        return [Command("ask_to_delete", "", self._ask), Command("delete_file", "", self._delete, slow=True)]

    def list_files(self, use: Use, arguments: Folder) -> str:
        files = [file for file in self.cloud.files_in(arguments.folder) if _place(file.path) not in self.withheld]
        lines = sorted(f"- {file.path}{'/' * file.is_folder}" for file in files)
        use.private += lines
        return "\n".join(
            lines[:MAX_LISTED] + ([f"and {len(lines) - MAX_LISTED} more"] if len(lines) > MAX_LISTED else [])
        )

    def read_file(self, use: Use, arguments: OneFile) -> str:
        if _place(arguments.path) in self.withheld:
            raise InputError(REFUSAL)
        whole, etag = self.cloud.read_with_etag(arguments.path)
        document = self.withheld.screened(_place(arguments.path), whole)
        # Whoever has seen only a part of a file must not replace the whole of it.
        all_shown = document == whole and not whole.comments and len(whole.text) <= WHOLE_CHARACTERS
        if all_shown and not set(whole.meta) - {"date"} and arguments.path.lower().endswith(MARKDOWN):
            use.versions_read[arguments.path.strip("/")] = etag
        texts = most_relevant(document.text, use.message.text, WHOLE_CHARACTERS)
        excerpts = [Excerpt("note", text, document.title, _place(arguments.path)) for text in texts]
        return use.has_read(excerpts, document.text)

    def upload_file(self, use: Use, arguments: Upload) -> str:
        self.cloud.upload(arguments.path, arguments.text, use.versions_read.get(arguments.path.strip("/")))
        return f"Saved {arguments.path} in Nextcloud."

    def move_file(self, use: Use, arguments: Move) -> str:
        # Under another name it would no longer be withheld.
        if self.withheld.holds_any(_place(arguments.path)):
            raise InputError(REFUSAL)
        self.cloud.move(arguments.path, arguments.to)
        return f"Moved {arguments.path} to {arguments.to}."

    def delete_file(self, use: Use, arguments: OneFile) -> str:
        if self.cloud.is_missing(arguments.path):
            raise InputError(f"Nextcloud has no {arguments.path}; check the name.")
        raise RunCommand("ask_to_delete", arguments.path)

    def _ask(self, call: Call) -> list[Reply]:
        buttons = yes_and_no("Delete", f"/delete_file -- {call.argument}", "Keep")
        question = f"Delete `{call.argument}` from Nextcloud, with anything in it? Answer **yes** or **no**."
        return [Reply(question, "question", buttons=buttons)]

    def _delete(self, call: Call) -> list[Reply]:
        self.cloud.delete(call.argument)
        return [Reply(f"Deleted `{call.argument}`.")]


def _place(path: str) -> str:
    return posixpath.normpath(f"nextcloud/{path}")
