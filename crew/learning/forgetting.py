"""Forgetting: out of the files, the history and the search index, and not learned again."""

import re
from dataclasses import dataclass

from crew.changes import Changes
from crew.commands import Call, Command
from crew.home_files import FACTS, PERSONA
from crew.language import content_roots, plural
from crew.learning.knowledge import Knowledge
from crew.learning.lines import without_lines
from integrations.errors import InputError
from memory.erasure import erase
from memory.index import Index
from memory.messages import Button, Reply

HEARS = re.compile(
    r"forget (?!(?:about )?(?:it|that|this)\W*$)(?!the (?:\w+ )?(?:draft|intro|section|paragraph|title))"
    r"(?:that |about |the rule (?:about )?|(?:what|everything) I (?:told you|said) about )?(.{2,300})",
    re.I,
)
SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")


@dataclass(frozen=True)
class Forgetting:
    knowledge: Knowledge
    changes: Changes
    index: Index

    def commands(self) -> list[Command]:
        return [
            Command("forget", "erase a fact or rule, from the history too", self.forget, HEARS),
            Command("erase", "", self.erase),
        ]

    def forget(self, call: Call) -> list[Reply]:
        lines = self._lines(call.argument)
        if len(lines) == 1:
            return self.erase(call)
        found = "\n".join(f"- {line}" for line in lines) or "No rule or fact says that, but our conversation may."
        buttons = [Button("Forget", f"/erase -- {call.argument}", ["yes"]), Button("Keep", "/decline", ["no"])]
        return [Reply(f"{found}\n\nErase every sentence on it? This cannot be undone.", "question", buttons=buttons)]

    def erase(self, call: Call) -> list[Reply]:
        lines, files, store = self._lines(call.argument), self.changes.files, self.changes.memory.store
        # Exactly the words asked for, or most of a line that held them.
        things = [(content_roots(call.argument), 1.0), *((content_roots(line), 0.7) for line in lines)]

        def scrub_sentence(sentence: re.Match[str]) -> str:
            roots = content_roots(sentence[0])
            return (
                "[forgotten]"
                if any(len(roots & words) >= share * len(words) for words, share in things)
                else sentence[0]
            )

        def scrub(text: str) -> str:
            return SENTENCE.sub(scrub_sentence, text)

        self.changes.write({name: without_lines(files.read(name), lines) for name in (PERSONA, FACTS)})
        for change in self.changes.memory.changes.applied_after(0):
            if scrub(change.summary) != change.summary:
                self.changes.memory.changes.mark(change, "undone")
        erase(store, scrub)
        for line in lines or [call.argument]:
            self.knowledge.mark_forgotten(line)
        self.index.clear("conversation")
        what = plural(len(lines), "saved line") if lines else "it"
        return [
            Reply(
                f"Forgotten: I erased {what}, and the same from our conversation and its search. "
                "Backups keep it until they rotate, and your notes, pieces and chat app are untouched."
            )
        ]

    def _lines(self, words: str) -> list[str]:
        if not (wanted := content_roots(words)):
            raise InputError("Say what to forget, as in: forget that I live in Leeds.")
        return [line for line in [*self.knowledge.rules(), *self.knowledge.facts()] if wanted <= content_roots(line)]
