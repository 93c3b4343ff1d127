"""Every message's one path: stored, read, understood, carried out and answered."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial

from crew.actions.action import Call, Effect, Seen
from crew.actions.executor import Cancelled, Executor, Outcome
from crew.actions.outside import CallOutside
from crew.actions.scheduling import Unschedule
from crew.actions.situation import Situation
from crew.chat.answers import NOT_FOUND
from crew.chat.attachments import HELD_A_SECRET, Attachments
from crew.chat.choice import SmallTurns
from crew.chat.router import MENTION, Router, who_has_the_floor, without_mention
from crew.chat.scheduled import held_to_be_changed, scheduled_pieces, still_scheduled
from crew.chat.surveying import Surveyor
from crew.chat.turn import LargeTurns, as_material
from crew.chat.understanding import Meaning, Understanding
from crew.checking.sentences import sentences_by_line
from crew.editorial.screening import LIVE, Screening
from crew.research.labels import OPENING_LABEL
from crew.team.budget import OverBudget
from crew.team.failures import NoRoom, explain, is_out_of_room
from crew.team.progress import Progress
from crew.team.roster import Agent, RosterFile
from crew.team.staff import Job, Staff
from integrations.errors import InputError, MastheadError
from integrations.models.interface import ModelError
from memory import Memory
from memory.leases import lease
from memory.messages import ASSISTANT, Message, Origin, Reply
from memory.records import SET_ASIDE, State

MAX_MESSAGE_CHARACTERS = 200_000
MAX_HANDOVERS = 2
# After this long, an answer counts as slow, and commands no longer wait behind it.
SLOW_SECONDS = 1.5
LOOK_FOR_CANCEL_SECONDS = 0.1
# How many of the owner's last messages may supply the words of a web search.
SEARCHABLE_MESSAGES = 3
WAITS_FOR_ROOM = "The disk is full. Your message is kept, and will be carried out once you have freed some space."
SEND_IT_AGAIN = "Your message was not carried out, so send it again."
WAITS_ITS_TURN = "That waits until your earlier message has been answered; /cancel gives that one up."


@dataclass(frozen=True)
class Coordinator:
    memory: Memory
    roster: RosterFile
    staff: Staff
    attachments: Attachments
    screening: Screening
    surveyor: Surveyor
    understanding: Understanding
    router: Router
    executor: Executor
    large_turns: LargeTurns
    small_turns: SmallTurns
    # What has newly gone wrong with the roster or the recipes, by hand or by this very message.
    news: Callable[[], list[Reply]]
    progress: Progress
    # Of each chat, the waiting messages that were found to need their turn, so that a queue is read only once.
    _in_line: dict[str, set[int | None]] = field(default_factory=dict, init=False)

    def accept(self, message: Message) -> int:
        """Once this returns, the message will be answered, whatever happens to this process."""
        conversation, text = self.memory.conversation, self.executor.redact(message.text)
        try:
            with self.memory.store.transaction():
                message_id = conversation.accept(replace(message, text=text))
                if "[secret]" in text:
                    conversation.post(message.chat, Reply(HELD_A_SECRET, "notice", cause=message_id))
        except sqlite3.OperationalError as error:
            if is_out_of_room(error):
                raise NoRoom("The disk is full, so that was not stored; free some space, and send it again.") from error
            raise
        return message_id

    def answer_next(self, chat: str) -> bool:
        """Answers the chat's oldest waiting message, or a command behind a slow one. False if it answered none."""
        if self.memory.conversation.next_unanswered(chat) is None:
            return False
        with lease(self.memory.folder, f"chat-{chat}") as granted:
            if not granted:
                return self._answer_out_of_turn(chat)
            # Read again, since another process may have answered it meanwhile.
            if message := self.memory.conversation.next_unanswered(chat):
                self._answer(message, self._understand_and_act)
                self.progress(chat, "")
            return message is not None

    def may_be_about(self, message: Message, piece: int) -> bool:
        """Whether answering it could change that piece. Only of an exact message can that be ruled out."""
        try:
            meaning = None if message.is_unread else self.understanding.understand(self.surveyor.survey(message))
        except MastheadError:
            return False
        if meaning is None:
            return True
        family = {member.id for member in self.memory.pieces.family(self.memory.pieces[piece])}
        return meaning.action.effect != Effect.LOOKS and getattr(meaning.action, "piece", None) in (None, *family)

    def _understand_and_act(self, call: Call) -> None:
        message = call.message
        heard, echoes = self.attachments.read(message)
        heard, notices = self.attachments.visible(heard)
        if message.is_unread or notices:
            # Stored, so that the transcript is shown at once and a crash does not repeat the work.
            with self.memory.store.transaction():
                self._post([*echoes, *notices], call)
                self.memory.conversation.rewrite(heard)
            return
        size = len(message.said) + len(message.forwarded) + bool(message.photos or message.order)
        if not 0 < size <= MAX_MESSAGE_CHARACTERS:
            raise InputError(f"A message holds from 1 to {MAX_MESSAGE_CHARACTERS:,} characters, and that has {size:,}.")
        if labelled := list(filter(OPENING_LABEL.match, sentences_by_line(message.text))):
            self.memory.conversation.take_off_the_record(message, labelled)
        # The desk lists pieces that were set aside too.
        self.screening.sweep([*LIVE, *SET_ASIDE])
        self.screening.warn_of_posts()
        situation = self.surveyor.survey(message)
        # News of a hand edit comes first, or a yes to the answer would go to its repair.
        with self.memory.store.transaction():
            self._post(self.news(), call)
        if meaning := self.understanding.understand(situation):
            if isinstance(meaning.action, CallOutside):
                self._until_done_or_cancelled(lambda: self._call_and_go_on(meaning, situation, call), message)
            else:
                self._carry_out(meaning, call)
        else:
            self._leave_to_an_agent(situation, call)

    def _leave_to_an_agent(self, situation: Situation, call: Call) -> None:
        message, replies = call.message, []
        with self.memory.store.transaction():
            self._post(self.screening.explain_marks(message.text) if message.chat != ASSISTANT else [], call)
        try:
            self._until_done_or_cancelled(lambda: self._ask_an_agent(situation, call), message)
        except (ModelError, OverBudget) as error:
            # The message may have been meant to stop one, and there is no time left to send it again.
            for piece, due in scheduled_pieces(situation):
                if due <= situation.now and self.memory.pieces[piece.id].state == State.RELEASING:
                    self.executor.execute(Unschedule(piece=piece.id), call)
            stands = still_scheduled(self.surveyor.survey(message), was_read=False)
            undone = SEND_IT_AGAIN if not call.done else ""
            replies = [*stands, Reply(f"{explain(error)} {undone}".strip(), "error")]
        for approval in held_to_be_changed(situation, self.memory, call):
            self.executor.execute(approval, replace(call, origin=Origin.READ))
        self._finish(call, replies)

    def _carry_out(self, meaning: Meaning, call: Call) -> None:
        """Unless it is slow, the action, its replies and the mark "answered" are one transaction."""
        call = replace(call, origin=meaning.origin)
        with contextlib.nullcontext() if meaning.action.slow else self.memory.store.transaction():
            outcome = self._execute(meaning, call)
            self._finish(call, [Reply(outcome.text or NOT_FOUND)] if outcome.is_material else [])

    def _execute(self, meaning: Meaning, call: Call) -> Outcome:
        if meaning.question:
            return self.executor.answer(meaning.question, meaning.action, call)
        return self.executor.execute(meaning.action, call)

    def _call_and_go_on(self, meaning: Meaning, situation: Situation, call: Call) -> None:
        """The agent who had to wait for the owner's yes gets the result, and goes on with what it was asked."""
        assert isinstance(meaning.action, CallOutside)
        called, outcome = meaning.action.called, self._execute(meaning, replace(call, origin=meaning.origin))
        agent = self.roster.current().find(meaning.action.agent)
        if not outcome.is_material:
            return self._finish(call)
        if agent is None or not self.staff.profile(job := Job(agent, "chat")).calls_tools:
            return self._finish(call, [Reply(f"{called} returned:\n\n````\n{outcome.text or 'Done.'}\n````")])
        self._post([Reply(f"Called {called}.", "notice", agent.name)], call)
        known = [
            f"The owner has said yes, and {called} was called. Go on with their request.",
            as_material(outcome.text),
        ]
        situation = replace(situation, questions=[asked for asked in situation.questions if asked != meaning.question])
        self.large_turns.take(situation, replace(call, origin=Origin.READ, job=job), job, [], known)
        return self._finish(call)

    def _ask_an_agent(self, situation: Situation, call: Call) -> None:
        conversation, roster, message = self.memory.conversation, self.roster.current(), call.message
        agent: Agent | None = self.router.route(message.text, roster, who_has_the_floor(conversation, message)).agent
        unaddressed = replace(message, text=without_mention(message.text) or message.text)
        call = replace(call, message=unaddressed, origin=Origin.READ, addressed=bool(MENTION.match(message.text)))
        situation = replace(situation, message=unaddressed)
        earlier = conversation.said_before(message, SEARCHABLE_MESSAGES)
        call.seen.owners_words = " ".join([message.said, *(turn.text for turn in earlier if not turn.done)])

        def stop_if_cancelled(_: str) -> None:
            if not conversation.is_waiting(message.id):
                raise Cancelled

        tried: list[str] = []
        while agent:
            tried.append(agent.name)
            self.progress(message.chat, f"Asking {agent.name}")
            job = Job(agent, "chat", on_text=stop_if_cancelled)
            colleagues = [other for other in roster.agents if other.name not in tried and len(tried) <= MAX_HANDOVERS]
            if not self.staff.profile(job).calls_tools:
                return self.small_turns.take(situation, replace(call, job=job), job, colleagues)
            agent = self.large_turns.take(situation, replace(call, job=job), job, colleagues)
            call = replace(call, addressed=False)
            situation = self.surveyor.after_acting(situation) if agent else situation
        return None

    def _until_done_or_cancelled(self, work: Callable[[], None], message: Message) -> None:
        """A model that hangs cannot be interrupted, so it is waited for in another thread, and left behind."""
        ended: Future[None] = Future()

        def run() -> None:
            try:
                work()
                ended.set_result(None)
            except BaseException as error:
                ended.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not wait([ended], LOOK_FOR_CANCEL_SECONDS).done:
            if not self.memory.conversation.is_waiting(message.id):
                raise Cancelled
        ended.result()

    def _answer_out_of_turn(self, chat: str) -> bool:
        """Another worker is busy with the oldest message. It may change a draft, so nothing final overtakes it."""
        first, *others = self.memory.conversation.unanswered(chat) or [Message(chat)]
        if time.time() - first.sent_at < SLOW_SECONDS:
            return False
        in_line = self._in_line[chat] = self._in_line.get(chat, set()) & {message.id for message in others}
        for message in (message for message in others if not (message.is_unread or message.id in in_line)):
            in_line.add(message.id)
            try:
                meaning = self.understanding.understand(self.surveyor.survey(message))
            except MastheadError:
                continue
            if meaning is None or self.attachments.visible(message)[1]:
                continue
            if meaning.action.slow or meaning.question or meaning.action.effect in (Effect.FINAL, Effect.IRREVERSIBLE):
                self._say_once(WAITS_ITS_TURN, message)
                continue
            self._answer(message, partial(self._carry_out, meaning))
            return True
        return False

    def _answer(self, message: Message, work: Callable[[Call], None]) -> None:
        call = Call(message, Origin.EXACT, seen=Seen(message.said), done=list(message.done))
        try:
            work(call)
        except Cancelled:
            return
        except Exception as error:
            if is_out_of_room(error):
                self._say_once(WAITS_FOR_ROOM, message)
                raise NoRoom(WAITS_FOR_ROOM) from error
            self._finish(call, [Reply(explain(error), "error")])

    def _finish(self, call: Call, replies: list[Reply] | None = None) -> None:
        with self.memory.store.transaction():
            if self.memory.conversation.mark_answered(call.message):
                self._post(replies or [], call)
                self.executor.post_what_was_kept(call)
                self._post(self.news(), call)

    def _post(self, replies: list[Reply], call: Call) -> None:
        for reply in replies:
            self.executor.post(reply, call)

    def _say_once(self, text: str, message: Message) -> None:
        """If there is room for that much."""
        conversation = self.memory.conversation
        with contextlib.suppress(sqlite3.Error), self.memory.store.transaction():
            if all(reply.text != text for reply in conversation.replies_to(message.id)):
                conversation.post(message.chat, Reply(text, "notice", "masthead", cause=message.id))
