"""Feedback on a draft. It waits with the piece, and all that one message asks for makes one version."""

import math
import time
from dataclasses import replace
from typing import Literal

from pydantic import Field

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Listed, Result
from crew.actions.desk import Desk
from crew.actions.situation import Situation
from crew.actions.targets import CHANGEABLE, PieceAction, Target, editable, numbered_version
from crew.actions.writing import AddMaterial, writer_named
from crew.editorial.parts import without_parts
from crew.editorial.spoken_edits import title_in
from crew.learning.house_style import RuleReadings
from crew.research.web import most_relevant
from crew.research.withheld import NOTES
from crew.text.language import content_roots, plural, quote_from, shorten
from integrations.errors import InputError
from memory import Memory
from memory.messages import ASSISTANT, Message, Origin, Reply
from memory.records import WRITING, Excerpt, Piece, State
from memory.work import Feedback

MAX_REDRAFTS = 10
MOST_SOURCES = 4
SENT, SENT_CHARACTERS = "Sent with feedback", 12_000
ABOUT_WHAT_WAS_SENT = f"(What came with this is in the excerpts, as “{SENT}”. Use none of its asides or private parts.)"
TURNS_LOOKED_BACK = 80


class Revise(PieceAction):
    """Have the writer change a draft or a published post: its wording, length, tone, title or facts."""

    name, tool, effect, duties, states = "revise", "change_post", Effect.UNDOABLE, WRITERS, CHANGEABLE
    commands = (Command("revise", "give feedback on a draft", ("[{feedback}]",)),)
    menu = "wants the existing draft changed or corrected, or criticises it"

    feedback: str = Field(
        "",
        description="The owner's words about this piece, quoted. If they agree to a suggestion of yours, spell it out.",
    )
    look_up: str = Field(
        "", description="What to find first, in their notes or on the web, if the feedback needs new material."
    )
    writer: str = Field("", description="Only if they want another writer to take the piece over: that agent.")

    def run(self, desk: Desk, call: Call) -> Result:
        target = self.target(desk.memory, call)
        piece = editable(target.piece)
        words = self.feedback.strip() or (call.message.text if call.agent else "")
        if piece.state == State.CHOOSING:
            how = f"choose an angle first, as in “/angle 1”, or say “reject {piece.id}”"
            raise InputError(f"{piece.label} has no draft yet; {how}.")
        if piece.state == State.ASKING and words:
            return AddMaterial(piece=piece.id, words="" if call.agent else words).run(desk, call)
        if not words:
            version = target.version or piece.version or None
            return [Reply(f"What should change in {piece.label}?", "question", piece=piece.id, version=version)]
        # Only what the owner said can count as a source.
        own = "" if call.message.chat == ASSISTANT else call.owners_own(words)
        said = call.message.text if call.agent and not own else ""
        if self.writer:
            desk.memory.pieces.annotate(piece, writer=writer_named(self.writer, desk))
            target = replace(target, piece=desk.memory.pieces[piece.id])
        if piece.version and call.agent:
            self._add_sources(piece, "" if own else words, desk, call)
        feedback = Feedback(
            "words", own or words, by_assistant=call.message.chat == ASSISTANT, said=said, look_up=self.look_up
        )
        doing = f"Revising {piece.label}: “{shorten(feedback.text, 120)}”."
        if piece.version and _add_what_was_sent(piece, call.message, desk):
            text = f"{feedback.text}\n{ABOUT_WHAT_WAS_SENT}"
            feedback = replace(feedback, text=text, said=said or feedback.text)
        return queue_feedback(replace(feedback, old=call.message.quote), target, doing, desk, call)

    def _add_sources(self, piece: Piece, models_words: str, desk: Desk, call: Call) -> None:
        """What a model brings in from notes or pages is cited to them, and so goes if a note is withheld later."""
        library = desk.library
        earlier = desk.memory.conversation.history(call.message, TURNS_LOOKED_BACK)
        shown = {place for turn in earlier if isinstance(turn, Reply) for place in turn.notes}
        hits = library.search(models_words, MOST_SOURCES, sources=NOTES) if models_words and shown else []
        seen = [*call.seen.read, *(hit.excerpt() for hit in hits if f"{hit.source}/{hit.place}" in shown)]
        new_words = content_roots(models_words) - content_roots(call.message.text)
        found = [excerpt for excerpt in seen if new_words & content_roots(excerpt.text)]
        _keep(found, piece, desk)


def _add_what_was_sent(piece: Piece, message: Message, desk: Desk) -> list[Excerpt]:
    """A file, an earlier note or a forward that comes with the feedback is material for it.

    It has not been sorted by speaker or for asides, so it is a private source and not the owner's own words.
    """
    topic, (place, *other_notes) = f"{message.text} {piece.title}", message.notes or [""]
    sent = [Excerpt("note", text, SENT, place) for text in most_relevant(message.attached, topic, SENT_CHARACTERS)]
    if sent and other_notes:
        desk.memory.pieces.annotate(piece, notes=[*piece.notes, *other_notes])
    sent += [Excerpt("forward", text, SENT) for text in most_relevant(message.forwarded, topic, SENT_CHARACTERS)]
    _keep(sent, piece, desk)
    return sent


def _keep(found: list[Excerpt], piece: Piece, desk: Desk) -> None:
    desk.memory.pieces.add_new_excerpts(piece, {excerpt.text: excerpt for excerpt in found}.values())


class ActOnNotes(PieceAction):
    """Have the writer follow reviewers' notes on a draft. `notes` are their numbers; none means all."""

    name, effect, duties, states = "act_on_notes", Effect.UNDOABLE, (*WRITERS, "review"), CHANGEABLE
    commands = (Command("act", "have a reviewer's note acted on, as in /act 2", ("[{notes}]",)),)
    menu = "wants a reviewer's note or advice followed"
    asks = {"notes": "the numbers of the notes, or [] for all"}

    notes: Listed[int] = []

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return situation.has_advice and super().is_possible(situation)

    def run(self, desk: Desk, call: Call) -> Result:
        target = self.target(desk.memory, call)
        piece = editable(target.piece)
        desk.screening.screen(piece)
        version = numbered_version(desk.memory, piece, target.version or piece.version)
        numbered = dict(enumerate(desk.screening.cleaned(piece, version).advice, 1))
        if not numbered or not set(self.notes) <= set(numbered):
            raise InputError(f"{piece.label} has {plural(len(numbered), 'note')} from reviewers.")
        chosen = [numbered[number] for number in sorted(set(self.notes) or numbered)]
        text = "\n".join(f"- {f'On “{r.sentence}”: ' * bool(r.sentence)}{r.advice}" for r in chosen)
        names = " and ".join(dict.fromkeys(remark.reviewer for remark in chosen))
        feedback = Feedback("words", text, old="" if chosen[1:] else chosen[0].sentence, reviewer=names)
        doing = f"Following {plural(len(chosen), 'note')} of {names} in {piece.label}."
        return queue_feedback(feedback, target, doing, desk, call)


class DropPart(PieceAction):
    """Take one whole section or paragraph out of a draft. `number` counts from 1, and -1 is the last."""

    name, effect, duties, states = "drop_part", Effect.UNDOABLE, WRITERS, CHANGEABLE
    menu = "wants one whole paragraph or section deleted"
    asks = {"unit": "paragraph or section", "number": "1 for the first, 2 for the second, -1 for the last"}

    unit: Literal["paragraph", "section"]
    number: int

    def put_right(self, said: str) -> Action:
        """In "the last sentence of the first paragraph", the paragraph is only the place."""
        is_less = any(quote_from(said, smaller) for smaller in ("sentence", "sentences", "line", "word", "words"))
        return Revise(piece=self.piece, feedback=said) if is_less else self

    def run(self, desk: Desk, call: Call) -> Result:
        target, feedback = self.target(desk.memory, call), Feedback(self.unit, number=self.number)
        if editable(target.piece).version:
            # So that a part which is not there is refused now.
            version = numbered_version(desk.memory, target.piece, target.version or target.piece.version)
            without_parts(version.body, [feedback])
        counted = f"{self.unit} {abs(self.number)}{' from the end' * (self.number < 0)}"
        which = f"the last {self.unit}" if self.number == -1 else counted
        return queue_feedback(feedback, target, f"Dropping {which} of {target.piece.label}.", desk, call)


class SetTitle(PieceAction):
    """Give a draft exactly this title."""

    name, effect, duties, states = "set_title", Effect.UNDOABLE, WRITERS, CHANGEABLE
    menu = "gives the exact new title of a draft"
    asks = {"title": "the new title, copied"}

    title: str = Field(min_length=1, max_length=300)

    def put_right(self, said: str) -> Action:
        """The model may copy too much. If they gave no title, they want the writer to find one."""
        if title := title_in(said):
            return self.model_copy(update={"title": title})
        return self if quote_from(said, self.title) else Revise(piece=self.piece, feedback=said)

    def run(self, desk: Desk, call: Call) -> Result:
        target = self.target(desk.memory, call)
        feedback = Feedback("own title" if call.owners_own(self.title) else "title", " ".join(self.title.split()))
        return queue_feedback(feedback, target, f"Retitling #{target.piece.id} “{feedback.text}”.", desk, call)


class Redraft(Action):
    name, effect = "redraft", Effect.UNDOABLE

    rule: str
    # Those that the question counted. A button from 0.1.0 names none.
    pieces: list[int] = []
    # Nobody asked for the offer, so it does not stay open.
    lapses_at: float = math.inf

    def still_applies(self, memory: Memory) -> bool:
        """Not once each piece is scheduled, or has been mended in some other way."""
        pieces = (memory.pieces[number] for number in self.pieces)
        is_needed = not self.pieces or any(p.state in CHANGEABLE and may_break(p, self.rule, memory) for p in pieces)
        return is_needed and time.time() < self.lapses_at

    def run(self, desk: Desk, call: Call) -> Result:
        """Brings waiting and published pieces under a new rule. Each comes back for approval."""
        pieces = [piece for piece in to_redraft(desk) if piece.id in self.pieces or not self.pieces]
        for piece in pieces:
            desk.assignments.set_going(piece, State.REVISING, call.message, feedback=[Feedback("rule", self.rule)])
        return [Reply(f"Redrafting {plural(len(pieces), 'piece')}.", "notice")]


def may_break(piece: Piece, rule: str, memory: Memory) -> bool:
    version = memory.pieces.version(piece)
    return RuleReadings(memory.store).may_change(rule, f"{version.title} {version.description} {version.body}")


def to_redraft(desk: Desk) -> list[Piece]:
    pieces = desk.memory.pieces.in_state(State.WAITING, State.PUBLISHED)
    return [piece for piece in pieces if not piece.channel][-MAX_REDRAFTS:]


def queue_feedback(feedback: Feedback, target: Target, doing: str, desk: Desk, call: Call) -> list[Reply]:
    piece = editable(target.piece)
    if piece.state in (State.ASKING, State.CHOOSING):
        raise InputError(f"{piece.label} has no draft yet.")
    if target.version:
        numbered_version(desk.memory, piece, target.version)
    if piece.state in WRITING:
        # It is made on the version that is being written, not on the one before it.
        desk.memory.pieces.annotate(piece, feedback=[*piece.feedback, feedback])
        later = "" if piece.cause == call.message.id else f" That follows as soon as draft #{piece.id} is written."
        return [Reply(doing + later, "notice", piece.writer, piece.id)]
    stage = State.REVISING if piece.version else State(piece.paused_in or State.BRIEFING)
    # An earlier edit for the same message has made a newer version than the one replied to.
    version = None if piece.cause == call.message.id else target.version
    feedback = replace(feedback, version=version)
    desk.assignments.set_going(piece, stage, call.message, feedback=[*piece.feedback, feedback])
    if call.origin != Origin.READ:
        return []
    return [Reply(f"{doing} **Go back** undoes it.", "notice", piece.writer, piece.id)]


ACTIONS: list[type[Action]] = [Revise, ActOnNotes, DropPart, SetTitle, Redraft]
