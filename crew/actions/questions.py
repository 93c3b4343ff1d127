"""The questions that code has put to the owner. They stay open until they are answered or overtaken."""

import math
from dataclasses import dataclass

from crew.actions.action import Misread
from crew.actions.registry import Registry
from crew.publishing.approval import to_be_published
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.records import WRITING
from memory.work import Wish

MOST_LOOKED_AT = 30
MOST_OPEN = 6


@dataclass(frozen=True)
class Questions:
    memory: Memory
    registry: Registry

    def open_before(self, message: Message) -> list[Reply]:
        """Those that the owner could have read before sending it, newest first, and each only once."""
        conversation, found = self.memory.conversation, list[Reply]()
        shown = conversation.open_questions(message.sent_at, MOST_LOOKED_AT)
        # "No, on Sunday" and "yes" may be sent together, and that yes is not for Friday.
        unseen = [q for q in conversation.open_questions(math.inf, MOST_LOOKED_AT) if q not in shown]
        for question in shown:
            changed = (newer for newer in unseen if newer.id > question.id and newer.buttons != question.buttons)
            if self.applies(question) and not any(_overtakes(newer, question) for newer in (*changed, *found)):
                found.append(question)
            else:
                conversation.settle(question)
        return found[:MOST_OPEN]

    def chosen(self, question_id: int, label: str, message: Message) -> tuple[Reply, Button]:
        question = next((question for question in self.open_before(message) if question.id == question_id), None)
        if question is None:
            raise Misread(f"There is no open question {question_id}.")
        for button in question.buttons:
            if label.casefold() in (button.label.casefold(), *button.answers):
                return question, button
        raise Misread(f"Its answers are: {', '.join(button.label for button in question.buttons)}.")

    def beside(self, answered: Reply, message: Message) -> list[Reply]:
        """The other open questions of the message that led to this one, or to its draft. Oldest first."""
        piece = self.memory.pieces.find(answered.piece) if answered.piece else None
        causes = {answered.cause, piece.cause if piece else None} - {None}
        others = [other for other in self.open_before(message) if other.cause in causes and other.id != answered.id]
        return others[::-1]

    def kept_for_the_new_version(self, question: Reply) -> bool:
        """Whether to publish is asked with the version that is being written, not about the one that it replaces."""
        order = question.buttons[0].order if question.buttons else None
        piece = self.memory.pieces.find(question.piece) if question.piece else None
        if not (order and order.name == "approve" and piece and piece.state in WRITING):
            return False
        wish = Wish(order.arguments.get("when", ""), order.arguments.get("channels", []))
        self.memory.pieces.annotate(piece, wish=piece.wish or wish)
        return True

    def comes_before(self, question: Reply, publishing: list[Reply]) -> bool:
        """Whether it would redraft or take down a piece that one of those would publish."""
        if not question.buttons or (order := question.buttons[0].order).name not in ("redraft", "release"):
            return False
        pieces = {question.piece, *order.arguments.get("pieces", [])}
        return any(pieces & to_be_published(asked) for asked in publishing)

    def applies(self, question: Reply) -> bool:
        try:
            return self.registry.build(question.buttons[0].order).still_applies(self.memory)
        except Misread:
            return False


def _overtakes(newer: Reply, older: Reply) -> bool:
    """After "just the blog", a yes must never go to the question that had the newsletter too."""
    is_asked_anew = newer.cause != older.cause and to_be_published(newer) & to_be_published(older)
    return bool(is_asked_anew) or newer.buttons == older.buttons
