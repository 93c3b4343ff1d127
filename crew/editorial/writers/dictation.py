"""The owner's spoken words as written ones: asides and slips out, sentences whole, and nothing else changed."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from crew.checking.figures import figures
from crew.checking.sentences import sentences_by_line
from crew.editorial.brief import what_it_is
from crew.editorial.writers import speech
from crew.editorial.writers.commission import language_of
from crew.editorial.writers.holding import held, with_capitals
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import content_roots, content_words, detect_language, root, word_count

# The same for every call, so that it stays cached. Told of a voice, a small model writes in one of its own.
COPY_EDITOR = "You are a careful copy-editor."
# Given more than this at once, it loses some of it.
PASSAGE_WORDS = 80
SHORT = 10
CLAUSE = re.compile(r"[^,.;!?]*(?:[,.;!?]+\s*|$)")


@dataclass
class Dictation:
    staff: Staff
    job: Job
    said: str
    # What was taken out from within sentences.
    asides: list[str] = field(default_factory=list)

    def tidied(self) -> str:
        language = detect_language(self.said, self.job.language)
        passages = _passages(self.said, every_sentence=language == "en")
        if language != self.job.language:
            return " ".join(" ".join(self._ask(passage, language_of(self.job)).split()) for passage in passages)
        if language != "en":
            return " ".join(held(passage, self._ask(passage), self._is_an_aside) for passage in passages)
        return " ".join(filter(None, map(self._in_english, passages)))

    def _in_english(self, said: str) -> str:
        """Most sentences need no model, which is what makes a draft quick."""
        if speech.INTERRUPTION.search(said) and word_count(said) <= SHORT and self._is_an_aside(said):
            return ""
        if speech.needs_an_editor(said):
            edited = self._ask(speech.without_stumbles(said))
            said = speech.without_stumbles(speech.without_slips(said, edited))
            edited = speech.without_stumbles(speech.without_slips(edited, ""))
            said = self._without_interruptions(held(said, edited, self._is_an_aside))
        return with_capitals(speech.without_stumbles(said))

    def _without_interruptions(self, text: str) -> str:
        """One runs from the clause that signals it, for as long as the words have nothing to do with the rest."""
        clauses = list(filter(None, CLAUSE.findall(text)))
        for start in reversed([n for n, clause in enumerate(clauses) if speech.INTERRUPTION.search(clause)]):
            end = start + 1 + (len(content_roots(clauses[start])) < 3 and clauses[start].rstrip().endswith(","))
            words = "".join(clauses[start:end]).strip()
            is_apart = sum(self._uses[word] > 1 for word in content_roots(words)) < 2
            if (
                is_apart
                and 2 < word_count(words) < word_count(text)
                and not figures(words)
                and self._is_an_aside(words)
            ):
                stop = words[-1] + " " if words[-1] in ".!?" and start else ""
                before = (
                    [clauses[start - 1].rstrip(", ") + stop]
                    if stop and clauses[start - 1].endswith(", ")
                    else clauses[start - 1 : start]
                )
                clauses[max(0, start - 1) : end] = before
        return "".join(clauses).strip()

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(map(root, content_words(self.said)))

    def _is_an_aside(self, words: str) -> bool:
        if found := what_it_is(words, self.staff, replace(self.job, language="")) == "errand":
            self.asides.append(words)
        return found

    def _ask(self, passage: str, language: str = "") -> str:
        task, examples = (
            self.staff.prompts("tidy", passage=passage, language=language),
            self.staff.prompts.examples("tidy"),
        )
        return self.staff.ask(self.job, task, tokens_for(word_count(passage)), history=examples, system=COPY_EDITOR)


def _passages(said: str, *, every_sentence: bool) -> list[str]:
    """Dictation with no full stops is cut by its length."""
    passages: list[str] = []
    for sentence in sentences_by_line(said):
        words = sentence.split()
        size = -(-len(words) // (len(words) // (2 * PASSAGE_WORDS) + 1))
        for part in (" ".join(words[start : start + size]) for start in range(0, len(words), size)):
            if passages and not every_sentence and word_count(f"{passages[-1]} {part}") <= PASSAGE_WORDS:
                passages[-1] += f" {part}"
            else:
                passages.append(part)
    return passages
