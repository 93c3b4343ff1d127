"""Actions on the conversation itself."""

from crew.actions.action import ANYONE, COORDINATOR, Action, Call, Command, Effect, Result
from crew.actions.desk import Desk
from memory.messages import Reply


class AnswerQuestion(Action):
    """Pass on the owner's answer to an open question. `answer` is one of that question's answers."""

    name, effect, duties = "answer_question", Effect.UNDOABLE, ANYONE

    question: int
    answer: str


class HandOver(Action):
    """Pass the message to a colleague who has the tools for it."""

    name, effect, duties = "hand_over", Effect.LOOKS, ANYONE

    agent: str


class Decline(Action):
    name, effect = "decline", Effect.STOPS

    change: int | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        change = desk.memory.changes.find(self.change) if self.change else None
        if change and change.state != "proposed":
            return f"That change was {change.state} already."
        if change:
            desk.memory.changes.mark(change, "declined")
        return "Left as it is."


class StartAfresh(Action):
    """Start a fresh conversation, if the owner asks for that. Drafts are kept."""

    name, effect, duties = "start_afresh", Effect.STOPS, COORDINATOR
    commands = (Command("new", "start a fresh conversation; drafts are kept"),)

    def run(self, desk: Desk, call: Call) -> Result:
        desk.memory.conversation.start_afresh(call.message)
        return "A fresh conversation. Your drafts are kept; /drafts lists them."


class NotifyOwner(Action):
    """Send the owner a message, from a recipe."""

    name = tool = "notify_owner"
    effect, in_recipes, in_chat = Effect.UNDOABLE, True, False

    text: str

    def run(self, desk: Desk, call: Call) -> Result:
        return [Reply(self.text, "notice")] if self.text.strip() else []


ACTIONS: list[type[Action]] = [AnswerQuestion, HandOver, Decline, StartAfresh, NotifyOwner]
