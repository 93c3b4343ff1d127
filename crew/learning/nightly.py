"""Learns overnight from what the owner said. A model points at their words, and code adds those words alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, Field

from crew.config.changes import Changes
from crew.config.home_files import FACTS, PERSONA
from crew.language import word_count
from crew.learning.knowledge import PERSONA_CHARACTERS, Knowledge
from crew.learning.lines import as_line, read_lines, supersedes, with_line
from crew.routing.router import without_mention
from crew.staff import Job, Staff
from memory.messages import Message

NIGHTLY = "overnight"
MAX_CALLS = 3
MESSAGES_A_CALL = 20
# Anything longer is dictation or something pasted, and a paste is someone else's words.
LONGEST_MESSAGE_WORDS = 60
CUES = {
    PERSONA: re.compile(
        r"(?i)\b(always|never|prefer|hate|dislike|can['’]t stand|(don['’]t |I )(like|love|want)|every time)\b"
    ),
    FACTS: re.compile(r"(?i)\b(I|I['’]m|I['’]ve|my|we|our)\b"),
}


class Lesson(BaseModel):
    message: int
    quote: str


class Lessons(BaseModel):
    lessons: list[Lesson] = Field(max_length=5)


@dataclass(frozen=True)
class NightlyLearning:
    knowledge: Knowledge
    changes: Changes
    staff: Staff

    def update(self, file: str, job: Job) -> str:
        store, cursor, learned = self.changes.memory.store, f"{file} learned up to", 0
        for _ in range(MAX_CALLS):
            last, batch = store.kept(cursor, 0), {}
            for message in self.changes.memory.conversation.answered_after(last):
                last = message.id
                if self._may_teach(message, file):
                    batch[message.id] = without_mention(message.text)
                if len(batch) == MESSAGES_A_CALL:
                    break
            name = "learn_rules" if file == PERSONA else "learn_facts"
            task = self.staff.prompts("learn", messages=batch)
            found = (
                self.staff.ask_for(Lessons, job, task, 400, history=self.staff.prompts.examples(name)).lessons
                if batch
                else []
            )
            with store.transaction():
                for lesson, line in _quoted(found, batch, CUES[file]):
                    learned += self._add(file, line, lesson.message)
                store.keep(cursor, last)
            if len(batch) < MESSAGES_A_CALL:
                break
        return f"{learned} learned" if learned else ""

    def _may_teach(self, message: Message, file: str) -> bool:
        """Not what became a piece or feedback on one, and not what made a change already."""
        memory, text = self.changes.memory, message.text
        if word_count(text) > LONGEST_MESSAGE_WORDS or text.startswith(("/", ">", '"')) or not CUES[file].search(text):
            return False
        handled = any(reply.piece for reply in memory.conversation.replies_to(message.id))
        return not handled and not memory.changes.came_from(message.id) and not re.match(r"(?i)\W*remind me", text)

    def _add(self, file: str, line: str, message: int) -> bool:
        """Only ever adds, so that no night can lose a rule."""
        text = self.changes.files.read(file)
        known = [*read_lines(text), *self.knowledge.rules()]
        if self.knowledge.was_forgotten(line) or any(supersedes(line, old) for old in known):
            return False
        if file == PERSONA and len(with_line(text, line)) > PERSONA_CHARACTERS:
            return False
        self.changes.apply(f"Learned “{line}”", {file: with_line(text, line)}, NIGHTLY, message)
        return True


def _quoted(lessons: list[Lesson], said: dict[int, str], cue: re.Pattern[str]) -> Iterator[tuple[Lesson, str]]:
    """The owner's whole sentence for each quote that is really theirs. A part could drop a "not" or an "if"."""
    for lesson in lessons:
        quote = lesson.quote.strip(' ."').lower()
        for sentence in re.split(r"(?<=[.!?])\s+", said.get(lesson.message, "")):
            if word_count(quote) > 2 and quote in sentence.lower() and cue.search(sentence) and "?" not in sentence:
                yield lesson, as_line(sentence)
