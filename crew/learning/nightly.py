"""Learns overnight from what the owner said. A model sorts their sentences, and code adds those words alone."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from crew.config.changes import Changes
from crew.config.home_files import FACTS, PERSONA
from crew.language import word_count
from crew.learning.knowledge import PERSONA_CHARACTERS, Knowledge
from crew.learning.lines import NEW_RULE, as_line, read_lines, says_the_same, supersedes, with_line
from crew.routing.intent import is_question
from crew.routing.router import without_mention
from crew.staff import Job, Staff
from memory.messages import Message

NIGHTLY = "overnight"
MAX_CALLS = 3
SENTENCES_A_CALL = 12
# Anything longer is dictation or something pasted, and a paste is someone else's words.
LONGEST_MESSAGE_WORDS = 60


# The model gives every sentence a kind. Asked only to pick some out, a small one picks nearly all.
class Preference(BaseModel):
    sentence: int
    kind: Literal["writing preference", "about this once", "about my life"]


class Fact(BaseModel):
    sentence: int
    kind: Literal["lasting fact", "request", "mood or plan"]


class Preferences(BaseModel):
    kinds: list[Preference]


class Facts(BaseModel):
    kinds: list[Fact]


@dataclass(frozen=True)
class Subject:
    # Only a sentence with this in it is shown to the model.
    cue: re.Pattern[str]
    prompt: str
    answer: type[BaseModel]
    kept: str


ONE_OFF = re.compile(r"(?i)\?|\b(this|that|the (first|second|third|last|other)) (one|title|draft|version|angle)\b")
LIKING = r"(?i)\b(always|never|prefer|hate|dislike|can['’]t stand|(don['’]t |I )(like|love|want)|every time)\b"
SUBJECTS = {
    PERSONA: Subject(re.compile(LIKING), "learn_rules", Preferences, "writing preference"),
    FACTS: Subject(re.compile(r"(?i)\b(I|my|we|our)\b"), "learn_facts", Facts, "lasting fact"),
}


@dataclass(frozen=True)
class NightlyLearning:
    knowledge: Knowledge
    changes: Changes
    staff: Staff

    def update(self, file: str, job: Job) -> str:
        memory, cursor, learned = self.changes.memory, f"{file} learned up to", 0
        self.changes.record_hand_edits()
        for _ in range(MAX_CALLS):
            last, batch = memory.store.kept(cursor, 0), []
            for message in memory.conversation.answered_after(last):
                last = message.id
                batch += [(message.id, sentence) for sentence in self._candidates(message, SUBJECTS[file])]
                if len(batch) >= SENTENCES_A_CALL:
                    break
            lasting = self._lasting([sentence for _, sentence in batch], SUBJECTS[file], job) if batch else []
            with memory.store.transaction():
                learned += sum(self._add(file, as_line(text), source) for source, text in batch if text in lasting)
                memory.store.keep(cursor, last)
            if len(batch) < SENTENCES_A_CALL:
                break
        return f"{learned} learned" if learned else ""

    def _lasting(self, said: list[str], subject: Subject, job: Job) -> list[str]:
        task, examples = self.staff.prompts("learn", sentences=said), self.staff.prompts.examples(subject.prompt)
        answer: Any = self.staff.ask_for(subject.answer, job, task, 100 + 30 * len(said), history=examples)
        kept = {entry.sentence for entry in answer.kinds if entry.kind == subject.kept}
        return [sentence for number, sentence in enumerate(said, 1) if number in kept]

    def _candidates(self, message: Message, subject: Subject) -> list[str]:
        """Whole sentences, since a part could drop a "not". None from what became a piece, feedback or a change."""
        memory, text = self.changes.memory, without_mention(message.text)
        if word_count(text) > LONGEST_MESSAGE_WORDS or re.match(r'(?i)[/>"]|\W*remind me', text):
            return []
        said = [s for s in re.split(r"(?<=[.!?])\s+", text) if subject.cue.search(s) and word_count(s) > 2]
        said = [sentence for sentence in said if not ONE_OFF.search(sentence) and not is_question(sentence)]
        if not said or memory.changes.came_from(message.id):
            return []
        return [] if any(reply.piece for reply in memory.conversation.replies_to(message.id)) else said

    def _add(self, file: str, line: str, message: int) -> bool:
        """Only ever adds, so that no night can lose a rule."""
        text = self.changes.files.read(file)
        known = [*read_lines(text), *self.knowledge.rules()]
        if self.knowledge.was_forgotten(line) or any(supersedes(line, old) for old in known):
            return False
        if any(says_the_same(line, old) for old in self._taken_out()):
            return False
        if file == PERSONA and len(with_line(text, line)) > PERSONA_CHARACTERS:
            return False
        self.changes.apply(f"Learned “{line}”", {file: with_line(text, line)}, NIGHTLY, message)
        return True

    def _taken_out(self) -> set[str]:
        """The rules and facts that once stood in the files, and were removed by hand, at the desk or by undo."""
        lines = set()
        for change in self.changes.memory.changes.latest(-1, "applied", "undone"):
            # A rule in an agent's backstory is known by the summary of its change.
            lines.update(NEW_RULE.findall(change.summary))
            for edit in change.edits:
                lines.update(read_lines(f"{edit.before}\n{edit.after}") if edit.file in SUBJECTS else ())
        return lines - {*self.knowledge.rules(), *self.knowledge.facts()}
