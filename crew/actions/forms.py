"""Other ways into a piece than a note for an article: an interview, and writing for one channel."""

from dataclasses import replace
from typing import Literal

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.desk import Desk
from crew.actions.situation import Situation
from crew.actions.targets import PieceAction
from crew.actions.writing import UNWRITTEN, StartPiece
from crew.editorial.assignments import Material
from integrations.errors import InputError
from integrations.publishers.lengths import LIMITS
from memory.messages import Reply
from memory.records import Piece, State
from memory.work import Brief, Form


class OtherStart(StartPiece):
    tool, in_recipes = "", False

    edit_attached: Hidden[bool | None] = False
    skip_angles: Hidden[bool] = True
    speaker: Hidden[str] = ""
    form: Hidden[Literal["article"]] = "article"


class StartInterview(OtherStart):
    """Interview the owner for a piece, or brainstorm it with them. Masthead asks the questions, one at a time."""

    name = "start_interview"
    commands = (Command("interview", "be interviewed for a piece, as in /interview my year off", ("{idea}",)),)
    menu = "wants to be interviewed or asked questions before anything is written"

    def shaped(self, material: Material, desk: Desk) -> Material:
        return replace(material, brief=replace(material.brief, is_an_interview=True))


class WriteNow(PieceAction):
    """End an interview and write the piece. If the message tells more or has a wish, call add_material first."""

    name, effect, duties, states = "write_now", Effect.UNDOABLE, WRITERS, UNWRITTEN
    menu = "has said enough in the interview, and wants it written now"

    @classmethod
    def candidates(cls, situation: Situation) -> list[Piece]:
        return [piece for piece in super().candidates(situation) if piece.brief.is_an_interview]

    def run(self, desk: Desk, call: Call) -> Result:
        piece = self.target(desk.memory, call).piece
        if not piece.brief.is_an_interview or piece.state not in UNWRITTEN:
            raise InputError(f"{piece.label} is {piece.standing}, and no interview.")
        brief = replace(piece.brief, is_an_interview=False)
        desk.assignments.set_going(piece, State.BRIEFING, call.message, brief=brief)
        return [Reply(f"Writing this up as draft #{piece.id}. /cancel stops it.", "notice", piece.writer, piece.id)]


class WriteForChannel(OtherStart):
    """Start a social post, a thread or a newsletter issue that goes only to that channel, and not to the blog."""

    name, duties = "write_for_channel", ("coordinate", "write", "promote")
    commands = (
        Command("post", "write for one channel alone, as in /post mastodon …", ("{channel:channel} {idea}",)),
        Command(
            "thread",
            "make a thread, as in /thread bluesky 3",
            ("{channel:channel} {from_piece}{as_thread=true}", "{channel:channel} {idea}{as_thread=true}"),
        ),
    )
    menu = "wants a social post, a thread or a newsletter issue written, and no blog post"
    asks = {"channel": "mastodon, bluesky, x, linkedin, telegram or newsletter", "as_thread": "true only for a thread"}

    channel: str
    as_thread: bool = False

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(situation.channels)

    def run(self, desk: Desk, call: Call) -> Result:
        set_up_channel(self.channel, desk)
        if self.from_piece and not (self.idea or call.agent):
            material = Material(f"Make it from #{self.from_piece}.", brief=self.with_its_basis(Brief(), desk))
            return desk.assignments.start(self.shaped(material, desk), call.message)
        return super().run(desk, call)

    def shaped(self, material: Material, desk: Desk) -> Material:
        channel = self.channel.lower()
        form: Form = "newsletter" if channel not in LIMITS else "thread" if self.as_thread else "post"
        return replace(material, channel=channel, brief=replace(material.brief, form=form))


def set_up_channel(name: str, desk: Desk) -> str:
    if name.lower() not in desk.channels.names:
        names = ", ".join(desk.channels.names) or "none"
        raise InputError(f"{name} is not set up as a channel, so nothing was started. Those that are: {names}.")
    return name.lower()


ACTIONS: list[type[Action]] = [StartInterview, WriteNow, WriteForChannel]
