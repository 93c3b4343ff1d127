"""What a message means, if that can be known exactly. Nothing here guesses, and nothing calls a model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from crew.actions.action import Action, Misread
from crew.actions.registry import Registry
from crew.actions.situation import Situation
from crew.chat import phrases
from crew.config.yaml_files import suggestion
from crew.editorial.hand_edits import draft_edited_in
from crew.publishing.approval import THE_ARTICLE, asks_to_publish
from crew.team.roster import RosterFile
from crew.text.forms import Names, fill
from integrations.errors import InputError
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.messages import Button, Message, Order, Origin, Reply

# "/approve #3.2 anyway" is about version 2 of piece 3. After "--" comes text, even if it looks like a number.
COMMAND = re.compile(
    r"/(?P<name>\w+)(?:@\w+)?(?:\s+#(?P<piece>\d{1,9})(?:\.(?P<version>\d{1,9}))?(?=\s|$))?(?:\s+(?:--(?:\s|$))?(?P<rest>.*))?",
    re.S,
)
# Only a channel's own text makes a set phrase long.
LONGEST_PHRASE = 5000
REPLIES_LOOKED_BACK = 6


@dataclass(frozen=True)
class Meaning:
    action: Action
    origin: Origin
    # The question that it answers, if any.
    question: Reply | None = None


@dataclass(frozen=True)
class Understanding:
    memory: Memory
    registry: Registry
    roster: RosterFile

    def understand(self, situation: Situation) -> Meaning | None:
        """None leaves the message to an agent."""
        message = situation.message
        if message.order:
            return self._meant(message.order, message, situation.last if message.reply_to else None)
        if command := COMMAND.fullmatch(message.text.strip()):
            return self._meant(self._command(command, situation), message)
        if message.attached or message.forwarded or message.photos:
            return None if message.text else self._bare_file(situation)
        if button := _typed_answer(situation):
            return self._meant(button.order, message, situation.last)
        if order := self._after_a_draft(situation) or self._phrase(phrases.ALWAYS, situation):
            return self._meant(_with_what_was_asked(order, situation), message)
        return None

    def _meant(self, order: Order, message: Message, question: Reply | None = None) -> Meaning:
        is_its_button = question and question.kind == "question" and question.buttons
        origin = order.origin
        if message.spoken and origin == Origin.EXACT:
            origin = Origin.ANSWERED if is_its_button else Origin.READ
        return Meaning(self.registry.build(order), origin, question if is_its_button else None)

    def _command(self, typed: re.Match[str], situation: Situation) -> Order:
        commands, name = self.registry.commands, typed["name"].lower()
        if name not in commands:
            known = ["help", *(name for name, (_, command) in commands.items() if command.help)]
            raise InputError(f"There is no command /{name}; {suggestion(name, known)}")
        action, command = commands[name]
        target = {key: typed[key] for key in ("piece", "version") if typed[key] and key in action.model_fields}
        for form in command.forms:
            if (slots := fill(form, typed["rest"] or "", self._names(situation))) is not None:
                order = Order(action.name, slots | target)
                try:
                    self.registry.build(order)
                except Misread:
                    continue
                return order
        usage = f" It is to {command.help}." if command.help else ""
        raise InputError(f"I cannot read that after /{name}, so nothing was done.{usage} Or say it without the slash.")

    def _bare_file(self, situation: Situation) -> Meaning | None:
        message = situation.message
        if message.attached and (edited := draft_edited_in(self.memory, message.attached)):
            return self._meant(Order("use_edited_file", {"piece": edited.id}), message)
        is_only_a_photo = message.photos and not (message.attached or message.forwarded)
        return self._meant(Order("use_photo"), message) if is_only_a_photo else None

    def _after_a_draft(self, situation: Situation) -> Order | None:
        draft, typed = situation.last, phrases.as_typed(situation.message.text).lower()
        if draft is None or draft.kind != "draft":
            return None
        if typed in phrases.YES:
            order = Order("approve")
        elif typed in phrases.NO:
            order = Order("revise")
        elif not (found := self._phrase(phrases.AFTER_A_DRAFT, situation)) or (typed == "undo" and draft.version == 1):
            return None
        else:
            order = found
        if order.name != "approve":
            return order
        if overtaken := self._overtaken_question(draft, situation.message):
            asked = overtaken.buttons[0].order.arguments
            wish = {"when": asked.get("when", ""), "channels": asked.get("channels", [])}
            return Order("approve", {"piece": draft.piece, **wish}, Origin.READ)
        if typed in phrases.ACKNOWLEDGEMENTS or self._may_be_to_something_else(draft, situation):
            return Order("approve", {"piece": draft.piece}, Origin.READ)
        return order

    def _overtaken_question(self, draft: Reply, message: Message) -> Reply | None:
        """One about publishing an earlier version. A yes may be meant for that, with its time and channels."""
        seen = [] if message.reply_to else self.memory.conversation.seen(message, REPLIES_LOOKED_BACK)
        return next((reply for reply in seen if asks_to_publish(reply) and reply.piece == draft.piece), None)

    def _may_be_to_something_else(self, draft: Reply, situation: Situation) -> bool:
        """A yes to a draft is confirmed if a notice came after the draft, or a question came with it."""
        if situation.message.reply_to:
            return False
        has_a_question = any(question.cause == draft.cause for question in situation.questions)
        return has_a_question or self.memory.conversation.seen(situation.message, 1)[0].id != draft.id

    def _phrase(self, table: Mapping[str, Sequence[str]], situation: Situation) -> Order | None:
        text = situation.message.text.strip()
        typed = phrases.as_typed(text)
        if not typed or len(typed) > LONGEST_PHRASE:
            return None
        opening = typed.split()[0].lower().strip(":,")
        for name, forms in table.items():
            # Compiling a form takes a moment, so most are ruled out by their first word.
            for form in (form for form in forms if form.startswith("{") or opening in form.replace("'", "’") + form):
                # Text that is to be published keeps its full stop.
                if (
                    slots := fill(form, text if form.endswith("{text}") else typed, self._names(situation))
                ) is not None:
                    return Order(name, slots)
        return None

    def _names(self, situation: Situation) -> Names:
        return {
            # A usual channel is known also while it is not set up, so that naming it is never taken for feedback.
            "channel": tuple(dict.fromkeys([*THE_ARTICLE, *LIMITS, "newsletter", *situation.channels])),
            "network": tuple(LIMITS),
            "agent": tuple(self.roster.current().everyone),
            "tool": tuple(self.registry.tools),
        }


def _typed_answer(situation: Situation) -> Button | None:
    """One of the answers that the last thing said offers."""
    last, typed = situation.last, phrases.as_typed(situation.message.text).lower()
    if last is None or (last.kind == "question" and last not in situation.questions and not situation.message.reply_to):
        return None
    # Also several together, as in "yep 👍".
    is_a_yes = typed in phrases.YES or set() < set(typed.replace(",", " ").split()) <= phrases.YES
    answer = "yes" if is_a_yes else "no" if typed in phrases.NO else typed.removeprefix("draft ").lstrip("#")
    for button in last.buttons:
        if answer in button.answers:
            return button
    # "Which draft?" has buttons for the latest few, and takes the number of any.
    pieces = {button.order.arguments.get("piece") for button in last.buttons}
    if answer.isdecimal() and len(pieces) == len(last.buttons) > 1 and None not in pieces:
        order = last.buttons[0].order
        return Button(typed, replace(order, arguments=order.arguments | {"piece": answer, "version": None}))
    return None


def _with_what_was_asked(order: Order, situation: Situation) -> Order:
    """A bare "approve", said to "Publish #3 on Tuesday?", is about #3 and Tuesday. So is "move it to …"."""
    question = situation.last
    if question not in situation.questions or not question.piece or question.buttons[0].order.name != "approve":
        return order
    asked = question.buttons[0].order
    if order.name == "move_send":
        return Order("approve", asked.arguments | order.arguments | {"anyway": False}, Origin.READ)
    is_bare = order.name == "approve" and not order.arguments
    return replace(asked, arguments=asked.arguments | {"anyway": False}) if is_bare else order
