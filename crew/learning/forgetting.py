"""Forgetting: out of the files, the history and the search index, and not learned again."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from crew.checking.sentences import rewrite, sentences
from crew.commands import Call, Command, yes_and_no
from crew.config.home_files import FACTS, PERSONA
from crew.language import content_roots, plural
from crew.learning.corrections import Corrections
from crew.learning.lines import without_lines
from integrations.errors import InputError
from memory.erasure import erase
from memory.index import Index
from memory.messages import Reply

HEARS = re.compile(
    r"forget (?!(?:about )?(?:it|that|this)\W*$)(?!the (?:\w+ )?(?:draft|intro|section|paragraph|title))"
    r"(?:that |about |the rule (?:about )?|(?:what|everything) I (?:told you|said) about )?(.{2,300})",
    re.I,
)
GONE = "[forgotten]"


@dataclass(frozen=True)
class Forgetting:
    corrections: Corrections
    index: Index

    def commands(self) -> list[Command]:
        return [
            Command("forget", "erase a fact or rule, from the history too", self.forget, HEARS),
            Command("erase", "", self.erase),
        ]

    def forget(self, call: Call) -> list[Reply]:
        lines = self._lines(call.argument)
        if len(lines) == 1 and len(content_roots(call.argument)) >= len(content_roots(lines[0])) / 2:
            return self.erase(call)
        found = "\n".join(f"- {line}" for line in lines) or "No rule or fact says that, but our conversation may."
        buttons = yes_and_no("Forget", f"/erase -- {call.argument}", "Keep")
        return [
            Reply(f"{found}\n\nErase every sentence that says it? This cannot be undone.", "question", buttons=buttons)
        ]

    def erase(self, call: Call) -> list[Reply]:
        lines, changes = self._lines(call.argument), self.corrections.changes
        memory, asked = changes.memory, content_roots(call.argument)

        def says_it(text: str) -> bool:
            """Most of a saved line, or the request itself. Only if no line was saved, any sentence with its words."""
            roots = content_roots(text)
            by_request = asked <= roots and (not lines or bool(re.search(r"(?i)\b(forget|erase)\b", text)))
            return by_request or any(
                len(roots & content_roots(line)) >= 0.7 * len(content_roots(line)) for line in lines
            )

        def scrub(text: str) -> str:
            for line in lines:
                text = re.sub(re.escape(line.rstrip(".")), GONE, text, flags=re.I)
            # A diff is in a code fence, which would hide its lines.
            parts = (
                rewrite(part, {s: GONE for s in sentences(part) if says_it(s.text)}) if says_it(part) else part
                for part in text.split("\n")
            )
            return "\n".join(parts)

        texts = {name: without_lines(changes.files.read(name), lines) for name in (PERSONA, FACTS)}
        changes.write(texts | self.corrections.roster_without(lines))
        self._erase_from_history(lines, says_it)
        self.index.erase("conversation", erase(memory.store, scrub))
        for line in lines or [call.argument]:
            self.corrections.knowledge.mark_forgotten(line)
        return [
            Reply(
                f"Forgotten: I erased {plural(len(lines), 'saved line') if lines else 'it'}, and the same from our "
                "conversation and its search. Backups keep it until they rotate, and your notes, pieces and chat app "
                "are untouched."
            )
        ]

    def _erase_from_history(self, lines: list[str], says_it: Callable[[str], bool]) -> None:
        """Out of the stored texts of the files too, so that no undo can bring it back."""
        log = self.corrections.changes.memory.changes

        def without(file: str, text: str) -> str:
            if file in (PERSONA, FACTS):
                return "".join(line for line in text.splitlines(keepends=True) if not says_it(line))
            for line in lines:
                text = text.replace(f" {line}", "")
            return text

        for change in log.latest(-1, "proposed", "applied", "undone", "declined"):
            edits = [replace(e, before=without(e.file, e.before), after=without(e.file, e.after)) for e in change.edits]
            if edits != change.edits:
                log.rewrite(change, edits, "undone" if all(e.before == e.after for e in edits) else change.state)

    def _lines(self, words: str) -> list[str]:
        if not (wanted := content_roots(words)):
            raise InputError("Say what to forget, as in: forget that I live in Leeds.")
        knowledge = self.corrections.knowledge
        known = [*knowledge.rules(), *knowledge.facts(), *self.corrections.agents_rules()]
        return [line for line in known if wanted <= content_roots(line)]
