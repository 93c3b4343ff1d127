"""Changes to the owner's files: shown as a diff, recorded with their origin, and undone on request."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from crew.config.home_files import FACTS, PERSONA, ROSTER, SETTINGS, HomeFiles
from crew.config.merging import Conflict, merged
from integrations.errors import InputError
from memory import Memory
from memory.change_log import Change, ChangeKind, Edit
from memory.messages import UNKNOWN_NOTES, Button, Order, Reply, button, yes_and_no

BY_HAND = "by hand"
MAX_DIFF_LINES = 80


@dataclass(frozen=True)
class Changes:
    memory: Memory
    files: HomeFiles
    # Says what would break if the first files became the second.
    would_break: Callable[[HomeFiles, HomeFiles], list[str]]

    def apply(
        self, summary: str, texts: Mapping[str, str], origin: str, message: int | None, kind: ChangeKind, line: str
    ) -> Change:
        with self.memory.store.transaction():
            self.record_hand_edits()
            change = self.memory.changes.add("applied", summary, self._edits(texts), origin, message, kind, line)
            self.write(texts)
        return change

    def as_proposed(self, message: int) -> HomeFiles:
        """The files with what this message has asked for so far, which its next change builds on."""
        return self.files.with_texts({edit.file: edit.after for c in self._open(message) for edit in c.edits})

    def propose(self, summary: str, texts: Mapping[str, str], message: int | None = None) -> Reply:
        """All that one message asks for is one proposal."""
        for earlier in self._open(message):
            texts = {edit.file: edit.after for edit in earlier.edits} | dict(texts)
            summary = earlier.summary if summary in earlier.summary else f"{earlier.summary}; {summary}"
            self.memory.changes.mark(earlier, "declined")
        edits = self._edits(texts)
        if not edits:
            return Reply("That is how it is already.")
        breaks = self.would_break(self.files, self.files.with_texts(texts))
        change = self.memory.changes.add("proposed", summary, edits, "in chat", message or None)
        warning = ["This would break:\n\n" + "\n".join(f"- {found}" for found in breaks)] if breaks else []
        which = {"change": change.id}
        buttons = yes_and_no("Apply", Order("apply_change", which), "Leave it", Order("decline", which))
        text = "\n\n".join([f"{summary}:", diff(edits), *warning, "Apply it? Answer **yes** or **no**."])
        return Reply(text, "question", buttons=buttons, notes=_may_name_notes(edits))

    def accept(self, change: Change) -> None:
        """Applies what was proposed."""
        for edit in change.edits:
            # Equal to `after` if a crash came between writing the file and recording that.
            if self.files.read(edit.file) not in (edit.before, edit.after):
                raise InputError(f"{edit.file} has been edited since, so I changed nothing; ask again.")
        self.record_hand_edits()
        self.memory.changes.mark(change, "applied")
        self.write({edit.file: edit.after for edit in change.edits})

    def undo(self, change: Change) -> Reply:
        edits = self._edits({edit.file: self._reverted(edit) for edit in change.edits})
        self.memory.changes.mark(change, "undone")
        self.write({edit.file: edit.after for edit in edits})
        return Reply(f"Undone: {change.summary}.\n\n{diff(edits)}", notes=_may_name_notes(edits))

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

    def _open(self, message: int | None) -> list[Change]:
        changes = self.memory.changes.came_from(message) if message else []
        return [change for change in changes if change.state == "proposed"]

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


def _may_name_notes(edits: Sequence[Edit]) -> list[str]:
    """A diff of the settings can show never_publish, so no model is shown it later."""
    return [UNKNOWN_NOTES] if any(edit.file == SETTINGS for edit in edits) else []


def undo_button(change: Change) -> Button:
    return button("Undo", "undo", change=change.id)


def diff(edits: Sequence[Edit]) -> str:
    lines = []
    for edit in edits:
        changed = list(difflib.unified_diff(edit.before.splitlines(), edit.after.splitlines(), n=1, lineterm=""))[3:]
        lines += [f"# {edit.file}", *("…" if line.startswith("@@") else line for line in changed)]
    more = [f"… and {len(lines) - MAX_DIFF_LINES} more lines"] if len(lines) > MAX_DIFF_LINES else []
    return "\n".join(["````diff", *lines[:MAX_DIFF_LINES], *more, "````"])
