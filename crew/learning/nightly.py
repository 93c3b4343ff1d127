"""Learns overnight from what the owner said. A model sorts their sentences, and code adds those words alone."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from crew.checking.sentences import sentences_by_line
from crew.config.changes import Changes
from crew.config.home_files import FACTS, PERSONA
from crew.learning.knowledge import PERSONA_CHARACTERS, Knowledge
from crew.learning.lines import as_line, mostly_repeats, read_lines, with_line
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, word_count
from memory.messages import ASSISTANT, Message

NIGHTLY = "overnight"
MAX_CALLS = 3
SENTENCES_A_CALL = 12
# Anything longer is dictation or something pasted, and a paste is someone else's words.
LONGEST_MESSAGE_WORDS = 60
SHORTEST_CONFIDENCE = 5


# The model gives every sentence a kind. Asked only to pick some out, a small one picks nearly all.
class Preference(BaseModel):
    sentence: int
    kind: Literal["writing preference", "about this once", "about my life"]


class Fact(BaseModel):
    sentence: int
    kind: Literal["lasting fact", "request", "mood or plan", "off the record"]


class Preferences(BaseModel):
    kinds: list[Preference]


class Facts(BaseModel):
    kinds: list[Fact]


@dataclass(frozen=True)
class Subject:
    prompt: str
    answer: type[BaseModel]
    kept: str


SUBJECTS = {
    PERSONA: Subject("learn_rules", Preferences, "writing preference"),
    FACTS: Subject("learn_facts", Facts, "lasting fact"),
}


@dataclass(frozen=True)
class NightlyLearning:
    knowledge: Knowledge
    changes: Changes
    staff: Staff

    def update(self, file: str, job: Job) -> str:
        memory, cursor, learned = self.changes.memory, f"{file} learned up to", 0
        finds_confidences = file == FACTS and self.staff.profile(job).sorts_reliably
        self.changes.record_hand_edits()
        for _ in range(MAX_CALLS):
            last, batch = memory.store.kept(cursor, 0), []
            for message in memory.conversation.answered_after(last):
                last = message.id
                beside = _beside_a_request(message) if finds_confidences else []
                batch += [(message, sentence) for sentence in _candidates(message) or beside]
                if len(batch) >= SENTENCES_A_CALL:
                    break
            kinds = self._kinds([sentence for _, sentence in batch], SUBJECTS[file], job) if batch else {}
            with memory.store.transaction():
                for message, sentence in batch:
                    if kinds.get(sentence) == SUBJECTS[file].kept and self._may_teach(message, job):
                        learned += self._add(file, as_line(sentence), message.id)
                    elif kinds.get(sentence) == "off the record":
                        memory.conversation.take_off_the_record(message, [sentence])
                memory.store.keep(cursor, last)
            if len(batch) < SENTENCES_A_CALL:
                break
        return f"{learned} learned" if learned else ""

    def _may_teach(self, message: Message, job: Job) -> bool:
        """Not a request that came to nothing. Nor a recording on a small model, which makes rules of mishearings."""
        replies = self.changes.memory.conversation.replies_to(message.id)
        was_a_request = bool(message.done) or any(reply.kind in ("error", "question") for reply in replies)
        return not was_a_request and (not message.spoken or self.staff.profile(job).sorts_reliably)

    def _kinds(self, said: list[str], subject: Subject, job: Job) -> dict[str, str]:
        task, examples = self.staff.prompts("learn", sentences=said), self.staff.prompts.examples(subject.prompt)
        answer: Any = self.staff.ask_for(subject.answer, job, task, 100 + 30 * len(said), history=examples)
        return {said[entry.sentence - 1]: entry.kind for entry in answer.kinds if 0 < entry.sentence <= len(said)}

    def _add(self, file: str, line: str, message: int) -> bool:
        """Only ever adds, so that no night can lose a rule."""
        text = self.changes.files.read(file)
        known = [*read_lines(text), *self.knowledge.rules()]
        if self.knowledge.was_forgotten(line) or content_roots(line) in map(content_roots, known):
            return False
        if any(mostly_repeats(line, old) for old in self._taken_out()):
            return False
        if file == PERSONA and len(with_line(text, line)) > PERSONA_CHARACTERS:
            return False
        self.changes.apply(f"Learned “{line}”", {file: with_line(text, line)}, NIGHTLY, message, "learned", line)
        return True

    def _taken_out(self) -> set[str]:
        """The rules and facts that once stood in the files, and were removed by hand, at the desk or by undo."""
        lines = set()
        for change in self.changes.memory.changes.latest(-1, "applied", "undone"):
            # It may have stood in an agent's backstory.
            lines.add(change.line)
            for edit in change.edits:
                lines.update(read_lines(f"{edit.before}\n{edit.after}") if edit.file in SUBJECTS else ())
        return lines - {*self.knowledge.rules(), *self.knowledge.facts()}


def _candidates(message: Message) -> list[str]:
    """Whole sentences, since a part could drop a "not". None of a message that was acted on, or is a quotation."""
    text = message.text.partition(" ")[2] if message.text.startswith("@") else message.text
    is_only_talk = not (message.done or message.order or message.off_the_record or text.startswith(("/", ">", '"')))
    if not is_only_talk or message.chat == ASSISTANT or word_count(text) > LONGEST_MESSAGE_WORDS:
        return []
    return [said for said in sentences_by_line(text) if word_count(said) > 2 and not said.endswith("?")]


def _beside_a_request(message: Message) -> list[str]:
    """The sentences that no action took up. They teach nothing, but one of them may be a confidence."""
    said = sentences_by_line(message.on_the_record(message.text))
    if not (message.done and said[1:]) or message.chat == ASSISTANT or word_count(message.text) > LONGEST_MESSAGE_WORDS:
        return []
    taken_up = " ".join(str(value) for order in message.done for value in order.arguments.values())
    return [sentence for sentence in said if word_count(sentence) > SHORTEST_CONFIDENCE and sentence not in taken_up]
