"""Starting a piece, choosing its angle, and stopping or resuming the work."""

from dataclasses import replace
from datetime import datetime
from typing import Any, ClassVar, Literal

from pydantic import Field

from crew.actions.action import NOTHING_CHANGED, WRITERS, Action, Call, Command, Effect, Hidden, Listed, Misread, Result
from crew.actions.desk import Desk
from crew.actions.speakers import StartFromTranscript, with_speakers_apart, without_transcripts
from crew.actions.targets import PieceAction, PieceNumber, editable, numbered_piece
from crew.editorial.angles import sources_of
from crew.editorial.assignments import Material
from crew.editorial.own_draft import looks_written
from crew.editorial.research import SUBJECT
from crew.publishing.approval import off_the_schedule
from crew.text.language import quote_from, shorten
from integrations.documents import from_any_markdown
from integrations.errors import InputError
from integrations.formats.transcripts import from_labels
from memory.messages import ASSISTANT, Message, Reply, button
from memory.records import OPEN, SET_ASIDE, WRITING, Excerpt, Piece, State
from memory.work import Brief

MOST_EARLIER_MESSAGES = 30
MOST_DAYS_RECALLED = 20
NAMING_WORDS = 6
UNWRITTEN = (State.BRIEFING, State.RESEARCHING, State.DRAFTING, State.CHECKING, State.ASKING, State.CHOOSING)
STOPPABLE = (*WRITING, State.ASKING, State.CHOOSING, State.PAUSED)


class StartPiece(Action):
    """Start a new article. The owner's message, with any file, link or forward, is passed on whole as its material."""

    name = tool = "start_piece"
    effect, in_recipes = Effect.UNDOABLE, True
    duties: ClassVar[tuple[str, ...]] = ("coordinate", "write")
    commands: ClassVar[tuple[Command, ...]] = (
        Command("write", "start a new piece from the text that follows", ("[{idea}]",)),
    )
    menu = "wants a new article written, or tells a story for one"

    idea: str | None = Field(None, description="The subject in a few words, only if the message does not name it.")
    earlier_messages: int = Field(0, ge=0, description="How many of the owner's last messages are material too.")
    recalled: list[str] = Field(
        [], description="For a piece from an older chat: a few words, quoted from each message that recall found."
    )
    edit_attached: bool | None = Field(None, description="The file is their own draft, to be edited and not rewritten.")
    skip_angles: bool = Field(False, description="They said to just write it.")
    speaker: str = Field("", description="Their name in an attached transcript, if they gave it.")
    posts: list[str] = Field([], description="For a follow-up or a round-up: the owner's posts, by address or title.")
    from_piece: PieceNumber | None = Field(None, description="A draft, post or kept idea that it is to be made from.")
    form: Literal["article", "link post", "follow-up"] = "article"
    writer: str = Field("", description="The agent who is to write it, if they name one.")

    def run(self, desk: Desk, call: Call) -> Result:
        if (attached := from_labels(call.message.attached, self.speaker)) != call.message.attached:
            call = replace(call, message=replace(call.message, attached=attached))
            desk.memory.conversation.rewrite(call.message)
        message = without_transcripts(call.message)
        earlier = self._earlier(desk, call)
        text, brief = self._words(call, earlier)
        brief = replace(
            brief, posts=self._places_of_posts(desk), form=self.form, conversation=_replies_to(earlier, desk)
        )
        idea = numbered_piece(desk.memory, self.from_piece) if self.from_piece else None
        if idea and idea.state == State.PARKED and not idea.version and not call.recipe:
            return self._from_an_idea(idea, text, desk, call)
        brief = self.with_its_basis(brief, desk)
        with_transcripts = [sent.id for sent in (*earlier, call.message) if sent != without_transcripts(sent)]
        as_it_stands = looks_written(message.attached) if self.edit_attached is None else self.edit_attached
        own_draft = message.attached if as_it_stands and not with_transcripts else ""
        said = text if own_draft else f"{text}\n\n{_without_front_matter(message.attached)}".strip()
        writer = self._writer(desk, call)
        if with_transcripts and type(self) is not StartPiece:
            apart = with_speakers_apart(call.message, desk.memory)
            said, message = f"{text}\n\n{apart.attached}".strip(), apart
        elif with_transcripts:
            return StartFromTranscript(
                messages=with_transcripts,
                said=said,
                forwarded=message.forwarded,
                subject=brief.subject,
                skip_angles=brief.skip_angles,
                writer=writer,
                called=call.owners_own(self.speaker),
            ).run(desk, call)
        if not (said or own_draft or message.forwarded):
            raise InputError("Say what to write after /write.")
        notes = call.seen.notes if call.recipe else [place for sent in (*earlier, message) for place in sent.notes]
        material = Material(said, message.forwarded, own_draft, brief, call.recipe, notes)
        return desk.assignments.start(self.shaped(material, desk), message, writer)

    def _from_an_idea(self, idea: Piece, text: str, desk: Desk, call: Call) -> list[Reply]:
        """The kept idea itself becomes the piece, in the form that is now wanted."""
        wanted = self.shaped(Material(brief=idea.brief), desk)
        said = idea.said if idea.passed_by else f"{idea.said}\n\n{text}".strip()
        idea = desk.memory.pieces.move(idea, State.PARKED, said=said, channel=wanted.channel, brief=wanted.brief)
        kept = Reply(f"Added that to {idea.label}.", piece=idea.id)
        return [kept] if wanted.is_parked else desk.assignments.go_on(idea, call.message)

    def shaped(self, material: Material, desk: Desk) -> Material:
        """For the other ways to start a piece, which take their material as this does."""
        return material

    def with_its_basis(self, brief: Brief, desk: Desk) -> Brief:
        if not self.from_piece:
            return brief
        if not (basis := numbered_piece(desk.memory, self.from_piece)).version:
            raise InputError(f"{basis.label} has no draft yet.")
        return replace(brief, basis=basis.id, unmentionable=basis.brief.unmentionable, skip_angles=True)

    def _writer(self, desk: Desk, call: Call) -> str:
        if self.writer:
            return writer_named(self.writer, desk)
        if call.job and not desk.staff.profile(call.job).calls_tools:
            # A small model is not asked for a name, so one that opens the message counts.
            opening = " ".join(call.message.text.split()[:NAMING_WORDS])
            for writer in desk.roster.current().with_duty("write"):
                if quote_from(opening, writer.name):
                    return writer.name
        return call.agent.name if call.agent and "write" in call.agent.duties else ""

    def _places_of_posts(self, desk: Desk) -> list[str]:
        if self.posts:
            desk.library.sync_posts()
        found = {name: desk.posts.named(name) for name in self.posts}
        for name in (name for name in found if not found[name]):
            raise Misread(f"There is no post {name}; find it with search_posts or list_posts.")
        return [posts[0].full_place for posts in found.values()]

    def _earlier(self, desk: Desk, call: Call) -> list[Message]:
        if call.message.chat == ASSISTANT or call.recipe or call.agent is None:
            return []
        earlier = desk.memory.conversation.said_before(call.message, min(self.earlier_messages, MOST_EARLIER_MESSAGES))
        recalled = {message.id: message for quote in self.recalled for message in _messages_with(quote, desk)}
        earlier = sorted((recalled | {turn.id: turn for turn in earlier}).values(), key=lambda turn: turn.id)
        return [turn for turn in earlier if not turn.order and not turn.text.startswith("/")]

    def _words(self, call: Call, earlier: list[Message]) -> tuple[str, Brief]:
        """In chat the owner's own words are the material, whatever a model makes of them."""
        message, brief = call.message, Brief(skip_angles=self.skip_angles)
        if message.chat == ASSISTANT:
            return self.idea or "", replace(brief, subject=self.idea or "")
        if call.recipe or call.agent is None:
            return self.idea or (message.text if call.recipe else ""), brief
        texts = [without_transcripts(turn).said for turn in earlier]
        return "\n\n".join([*texts, message.text]).strip(), replace(brief, subject=shorten(self.idea or "", 200))


class AddMaterial(PieceAction):
    """Add this message to a kept idea or a piece with no draft yet: an afterthought, or an answer to a question."""

    name, effect, duties, states = "add_material", Effect.UNDOABLE, WRITERS, UNWRITTEN
    menu = "tells more for the post that is still being written"

    words: Hidden[str] = ""

    def run(self, desk: Desk, call: Call) -> Result:
        piece, message = self.target(desk.memory, call).piece, with_speakers_apart(call.message, desk.memory)
        if piece.version:
            raise InputError(f"{piece.label} has a draft by now; send that as feedback on it, or as a new piece.")
        if piece.state not in (*OPEN, State.PARKED):
            raise InputError(f"{piece.label} was {piece.state}; `/retry #{piece.id}` brings it back.")
        if piece.passed_by and message.chat != ASSISTANT:
            # The owner's words must not be mixed up with what a recipe or an assistant passed on.
            piece = replace(piece, said="", forwarded=f"{piece.said}\n\n{piece.forwarded}", passed_by="")
        said = f"{piece.said}\n\n{self.words or message.said}".strip()
        forwarded = f"{piece.forwarded}\n\n{message.forwarded}".strip()
        material: dict[str, Any] = {"said": said, "forwarded": forwarded, "passed_by": piece.passed_by}
        if piece.state == State.PARKED:
            desk.memory.pieces.move(piece, State.PARKED, **material)
            return [Reply(f"Added that to the idea {piece.label}.", piece=piece.id)]
        desk.assignments.set_going(piece, State.BRIEFING, message, **material)
        if piece.brief.is_an_interview:
            return []
        told = f"Added that to draft #{piece.id}."
        if message.forwarded != call.message.forwarded:
            told += " The lines of speakers whom I do not know as you count as other people's words."
        added = Reply(told, "notice", piece.writer, piece.id)
        if piece.state not in WRITING:
            return [added]
        apart = button("Make it a piece of its own", "separate", "separate", piece=piece.id, message=message.id)
        return [replace(added, text=f"{added.text} Say **separate** if it is another piece.", buttons=[apart])]


class Separate(PieceAction):
    name, effect, states = "separate", Effect.UNDOABLE, OPEN

    message: int

    def run(self, desk: Desk, call: Call) -> Result:
        piece = editable(self.target(desk.memory, call).piece)
        added = desk.memory.conversation.message(self.message)
        added = added and with_speakers_apart(added, desk.memory)
        if not added or added.said not in piece.said or added.forwarded not in piece.forwarded:
            raise InputError(f"That is not part of {piece.label} any more.")
        desk.memory.pieces.move(piece, State.CANCELLED)
        rest = Material(
            piece.said.replace(added.said, "").strip(), piece.forwarded.replace(added.forwarded, "").strip()
        )
        materials = rest, Material(added.said, added.forwarded)
        return [reply for material in materials for reply in desk.assignments.start(material, call.message)]


class ChooseAngle(PieceAction):
    """Choose one of the offered angles by its number, or give 0 and the owner's own. `words` are the owner's own angle
    or anything that they add, quoted."""

    name, effect, duties, states = "choose_angle", Effect.UNDOABLE, WRITERS, (State.CHOOSING,)
    commands = (
        Command(
            "angle",
            "choose one of the offered angles",
            ("[{number}] [,] [drop (source|sources) {drop_sources}]", "{words}{number=0}"),
        ),
    )
    menu = "chooses one of the offered angles, or gives their own"
    asks = {"number": "the angle's number, or 0 for their own"}

    number: int = 1
    words: str = ""
    drop_sources: Listed[int] = []
    add_sources: Listed[int] = []

    def run(self, desk: Desk, call: Call) -> Result:
        piece, pieces = self.target(desk.memory, call).piece, desk.memory.pieces
        if piece.state != State.CHOOSING:
            raise InputError(f"{piece.label} is past choosing an angle; give feedback on its draft instead.")
        brief, excerpts = piece.brief, pieces.excerpts(piece)
        sources = sources_of(excerpts)
        words = call.owners_own(self.words) or (call.message.text if self.words or not self.number else "")
        if self.number == 0:
            brief, used = replace(brief, outline=[words]), set(range(1, len(sources) + 1))
        elif 1 <= self.number <= len(brief.angles):
            angle = brief.angles[self.number - 1]
            instructions = [*brief.instructions, words] if words else brief.instructions
            brief = replace(brief, title=angle.headline, outline=angle.outline, instructions=instructions)
            used = set(angle.sources)
        else:
            raise InputError(f"Choose an angle from 1 to {len(brief.angles)}, or describe your own.")
        named = [number for number, source in enumerate(sources, 1) if source[0].place in brief.named_sources]
        used = used.union(self.add_sources, named).difference(self.drop_sources)
        kept = [excerpt for excerpt in excerpts if excerpt.is_owners]
        kept += [excerpt for number, source in enumerate(sources, 1) if number in used for excerpt in source]
        if all(excerpt.title == SUBJECT for excerpt in kept):
            raise InputError("That would leave nothing to write from; keep at least one source.")
        kept += [Excerpt("owner", words, SUBJECT)] if words else []
        pieces.forget_excerpts(piece)
        pieces.save_excerpts(piece, [replace(excerpt, number=number) for number, excerpt in enumerate(kept, 1)])
        desk.assignments.set_going(piece, State.DRAFTING, call.message, brief=brief)
        which = f"angle {self.number}, “{brief.title}”" if self.number else "your own angle"
        return [Reply(f"Writing draft #{piece.id} from {which}. /cancel stops it.", "notice", piece.writer, piece.id)]


class Retry(PieceAction):
    """Go on with a piece that stopped, or bring back one that was parked, rejected or cancelled."""

    name, effect, duties = "retry", Effect.UNDOABLE, WRITERS
    states = (State.PAUSED, *SET_ASIDE)
    commands = (Command("retry", "go on with a piece that stopped", ("[{piece}]",)),)
    menu = "wants a stopped or rejected draft brought back"

    def run(self, desk: Desk, call: Call) -> Result:
        return desk.assignments.go_on(self.target(desk.memory, call, State.PAUSED).piece, call.message)


class SpendMore(PieceAction):
    name, effect, states = "spend_more", Effect.FINAL, (State.PAUSED,)

    def run(self, desk: Desk, call: Call) -> Result:
        piece = self.target(desk.memory, call).piece
        if piece.state == State.PAUSED:
            desk.budget.allow_more(piece.id)
        return desk.assignments.go_on(piece, call.message)


class Cancel(PieceAction):
    """Stop the writing or revising that is in progress."""

    name, effect, duties, states = "cancel", Effect.STOPS, WRITERS, STOPPABLE
    commands = (Command("cancel", "stop the answer or the writing in progress", ("[{piece}]",)),)
    menu = "wants the writing in progress stopped"

    def run(self, desk: Desk, call: Call) -> Result:
        conversation, pieces = desk.memory.conversation, desk.memory.pieces
        ahead = [message for message in conversation.unanswered(call.message.chat) if message.id < call.message.id]
        if ahead and self.piece is None:
            for message in ahead:
                conversation.mark_answered(message)
            left = ", ".join(f"“{shorten(message.text, 60) or 'a file'}”" for message in ahead)
            return f"Stopped. I will do nothing more for {left}."
        named = pieces.find(self.piece) if self.piece else None
        if named and off_the_schedule(named, desk.memory) != named:
            return [Reply(f"{named.label} will not go out until you approve it again.", piece=named.id)]
        if not pieces.count(*STOPPABLE):
            hold = " To stop a scheduled post, say **unschedule**." * bool(pieces.count(State.RELEASING))
            return f"Nothing is being written. To give up a waiting draft, say **reject**.{hold}"
        piece = editable(self.target(desk.memory, call).piece)
        if piece.state == State.PUBLISHED:
            raise InputError(f"{piece.label} is published; /unpublish takes it down.")
        if piece.version:
            state = State.PUBLISHED if desk.memory.releases.is_live(piece) else State.WAITING
            pieces.move(piece, state, feedback=[], wish=None, paused_in="")
            return [Reply(f"Stopped. {piece.label} stays at version {piece.version}.", piece=piece.id)]
        pieces.move(piece, State.CANCELLED, wish=None)
        return [Reply(f"Cancelled {piece.label}. `/retry #{piece.id}` brings it back.", piece=piece.id)]


def writer_named(name: str, desk: Desk) -> str:
    roster = desk.roster.current()
    if (agent := roster.find(name.lstrip("@"))) and roster.holds(agent, "write"):
        return agent.name
    writers = ", ".join(agent.name for agent in roster.agents if roster.holds(agent, "write"))
    raise InputError(f"{name} is not one of the writers, who are: {writers}. Give it the duty write first.")


def _messages_with(quote: str, desk: Desk) -> list[Message]:
    """Whole messages, so that their asides are sorted out as those of a new note are."""
    desk.library.sync(["conversation"])
    days = {hit.place for hit in desk.library.search(quote, MOST_DAYS_RECALLED, sources=["conversation"])}
    said = (message for day in days for message in desk.memory.conversation.said_on(day))
    found = [
        replace(message, text=message.on_the_record(message.text), attached=message.on_the_record(message.attached))
        for message in said
        if message.chat != ASSISTANT
        and quote_from(message.text, quote)
        and not desk.library.withheld_now(message.notes)
    ]
    if not found:
        raise Misread(f"The owner never said “{quote}”; quote their words from what recall found.")
    return found


def _replies_to(earlier: list[Message], desk: Desk) -> list[str]:
    """Not those that drew on a note, which could not be taken back if it were withheld."""
    replies = (reply for message in earlier for reply in desk.memory.conversation.replies_to(message.id))
    days = {datetime.fromtimestamp(message.sent_at, desk.now().tzinfo).date() for message in earlier}
    dates = [f"(They told some of this on {day:%A %d %B %Y}.)" for day in sorted(days - {desk.now().date()})]
    return dates + [
        shorten(reply.text.removesuffix(NOTHING_CHANGED), 1000)
        for reply in replies
        if reply.kind == "answer" and not reply.notes
    ]


def _without_front_matter(text: str) -> str:
    return from_any_markdown(text, "the attached file").text if text.startswith("---") else text


ACTIONS: list[type[Action]] = [
    StartPiece, StartFromTranscript, AddMaterial, Separate, ChooseAngle, Retry, SpendMore, Cancel,
]  # fmt: skip
