"""What an agent is shown of the conversation and the desk."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from crew.actions.action import Call
from crew.actions.situation import Situation
from crew.editorial.presentation import for_a_model
from crew.editorial.screening import LIVE, Screening
from crew.learning.knowledge import Knowledge
from crew.publishing.reports import label
from crew.research.library import Library
from crew.team.prompting import Prompts
from crew.text.language import content_roots, shorten, words
from crew.text.times import spoken
from integrations.comments import without_comments
from integrations.models.interface import Turn
from memory import Memory
from memory.messages import Message, Reply
from memory.records import OPEN, Piece, State, Version
from memory.releases import BLOG

HISTORY_TURNS = 80
HISTORY_CHARACTERS = 24_000
LONGEST_TURN = 4000
# Old turns are dropped several at a time, so that the start of the history stays the same and stays cached.
DROPPED_TOGETHER = 8
LONGEST_DRAFT = 16_000
MOST_LISTED = 20
DAYS_AHEAD = 14
# As Piece.label writes it.
PIECE_LABEL = re.compile(r"#(\d{1,9}) “")


@dataclass(frozen=True)
class Context:
    memory: Memory
    library: Library
    screening: Screening
    knowledge: Knowledge
    prompts: Prompts

    def past(self, call: Call) -> list[Message | Reply]:
        return self.memory.conversation.history(call.message, HISTORY_TURNS)

    def history(self, past: list[Message | Reply], call: Call) -> list[Turn]:
        confided = {turn.id: _only_off_the_record(turn) for turn in past if isinstance(turn, Message)}
        texts = ["(Answered.)" if _repeats(turn, confided) else self.text_of(turn) for turn in past]
        start = 0
        if len(past) == HISTORY_TURNS or sum(map(len, texts)) > HISTORY_CHARACTERS:
            fitting = [
                n
                for n, turn in enumerate(past)
                if isinstance(turn, Message) and sum(map(len, texts[n:])) <= HISTORY_CHARACTERS
            ]
            start = next(
                (n for n in fitting[:DROPPED_TOGETHER] if past[n].id % DROPPED_TOGETHER == 0),
                next(iter(fitting), len(past)),
            )
        turns: list[Turn] = [
            {"role": "user" if isinstance(turn, Message) else "assistant", "content": text}
            for turn, text in zip(past[start:], texts[start:], strict=True)
            if text.strip()
        ]
        if turns and turns[0]["role"] == "assistant":
            turns.insert(0, {"role": "user", "content": "(Earlier)"})
        if turns:
            turns[-1]["ends_the_stable_part"] = True
        call.seen.private += [turn["content"] for turn in turns]
        return turns

    def text_of(self, turn: Message | Reply) -> str:
        if isinstance(turn, Message):
            attached = "" if self.library.withheld_now(turn.notes) else turn.attached
            parts = [turn.text, f"<attached>{attached}</attached>" if attached else ""]
            parts.append("(and a forward)" if turn.forwarded else "")
            text = without_comments(turn.on_the_record("\n".join(filter(None, parts))))
            return self.library.without_withheld_names(text)[:LONGEST_TURN]
        if turn.kind == "draft":
            return f"(Showed draft #{turn.piece}, version {turn.version}.)"
        if self._is_withheld(turn):
            return "(Asked a question.)" if turn.kind == "question" else "(Answered.)"
        return self.knowledge.without_private_facts(turn.text[:LONGEST_TURN])

    def notes_behind(self, answer: str, past: list[Message | Reply]) -> list[str]:
        """The notes behind those earlier replies that the answer may repeat."""
        telling = {word.casefold() for word in words(answer) if len(word) > 4}
        earlier = (turn for turn in past if isinstance(turn, Reply))
        repeated = (r for r in earlier if r.notes and telling.intersection(words(r.text.casefold())))
        pieces = self.memory.pieces
        by_title = [place for piece, place in pieces.notes_in_use(LIVE) if pieces[piece].title in answer]
        return by_title + [place for reply in repeated if not self._is_withheld(reply) for place in reply.notes]

    def desk(self, situation: Situation, call: Call, found: list[str]) -> str:
        """The last turn: everything that changes from one message to the next, and the message itself."""
        message, now = situation.message, situation.now
        replied = situation.last if message.reply_to else None
        facts, focus = self.knowledge.facts_about(message.said), self._focus(situation, call)
        pieces = [self.line_on(piece, situation) for piece in situation.pieces]
        call.seen.private += [*facts, focus, *pieces, *(reminder.text for reminder in situation.reminders)]
        return self.prompts(
            "desk",
            now=spoken(now),
            days=[f"{now + timedelta(days=ahead):%a %Y-%m-%d}" for ahead in range(1, DAYS_AHEAD + 1)],
            pieces=pieces,
            channels=situation.channels,
            sends=[
                f"send {r.id}: {label(self.memory, r)} is {r.state}"
                for r in situation.sends
                if r.destination != BLOG or r.state == "uncertain"
            ][:MOST_LISTED],
            reminders=[f"{r.id}: {r.text}, on {_at(r.due_at, now)}" for r in situation.reminders[:MOST_LISTED]],
            questions=[
                self._question(question) for question in situation.questions if not self._has_withheld_title(question)
            ],
            facts=facts,
            focus=focus,
            replied=self.text_of(replied) if replied else "",
            done=[
                *(f"{order.name} {order.arguments}" for order in call.done),
                *(f"A colleague answered: {answer}" for answer in call.answers),
            ],
            message=call.message,
            known=found,
        ).text

    def line_on(self, piece: Piece, situation: Situation) -> str:
        scheduled = [r for r in situation.sends if r.piece == piece.id and r.is_the_piece and r.state == "approved"]
        if scheduled:
            return f"{piece.label}: scheduled for {_at(scheduled[0].due_at, situation.now)}"
        state = {
            State.ASKING: "is an interview, and waits for their answer"
            if piece.brief.is_an_interview
            else "needs more material",
            State.CHOOSING: "waits for an angle",
            State.WAITING: "waits for approval",
        }
        version = f", version {piece.version}" if piece.version else ""
        if piece.state in OPEN and (held := self.memory.releases.on_the_blog(piece.id)):
            version += f"; version {held.version} is live" if held.is_public else "; it is hidden on the blog"
        version += f"; it is only for {piece.channel}" if piece.channel else ""
        return f"{piece.label}: {state.get(piece.state, piece.state)}{version}"

    def version_in_focus(self, situation: Situation, call: Call) -> Version | None:
        """As a model may see it."""
        if not situation.focus or not situation.focus.version:
            return None
        piece = self.screening.screened(situation.focus.id)
        call.seen.notes_behind += self.memory.pieces.notes_of(piece)
        return self.screening.cleaned(piece, self.memory.pieces.version(piece))

    def wording_of(self, question: Reply) -> str:
        """A proposal's first line says what it is, and its diff may name withheld notes."""
        text = self.text_of(question) if question.piece else self.knowledge.without_private_facts(question.text)
        return text.partition("````")[0]

    def _focus(self, situation: Situation, call: Call) -> str:
        if not situation.focus or not (version := self.version_in_focus(situation, call)):
            return ""
        piece = self.memory.pieces[situation.focus.id]
        text = for_a_model(self.memory, piece, version, with_sources=False)
        return text if len(text) <= LONGEST_DRAFT else f"{text[:LONGEST_DRAFT]}… (read_piece has the rest)"

    def _question(self, question: Reply) -> str:
        answers = " | ".join(button.label for button in question.buttons)
        return f"{question.id}: {shorten(self.wording_of(question), 700)} Its answers: {answers}"

    def _is_withheld(self, reply: Reply) -> bool:
        """Whether it drew on a note that has been withheld since."""
        pieces = self.memory.pieces
        notes = {*reply.notes, *(pieces.notes_of(pieces[reply.piece]) if reply.piece else ())}
        return bool(self.library.withheld_now(notes)) or self._has_withheld_title(reply)

    def _has_withheld_title(self, reply: Reply) -> bool:
        """Whether it names a piece by a title that was changed when a note of that piece was withheld."""
        named = filter(None, (self.memory.pieces.find(int(number)) for number in PIECE_LABEL.findall(reply.text)))
        renamed = (piece for piece in named if piece.label not in reply.text)
        return any(self.library.withheld_now(self.memory.pieces.notes_of(piece)) for piece in renamed)


def _only_off_the_record(message: Message) -> frozenset[str]:
    if not message.off_the_record:
        return frozenset()
    return content_roots(" ".join(message.off_the_record)) - content_roots(message.on_the_record(message.said))


def _repeats(turn: Message | Reply, confided: dict[int, frozenset[str]]) -> bool:
    """Whether it is a reply with words that its message had only off the record."""
    if isinstance(turn, Message) or turn.kind == "draft" or not (secret := confided.get(turn.cause or 0)):
        return False
    return bool(secret & content_roots(turn.text))


def _at(moment: float, now: datetime) -> str:
    return f"{datetime.fromtimestamp(moment, now.tzinfo):%a %Y-%m-%dT%H:%M}"
