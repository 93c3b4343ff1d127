"""The owner's spoken words as written ones: asides and slips out, sentences whole, and nothing else changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crew.checking.figures import figures
from crew.checking.sentences import sentences_by_line
from crew.editorial.dictation import speech
from crew.editorial.dictation.holding import held, with_capitals
from crew.editorial.dictation.sorting import SentenceIs, Sorter
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import word_count

# The same for every call, so that it stays cached. Told of a voice, a small model writes in one of its own.
COPY_EDITOR = "You are a careful copy-editor."
# Given more than this at once, it loses some of it.
PASSAGE_WORDS = 80
CLAUSE = re.compile(r"[^,.;!?]*(?:[,.;!?]+\s*|$)")
LONGEST_INTERRUPTION = 3
Sorted = list[tuple[str, SentenceIs]]


@dataclass(frozen=True)
class Dictation:
    sorter: Sorter

    def in_english(self, sentences: Sequence[str]) -> Sorted:
        """Most sentences need no language model, which is what makes a draft quick."""
        found: Sorted = []
        for said in _with_runs_joined(sentences):
            plain = speech.without_stumbles(said)
            if word_count(plain) <= speech.LONGEST_SENTENCE and (kind := self.sorter.in_english(plain)) != "story":
                found.append((said, kind))
            elif not speech.needs_an_editor(said):
                found.append((with_capitals(plain), "story"))
            else:
                found += (part for sentence in self._edited(said) for part in self._sorted_again(sentence, plain))
        return found

    def in_any_language(self, sentences: Sequence[str]) -> list[str]:
        passages = [" ".join(run) for run in _runs(sentences)]
        return [found for said in passages for found in sentences_by_line(held(said, self._ask(said)))]

    def _edited(self, said: str) -> list[str]:
        edited = self._ask(speech.without_stumbles(said))
        said = speech.without_stumbles(speech.without_slips(said, edited))
        return sentences_by_line(held(said, speech.without_stumbles(speech.without_slips(edited, ""))))

    def _sorted_again(self, sentence: str, as_first_sorted: str) -> Sorted:
        """With its punctuation, an interruption within it can be told from the rest."""
        is_new = word_count(sentence) < word_count(as_first_sorted) - 4
        if is_new and (kind := self.sorter.in_english(sentence)) != "story":
            return [(sentence, kind)]
        clauses = list(filter(None, CLAUSE.findall(sentence)))
        for start in (n for n, clause in enumerate(clauses) if speech.INTERRUPTION.search(clause)):
            for end in range(min(len(clauses), start + LONGEST_INTERRUPTION), start, -1):
                words, rest = (
                    "".join(clauses[start:end]),
                    "".join(clauses[:start]) + speech.RESUMING.sub("", "".join(clauses[end:]), 1),
                )
                is_whole = end == start + 1 or self.sorter.in_english(clauses[end - 1]) == "errand"
                if (
                    rest
                    and word_count(words) > 2
                    and is_whole
                    and not figures(words)
                    and self.sorter.in_english(words) == "errand"
                ):
                    return [(words.strip(", "), "errand"), (with_capitals(rest.strip()), "story")]
        return [(with_capitals(speech.without_stumbles(sentence)), "story")]

    def _ask(self, passage: str) -> str:
        return copy_edited(passage, "", self.sorter.staff, self.sorter.job)


def copy_edited(passage: str, language: str, staff: Staff, job: Job) -> str:
    """With a `language`, it is translated too."""
    task, examples = staff.prompts("tidy", passage=passage, language=language), staff.prompts.examples("tidy")
    return staff.ask(job, task, tokens_for(word_count(passage)), history=examples, system=COPY_EDITOR)


def _with_runs_joined(sentences: Sequence[str]) -> list[str]:
    """Dictation with no full stops comes in runs of words, which mean nothing apart."""
    joined: list[str] = []
    for sentence in sentences:
        is_a_run = joined and joined[-1][-1].isalnum() and sentence[0].islower()
        if is_a_run and word_count(joined[-1]) < 2 * PASSAGE_WORDS:
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined


def _runs(sentences: Sequence[str]) -> list[list[str]]:
    runs: list[list[str]] = []
    for sentence in sentences:
        if runs and word_count(" ".join([*runs[-1], sentence])) <= PASSAGE_WORDS:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return runs
