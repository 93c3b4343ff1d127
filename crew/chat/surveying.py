"""Looks at how things stand when a message arrives."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from crew.actions.action import Effect
from crew.actions.questions import Questions
from crew.actions.sending import UNSETTLED
from crew.actions.situation import Situation
from crew.actions.targets import replied_to
from memory import Memory
from memory.messages import Message, Reply
from memory.records import OPEN, SET_ASIDE, State

MOST_OPEN = 60
MOST_PUBLISHED = 10
MOST_SET_ASIDE = 5
MOST_NOTICES = 20


@dataclass(frozen=True)
class Surveyor:
    memory: Memory
    questions: Questions
    zone: tzinfo
    channels: list[str]

    def survey(self, message: Message) -> Situation:
        memory, replied = self.memory, replied_to(self.memory, message)
        about = replied if replied and replied.piece else memory.conversation.last_about_a_piece(message)
        focus = memory.pieces[about.piece] if about and about.piece else None
        pieces = [
            *memory.pieces.latest([*OPEN, State.RELEASING], MOST_OPEN),
            *memory.pieces.latest([State.PUBLISHED], MOST_PUBLISHED),
            *memory.pieces.latest(SET_ASIDE, MOST_SET_ASIDE),
        ]
        return Situation(
            message,
            datetime.now(self.zone),
            [*pieces, focus] if focus and focus not in pieces else pieces,
            focus,
            replied or self._last_said(message),
            self.questions.open_before(message),
            memory.releases.in_state(*UNSETTLED),
            memory.runs.reminders(),
            self.channels,
            bool(focus and focus.version and memory.pieces.version(focus).advice),
        )

    def after_acting(self, situation: Situation) -> Situation:
        """For whatever comes next on the same message. What the owner was answering stays as it was."""
        now, focus = self.survey(situation.message), situation.focus and self.memory.pieces[situation.focus.id]
        return replace(situation, pieces=now.pieces, focus=focus, sends=now.sends, reminders=now.reminders)

    def _last_said(self, message: Message) -> Reply | None:
        """A notice does not come between a question and its answer, unless it asks something itself."""
        seen = self.memory.conversation.seen(message, MOST_NOTICES)
        said = [reply for reply in seen if not _is_in_passing(reply)] or seen
        # Nor does a look at how things stand, such as /sends, or the report of what the same message set going.
        asking = {reply.cause for reply in said if reply.kind == "question" and reply.cause}
        reports = [reply for reply in said if reply.kind == "answer" and reply.cause in asking]
        asked = next((reply for reply in said if reply not in reports and not self._answers_a_look(reply)), None)
        return asked if asked and asked.kind == "question" else next(iter(said), None)

    def _answers_a_look(self, reply: Reply) -> bool:
        cause = self.memory.conversation.message(reply.cause) if reply.cause and reply.kind == "answer" else None
        if cause is None or not cause.text.startswith("/") or reply.buttons or len(cause.done) != 1:
            return False
        action = self.questions.registry.actions.get(cause.done[0].name)
        return action is not None and action.effect == Effect.LOOKS


def _is_in_passing(reply: Reply) -> bool:
    asks = bool(reply.buttons) or reply.text.rstrip().endswith("?")
    return reply.kind in ("notice", "echo", "transcript") and not asks
