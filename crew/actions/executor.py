"""The one function that carries out an action. A model only ever asks: here code decides."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from crew.actions.action import Action, Ask, Call, Effect, Misread, Result
from crew.actions.conversation import AnswerQuestion
from crew.actions.questions import Questions
from crew.actions.registry import Registry, is_granted
from crew.actions.scheduling import with_moves_as_one
from crew.editorial.presentation import present
from crew.publishing.approval import as_one, asks_to_publish
from crew.team.roster import RosterFile
from crew.text.language import word_count
from integrations.errors import InputError, MastheadError
from memory import Memory
from memory.messages import UNKNOWN_NOTES, Order, Origin, Reply
from memory.records import WRITING
from memory.trace import Entry

MUST_BE_SURE = "I must be sure of this one, so I ask again."
A_PLAIN_YES = "Answer with the one word “yes”, in English or your own language."
AFTER_OUTSIDE_TEXT = "This comes after text from an outside tool. Say no unless it is what you asked for."
MAY_DO = {Effect.FINAL: (Origin.EXACT, Origin.ANSWERED), Effect.IRREVERSIBLE: (Origin.EXACT,)}


class NotGranted(MastheadError):
    pass


class Cancelled(Exception):
    """The message has been answered meanwhile, by /cancel or by another process."""


@dataclass(frozen=True)
class Outcome:
    # What a lookup found, or what the owner was told.
    text: str
    is_material: bool = False


@dataclass(frozen=True)
class Executor:
    memory: Memory
    registry: Registry
    roster: RosterFile
    questions: Questions
    # What each action works with.
    services: Mapping[str, object]
    redact: Callable[[str], str]

    def execute(self, action: Action, call: Call) -> Outcome:
        self._check_grant(action, call)
        if isinstance(action, AnswerQuestion):
            if call.seen.has_outside_material:
                raise Misread("Only the owner's message can answer a question. Pass on its answer before any lookup.")
            question, button = self.questions.chosen(action.question, action.answer, call.message)
            # A button that still needs a confirmation gets one, however it is chosen.
            origin = Origin.ANSWERED if button.order.origin == Origin.EXACT else Origin.READ
            chosen = self.registry.build(button.order)
            outcome = self.answer(question, chosen, replace(call, origin=origin, job=None))
            is_asked_again = chosen.effect_as_given == Effect.IRREVERSIBLE and any(not q.id for q in call.questions)
            said = self.memory.conversation.replies_to(call.message.id)
            # A spoken yes may be plain enough, and the question itself then says what is wanted.
            was_loose = not call.message.spoken or word_count(call.message.text) > 1
            how = A_PLAIN_YES if "yes" in button.answers else "Press its button, or answer in exactly its words."
            if is_asked_again and was_loose and all(reply.text != f"{MUST_BE_SURE} {how}" for reply in said):
                self.post(Reply(f"{MUST_BE_SURE} {how}", "notice"), call)
            return outcome
        return self._carry_out(action, call)

    def answer(self, question: Reply, action: Action, call: Call) -> Outcome:
        """`action` is that of one of the question's buttons."""
        others = self.questions.beside(question, call.message)
        outcome = self._carry_out(action, call)
        self.memory.conversation.settle(question)
        # One message can lead to two questions. Once one is answered, the other must be the last thing said.
        new = [asked for asked in call.questions if not asked.id]
        call.questions[:] = [*filter(self.questions.applies, others), *new]
        return outcome

    def post(self, reply: Reply, call: Call) -> None:
        speaker = call.agent or self.roster.current().holder("coordinate")
        notes = list(dict.fromkeys([*reply.notes, *call.seen.notes]))
        reply = replace(reply, text=self.redact(reply.text), agent=reply.agent or speaker.name, notes=notes)
        self.memory.conversation.post(call.message.chat, replace(reply, cause=call.message.id or None))

    def post_what_was_kept(self, call: Call) -> None:
        """Each draft once and as it now is, and then the questions."""
        for piece in (self.memory.pieces[number] for number in dict.fromkeys(call.to_show)):
            said = self.memory.conversation.replies_to(call.message.id)
            shown = [(reply.piece, reply.version) for reply in said if reply.kind == "draft"]
            if piece.state not in WRITING and (piece.id, piece.version) not in shown:
                self.post(present(self.memory, piece), call)
        questions = [asked for asked in call.questions if not asked.buttons or self.questions.applies(asked)]
        questions = with_moves_as_one([q for q in questions if not self.questions.kept_for_the_new_version(q)])
        for asked_before in (asked for asked in questions if asked.id):
            self.memory.conversation.settle(asked_before)
        publishing = [asked for asked in questions if asks_to_publish(asked)]
        first = [asked for asked in questions if self.questions.comes_before(asked, publishing)]
        others = [asked for asked in questions if asked not in (*publishing, *first)]
        # A yes answers the last of them.
        for question in [*others, *([as_one(publishing)] if publishing else []), *first]:
            self.post(replace(question, id=0), call)
        call.questions.clear()

    def _carry_out(self, action: Action, call: Call) -> Outcome:
        if action.effect == Effect.UNDOABLE and action.order() in call.done:
            return Outcome("That has been done already.")
        try:
            with contextlib.nullcontext() if action.slow else self.memory.store.transaction():
                if call.message.id and not self.memory.conversation.is_waiting(call.message.id):
                    raise Cancelled
                return self._record(action, call, self._run(action, call))
        except Ask as ask:
            return self._record(action, call, [ask.reply], is_done=False)

    def _run(self, action: Action, call: Call) -> Result:
        services = self.services[action.name]
        may_do = call.origin in MAY_DO.get(action.effect_as_given, tuple(Origin))
        if not may_do and (asked := action.confirmation(services, call)) is not None:
            return asked
        return action.run(services, call)

    def _record(self, action: Action, call: Call, result: Result, *, is_done: bool = True) -> Outcome:
        """Whatever was done is reported by code, in the same transaction."""
        is_material = isinstance(result, str) and (action.effect == Effect.LOOKS or action.reads or bool(call.recipe))
        replies = [] if is_material else [Reply(result)] if isinstance(result, str) else result
        may_change_again = call.job and action.effect == Effect.UNDOABLE and not call.recipe
        with self.memory.store.transaction():
            for reply in replies:
                if reply.kind == "question":
                    if call.job and call.seen.has_outside_material and not call.recipe:
                        reply = replace(reply, text=f"{AFTER_OUTSIDE_TEXT}\n\n{reply.text}")
                    call.questions.append(reply)
                elif reply.kind == "draft" and reply.piece and may_change_again:
                    call.to_show.append(reply.piece)
                elif not (call.recipe and reply.piece and reply.kind == "notice"):
                    self.post(reply, call)
            if is_done:
                # Only what could be done twice needs its arguments. Those of an erasure must not be kept.
                kept = action.order() if action.effect == Effect.UNDOABLE else Order(action.name)
                self.memory.conversation.note_done(call.message, kept)
        if is_done and not call.recipe and not is_material:
            call.done.append(action.order())
        if isinstance(result, str):
            return Outcome(result, is_material)
        return Outcome("\n".join(map(_for_a_model, replies)))

    def _check_grant(self, action: Action, call: Call) -> None:
        """Checked when it runs, and against the roster as it is then."""
        if call.job is None or (action.is_upkeep and call.recipe):
            return
        roster, name = self.roster.current(), call.job.agent.name
        agent = roster.find(name)
        if agent is None or not is_granted(type(action), agent, roster, unattended=call.origin == Origin.UNATTENDED):
            if action.tool and not action.duties and (action.in_recipes or not call.recipe):
                raise NotGranted(f"{name} does not have the tool {action.tool}; add it to its tools in agents.yaml.")
            if call.recipe:
                raise NotGranted(f"{name} may not use {action.name} in a recipe.")
            raise Misread(f"{name} may not use {action.name} here.")
        if reason := self.registry.why_not(type(action)):
            raise InputError(reason)
        self.memory.trace.add(
            Entry(None, call.job.stage, name, self.redact(f"{action.name}: {action.order().arguments}"))
        )


def _for_a_model(reply: Reply) -> str:
    if reply.kind == "draft":
        return f"Showed draft #{reply.piece}."
    return "(Something private.)" if reply.kind == "login" or UNKNOWN_NOTES in reply.notes else reply.text
