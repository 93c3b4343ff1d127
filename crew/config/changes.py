"""Changes to the owner's files: shown as a diff, recorded with their origin, and undone on request."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from crew.commands import Call, Command, yes_and_no
from crew.config.home_files import FACTS, PERSONA, ROSTER, HomeFiles
from crew.config.merging import Conflict, merged
from integrations.errors import InputError
from memory import Memory
from memory.change_log import Change, Edit
from memory.messages import Button, Reply

BY_HAND = "by hand"
MAX_DIFF_LINES = 80


@dataclass(frozen=True)
class Changes:
    memory: Memory
    files: HomeFiles
    zone: tzinfo
    # Each says what would break if the files were as given.
    foresee: list[Callable[[HomeFiles], list[str]]] = field(default_factory=list)

    def commands(self) -> list[Command]:
        return [
            Command(
                "undo", "undo the last change to the team, persona or facts", self.undo, re.compile(r"undo(?: that)?()")
            ),
            Command("history", "list those changes", self.history),
            Command("apply", "", self.confirm),
            Command("decline", "", self.decline),
        ]

    def apply(self, summary: str, texts: Mapping[str, str], origin: str, message: int | None = None) -> Change:
        with self.memory.store.transaction():
            self.record_hand_edits()
            change = self.memory.changes.add("applied", summary, self._edits(texts), origin, message)
            self.write(texts)
        return change

    def propose(self, summary: str, texts: Mapping[str, str], message: int | None = None) -> Reply:
        edits = self._edits(texts)
        if not edits:
            return Reply("That is how it is already.")
        breaks = [found for look in self.foresee for found in look(self.files.with_texts(texts))]
        change = self.memory.changes.add("proposed", summary, edits, "in chat", message)
        warning = ["This would break:\n\n" + "\n".join(f"- {found}" for found in breaks)] if breaks else []
        buttons = yes_and_no("Apply", f"/apply {change.id}", "Leave it", f"/decline {change.id}")
        text = "\n\n".join([f"{summary}:", diff(edits), *warning, "Apply it? Answer **yes** or **no**."])
        return Reply(text, "question", buttons=buttons)

    def confirm(self, call: Call) -> list[Reply]:
        change = self._numbered(call)
        if change.state != "proposed":
            return [Reply(f"That change was {change.state} already.")]
        for edit in change.edits:
            # Equal to `after` if a crash came between writing the file and recording that.
            if self.files.read(edit.file) not in (edit.before, edit.after):
                raise InputError(f"{edit.file} has been edited since, so I changed nothing; ask again.")
        self.record_hand_edits()
        self.memory.changes.mark(change, "applied")
        self.write({edit.file: edit.after for edit in change.edits})
        return [Reply(f"Done: {change.summary}.", buttons=[undo_button(change)])]

    def decline(self, call: Call) -> list[Reply]:
        if not call.argument:
            return [Reply("Left as it is.")]
        if (change := self._numbered(call)).state != "proposed":
            return [Reply(f"That change was {change.state} already.")]
        self.memory.changes.mark(change, "declined")
        return [Reply("Left as it is.")]

    def undo(self, call: Call) -> list[Reply]:
        self.record_hand_edits()
        # An edit by hand is undone only when it is named.
        ours = (change for change in self.memory.changes.latest(100, "applied") if change.origin != BY_HAND)
        change = self._numbered(call) if call.argument else next(ours, None)
        if change is None or change.state != "applied":
            return [Reply("There is nothing to undo. For a draft, say **go back**.")]
        texts = {edit.file: self._reverted(edit) for edit in change.edits}
        shown = diff(self._edits(texts))
        self.memory.changes.mark(change, "undone")
        self.write(texts)
        return [Reply(f"Undone: {change.summary}.\n\n{shown}")]

    def history(self, call: Call) -> list[Reply]:
        self.record_hand_edits()
        lines = [
            f"- {change.id}, {datetime.fromtimestamp(change.at, self.zone):%d %b %H:%M}, {change.origin}"
            f"{f' from message {change.message}' if change.message else ''}: {change.summary}"
            f"{' (undone)' if change.state == 'undone' else ''}"
            for change in self.memory.changes.latest(20, "applied", "undone")
        ]
        return [Reply("\n".join([*lines, "", "`/undo N` undoes one."]) if lines else "Nothing has been changed yet.")]

    def record_hand_edits(self) -> None:
        for name in (ROSTER, PERSONA, FACTS):
            text, known = self.files.read(name), self.memory.store.kept(f"text of {name}")
            if text != known:
                with self.memory.store.transaction():
                    if known is not None and self.files.path(name).is_relative_to(self.files.folder):
                        self.memory.changes.add("applied", f"Edit to {name}", [Edit(name, known, text)], BY_HAND, None)
                    self.memory.store.keep(f"text of {name}", text)

    def on_top(self, name: str, base: str, edited: str) -> str:
        """The file with an edit that was made to its earlier text `base`. Raises Conflict."""
        return merged(base, edited, self.files.read(name), is_a_list=name in (PERSONA, FACTS))

    def _reverted(self, edit: Edit) -> str:
        """Takes one edit back, and keeps those made since."""
        if not edit.after and not (self.files.folder / edit.file).exists():
            return edit.before
        try:
            return self.on_top(edit.file, edit.after, edit.before)
        except Conflict:
            raise InputError(f"That part of {edit.file} has been edited since, so undo it there by hand.") from None

    def _edits(self, texts: Mapping[str, str]) -> list[Edit]:
        edits = (Edit(name, self.files.read(name), text) for name, text in texts.items())
        return [edit for edit in edits if edit.before != edit.after]

    def write(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            self.files.write(name, text)
            self.memory.store.keep(f"text of {name}", text)

    def _numbered(self, call: Call) -> Change:
        change = self.memory.changes.find(int(call.argument)) if re.fullmatch(r"\d{1,9}", call.argument) else None
        if change is None:
            raise InputError("Give the number of a change; /history lists them.")
        return change


def undo_button(change: Change) -> Button:
    return Button("Undo", f"/undo {change.id}")


def diff(edits: Sequence[Edit]) -> str:
    lines = []
    for edit in edits:
        changed = list(difflib.unified_diff(edit.before.splitlines(), edit.after.splitlines(), n=1, lineterm=""))[3:]
        lines += [f"# {edit.file}", *("…" if line.startswith("@@") else line for line in changed)]
    more = [f"… and {len(lines) - MAX_DIFF_LINES} more lines"] if len(lines) > MAX_DIFF_LINES else []
    return "\n".join(["````diff", *lines[:MAX_DIFF_LINES], *more, "````"])
