"""Forgetting: out of the files, the history and the search index, and not learned again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from crew.checking.sentences import sentences_by_line
from crew.config.home_files import FACTS, PERSONA, ROSTER
from crew.learning.corrections import Corrections
from crew.learning.lines import without_lines
from crew.text.language import WORD, content_roots, content_words, quote_from, root, shared_roots, word_count
from integrations.errors import InputError
from memory.erasure import erase
from memory.index import Index
from memory.messages import GONE

# Such a sentence may well have been said of something else too.
SHORT_SENTENCE = 3


@dataclass(frozen=True)
class Forgetting:
    corrections: Corrections
    index: Index

    def lines_about(self, words: str, telltales: Sequence[str]) -> list[str]:
        if not content_roots(words):
            raise InputError("Say what to forget, as in: /forget I live in Leeds.")
        # A line that has been replaced or undone is still in the history.
        changes = self.corrections.changes.memory.changes.latest(-1, "applied", "undone")
        lines = [*self.corrections.known(), *(change.line for change in changes if GONE not in change.line)]
        return [line for line in dict.fromkeys(lines) if names_it(line, words, telltales)]

    def confidences(self) -> list[list[str]]:
        """The sentences of each, the newest first."""
        messages = self.corrections.changes.memory.conversation.with_confidences()
        return [sentences_by_line("\n".join(message.off_the_record)) for message in reversed(messages)]

    def erase(self, words: str, request: str, telltales: Sequence[str] = ()) -> set[int]:
        """`request` is the message that asked for it. Returns the ids of the owner's messages that were changed."""
        lines, changes = self.lines_about(words, telltales), self.corrections.changes
        memory, asked = changes.memory, content_roots(words)
        named_by = shared_roots(words, request)
        asking = [sentence for sentence in sentences_by_line(request) if named_by & content_roots(sentence)]

        def says_it(text: str) -> bool:
            """Most of a saved line, or the request itself. Only if no line was saved, any sentence with its words."""
            roots = content_roots(text)
            if asked <= roots and (not lines or roots <= content_roots(f"forget {request} {words}")):
                return True
            if any(sentence in text for sentence in asking):
                return True
            return any(len(roots & content_roots(line)) >= 0.7 * len(content_roots(line)) for line in lines)

        def tells_it(text: str) -> bool:
            return says_it(text) or _has_any(text, telltales)

        # A confidence goes whole: "She owes me money" does not name the one who is to be forgotten.
        told_with_it = [sentence for told in self.confidences() if any(map(tells_it, told)) for sentence in told]

        def gives_it_away(text: str) -> bool:
            return tells_it(text) or any(told in text for told in told_with_it if word_count(told) > SHORT_SENTENCE)

        def scrub(text: str) -> str:
            for line in lines:
                text = re.sub(re.escape(line.rstrip(".")), GONE, text, flags=re.I)
            # Line by line, since a diff is in a code fence.
            for line in filter(gives_it_away, text.split("\n")):
                for sentence in filter(gives_it_away, sentences_by_line(line)):
                    text = text.replace(sentence, GONE)
            return text

        texts = {name: without_lines(changes.files.read(name), lines) for name in (PERSONA, FACTS)}
        texts[ROSTER] = self.corrections.roster_without(lines)
        changes.write({name: text for name, text in texts.items() if text != changes.files.read(name)})
        self._erase_from_history(lines, says_it)
        erased = erase(memory.store, scrub, _clues([words, *lines], telltales))
        self.index.erase("conversation", erased.days)
        memory.ledger.record_again(erased.pieces)
        self.corrections.knowledge.readings.forget(lines)
        for line in (*(lines or [words]), *(telltale for telltale in telltales if word_count(telltale) > 1)):
            self.corrections.knowledge.mark_forgotten(line)
        return erased.messages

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


def names_it(sentence: str, words: str, telltales: Sequence[str]) -> bool:
    return content_roots(words) <= content_roots(sentence) or _has_any(sentence, telltales)


def _has_any(text: str, telltales: Sequence[str]) -> bool:
    return any(quote_from(text, telltale) for telltale in telltales)


def _clues(lines: Sequence[str], telltales: Sequence[str]) -> set[str]:
    """A text that has none of these in it does not say the thing."""
    said = [word for line in lines for word in content_words(line)]
    # The root of "happy" is "happi".
    forms = [*said, *(root(word).removesuffix("i") for word in said), *WORD.findall(" ".join(telltales))]
    return {re.split("['’]", form.casefold())[0] for form in forms}
