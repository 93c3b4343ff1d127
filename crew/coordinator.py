"""Every message's one path: stored, read, then handled by code or by one agent, and answered."""

import contextlib
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from crew.agent_turn import AgentTurns, HandOver
from crew.attachments import HELD_A_SECRET, Attachments
from crew.commands import Ask, Call, Command
from crew.config.yaml_files import suggestion
from crew.editorial.dispatch import Dispatch
from crew.editorial.screening import Screening
from crew.editorial.targets import in_focus
from crew.failures import NoRoom, explain, is_out_of_room
from crew.interpreter import interpret, with_choice
from crew.leases import lease
from crew.progress import Progress
from crew.roster import Agent, RosterFile
from crew.routing import intent
from crew.routing.router import Router, without_mention
from crew.staff import Job
from crew.tools import RunCommand, Use
from integrations.errors import InputError
from memory import Memory
from memory.messages import Message, Reply

MAX_MESSAGE_CHARACTERS = 200_000
WAITS_FOR_ROOM = "The disk is full. Your message is kept, and will be carried out once you have freed some space."
# Deciding may be slow and changes nothing. Acting is quick, and is one transaction with its replies.
Act = Callable[[], list[Reply]]


@dataclass(frozen=True)
class Coordinator:
    memory: Memory
    roster: RosterFile
    router: Router
    attachments: Attachments
    dispatch: Dispatch
    turns: AgentTurns
    commands: Mapping[str, Command]
    # What has newly gone wrong with the roster or the recipes, by hand or by this very message.
    news: Callable[[], list[Reply]]
    redact: Callable[[str], str]
    progress: Progress
    screening: Screening
    # Kept while a message waits for room on the disk, so that no model is paid again for it.
    _decided: dict[int, Act] = field(default_factory=dict)

    def accept(self, message: Message) -> int:
        """Once this returns, the message will be answered, whatever happens to this process."""
        try:
            with self.memory.store.transaction():
                message_id = self.memory.conversation.accept(replace(message, text=self.redact(message.text)))
                if "[secret]" in self.redact(message.text):
                    self.memory.conversation.post(message.chat, Reply(HELD_A_SECRET, "notice", cause=message_id))
            return message_id
        except sqlite3.OperationalError as error:
            if is_out_of_room(error):
                raise NoRoom("The disk is full, so that was not stored; free some space, and send it again.") from error
            raise

    def answer_next(self, chat: str) -> bool:
        """Answers the chat's oldest waiting message. False if there is none."""
        if self.memory.conversation.next_unanswered(chat) is None:
            return False
        with lease(self.memory.folder, f"chat-{chat}", wait=True):
            # Read again, since another process may have answered it meanwhile.
            message = self.memory.conversation.next_unanswered(chat)
            if message is None:
                return False
            try:
                self._answer(message)
            except Ask as ask:
                self._store(message, partial(list, [ask.reply]))
            except Exception as error:
                if is_out_of_room(error):
                    self._say_that_it_waits(message)
                    raise NoRoom(WAITS_FOR_ROOM) from error
                self._store(message, partial(list, [Reply(explain(error), "error")]))
            self._decided.pop(message.id, None)
            self.progress(chat, "")
            return True

    def _answer(self, message: Message) -> None:
        heard, echoes = self.attachments.read(message)
        heard, notices = self.attachments.visible(heard)
        if message.attachments or notices:
            # Stored, so that the transcript is shown at once and a crash does not repeat the work.
            return self._store(message, lambda: [*echoes, *notices], heard)
        self.screening.sweep()
        if message.id not in self._decided:
            self._decided[message.id] = self._decide(message)
        return self._store(message, self._decided[message.id])

    def _say_that_it_waits(self, message: Message) -> None:
        """Once, and only if there is room for that much."""
        conversation = self.memory.conversation
        with contextlib.suppress(sqlite3.Error):
            if all(reply.text != WAITS_FOR_ROOM for reply in conversation.replies_to(message.id)):
                conversation.post(message.chat, Reply(WAITS_FOR_ROOM, "notice", "masthead", cause=message.id))

    def _store(self, message: Message, act: Act, heard: Message | None = None) -> None:
        conversation = self.memory.conversation
        speaker = self.roster.current().holder("coordinate").name
        with self.memory.store.transaction():
            # News of a hand edit comes first, or a "yes" to the answer would go to its repair.
            for source in (self.news, act, self.news):
                for reply in source():
                    reply = replace(reply, text=self.redact(reply.text), agent=reply.agent or speaker, cause=message.id)
                    conversation.post(message.chat, reply)
            if heard:
                conversation.rewrite(heard)
            else:
                conversation.mark_answered(message)

    def _decide(self, message: Message) -> Act:
        size = len(message.said) + len(message.forwarded) + bool(message.photo)
        if not 0 < size <= MAX_MESSAGE_CHARACTERS:
            raise InputError(f"A message holds from 1 to {MAX_MESSAGE_CHARACTERS:,} characters, and that has {size:,}.")
        message = with_choice(self.memory, message)
        if call := interpret(self.memory, message, self.commands.values()) or self.dispatch.continuation(message):
            return self._command(call)
        roster, draft_open = self.roster.current(), in_focus(self.memory, message) is not None
        agent = self.router.route(message.text, roster, draft_open=draft_open, spoken=message.spoken).agent
        message = replace(message, text=without_mention(message.text) or message.text)
        files = message.attached or message.forwarded
        if files and (not message.text or (roster.holds(agent, "coordinate") and not intent.is_question(message.text))):
            agent = roster.holder("write")
        return self._give_to(agent, message, may_hand_over=True)

    def _give_to(self, agent: Agent, message: Message, *, may_hand_over: bool) -> Act:
        roster = self.roster.current()
        if roster.holds(agent, "write") and (
            call := self.dispatch.for_the_writer(message, only_writes=not roster.holds(agent, "coordinate"))
        ):
            return self._command(replace(call, agent=agent.name))
        self.progress(message.chat, f"Asking {agent.name}")
        try:
            reply = self.turns.answer(Job(agent, "chat"), Use(agent, message), may_hand_over=may_hand_over)
        except HandOver as handover:
            return self._give_to(handover.agent, message, may_hand_over=False)
        except RunCommand as command:
            return self._command(Call(message, command.name, command.argument, command.piece))
        return lambda: [reply]

    def _command(self, call: Call) -> Act:
        if call.name in ("help", "start"):
            lines = [f"- `/{name}`: {command.help}" for name, command in self.commands.items() if command.help]
            opening = "Send a voice note, an idea or a link. Reply to the draft with changes, or with **approve**."
            return lambda: [Reply("\n".join([opening, "Start with `@name` to pick the agent yourself.", "", *lines]))]
        if call.name not in self.commands:
            known = ["help", *(name for name, command in self.commands.items() if command.help)]
            raise InputError(f"There is no command /{call.name}; {suggestion(call.name, known)}")
        command = self.commands[call.name]
        return partial(list, command.run(call)) if command.slow else partial(command.run, call)
