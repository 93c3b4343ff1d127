"""The questions that code has put to the owner. They stay open until they are answered or overtaken."""

from dataclasses import dataclass

from crew.actions.action import Misread
from crew.actions.registry import Registry
from memory import Memory
from memory.messages import Button, Message, Reply

MOST_LOOKED_AT = 30
MOST_OPEN = 6


@dataclass(frozen=True)
class Questions:
    memory: Memory
    registry: Registry

    def open_before(self, message: Message) -> list[Reply]:
        """Those that the owner could have read before sending it, newest first, and each only once."""
        found: list[Reply] = []
        for question in self.memory.conversation.open_questions(message.sent_at, MOST_LOOKED_AT):
            if self._applies(question) and all(question.buttons != newer.buttons for newer in found):
                found.append(question)
            else:
                self.memory.conversation.settle(question)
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
        """The open questions that the same message led to, oldest first."""
        return [other for other in self.open_before(message) if answered.cause and other.cause == answered.cause][::-1]

    def _applies(self, question: Reply) -> bool:
        try:
            return self.registry.build(question.buttons[0].order).still_applies(self.memory)
        except Misread:
            return False
