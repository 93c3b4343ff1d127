"""What a message to the writer means: a new piece, more for one, feedback or an edit. No model decides this."""

import re
from dataclasses import dataclass

from crew.checking.sentences import plain
from crew.commands import Ask, Call
from crew.editorial.angles import JUST_WRITE, NUMBER
from crew.editorial.editing import Editing
from crew.editorial.targets import in_focus
from crew.language import content_words, coverage
from crew.routing import intent
from crew.routing.router import MENTION
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.records import WRITING, Piece, State

# Voice notes or forwards this close together are about the same thing.
IN_A_ROW_SECONDS = 300
AFTERTHOUGHT = re.compile(r"(?i)(oh,? )?(and )?(also|one more thing|another thing|I forgot)\b")
SPEAKS_OF_THE_DRAFT = re.compile(
    r"(?i)\b(the draft|this (draft|version)|I (don['’]t )?(like|love) (it|this)"
    r"|you (wrote|say|said|overstate|missed|left out|make it))\b"
)


@dataclass(frozen=True)
class Dispatch:
    memory: Memory
    editing: Editing

    def continuation(self, message: Message) -> Call | None:
        """For what belongs to a piece that exists, whichever agent its words would suggest."""
        if message.attached and (edited := self.editing.draft_edited_in(message.attached)):
            return Call(message, "edit", message.text, edited.id)
        asks = intent.asks_for_a_piece(message.text) and not JUST_WRITE.match(message.text)
        if asks or intent.is_question(message.text):
            return None
        piece, last = in_focus(self.memory, message), self.memory.conversation.last_seen(message)
        just_asked = piece and (message.reply_to or (last and last.piece == piece.id))
        if (
            piece
            and just_asked
            and piece.state == State.CHOOSING
            and not intent.is_material(message.said + message.forwarded)
        ):
            chosen = (
                len(content_words(message.text)) > 1 or NUMBER.match(message.text) or JUST_WRITE.search(message.text)
            )
            return (
                Call(message, "angle", message.text, piece.id) if chosen and not MENTION.match(message.text) else None
            )
        if piece and piece.state == State.ASKING and just_asked:
            substantial = len(content_words(message.said + message.forwarded)) > 3
            return Call(message, "add", piece=piece.id) if substantial else None
        if message.forwarded or (message.spoken and intent.is_material(message.text, spoken=True)):
            for piece in reversed(self.memory.pieces.in_state(*WRITING)):
                cause = self.memory.conversation.message(piece.cause)
                recent = cause and cause.chat == message.chat and message.sent_at - cause.sent_at < IN_A_ROW_SECONDS
                if cause and recent and not piece.version and (cause.spoken or message.forwarded):
                    return Call(message, "add", piece=piece.id)
        return None

    def for_the_writer(self, message: Message, *, only_writes: bool) -> Call | None:
        """None leaves the agent to talk. `only_writes` is false for one that also takes everything unclear."""
        text, piece = message.text, in_focus(self.memory, message)
        start, revise = Call(message, "write", text), Call(message, "revise", text)
        if message.attached or message.forwarded or intent.asks_for_a_piece(text):
            return start
        if intent.is_material(text, spoken=message.spoken):
            signs = self._signs_of_feedback(text, piece) if piece else 0
            if piece and signs == 1:
                raise _either(text, piece)
            return revise if signs else start
        if intent.is_feedback(text):
            return revise
        if intent.is_question(text) or text.endswith("?") or not only_writes:
            return None
        if piece is None:
            return start if len(content_words(text)) > 1 else None
        if re.search(r"(?i)\b(it|this|that|draft)\b", " ".join(text.split()[:4])):
            return revise
        raise _either(text, piece)

    def _signs_of_feedback(self, text: str, piece: Piece) -> int:
        """A long note on any subject may hold one such sign by chance, but seldom two."""
        body = plain(self.memory.pieces.version(piece).body) if piece.version else piece.said
        opening = " ".join(text.split()[:30])
        signs = [intent.EDIT.match(text), intent.NAMES_A_PART.search(opening), AFTERTHOUGHT.match(text)]
        count = sum(map(bool, signs)) + len(SPEAKS_OF_THE_DRAFT.findall(opening))
        return count + (count > 0 and coverage(text, body) > 0.25)


def _either(text: str, piece: Piece) -> Ask:
    buttons = [
        Button("Feedback", f"/revise #{piece.id} -- {text}", ["feedback"]),
        Button("New piece", f"/write -- {text}", ["new", "new piece", "a new piece"]),
    ]
    question = f"Is that **feedback** on {piece.label}, or a **new** piece?"
    return Ask(Reply(question, "question", piece.writer, piece.id, buttons=buttons))
