"""Ideas: keeping one for later, finding it again, and pitching some from the owner's notes."""

from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import BaseModel, Field

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.desk import Desk
from crew.actions.forms import OtherStart
from crew.actions.targets import PieceAction, editable
from crew.checking.verdicts import digest
from crew.editorial.assignments import Material
from crew.publishing.approval import off_the_schedule
from crew.research.withheld import NOTES
from crew.team.staff import Job
from crew.text.language import URL, coverage, quote_from, shorten
from crew.text.times import read_moment, spoken
from integrations.errors import InputError
from memory.index import Entry
from memory.messages import Reply, button
from memory.records import OPEN, Piece, State
from memory.work import Brief

UNTIL = Field("", description="When to be reminded of it, if they say: local time in ISO 8601.")
MOST_LISTED = 40
MOST_NOTES = 12
MOST_PITCHED = 3
RECENT = timedelta(days=60)
# A post that has this share of a note's words has covered it.
COVERED = 0.7


class KeepIdea(OtherStart):
    """Keep this message, with any file or link, as an idea for later. Nothing is written yet."""

    name = "keep_idea"
    commands = (Command("idea", "keep an idea for later", ("{idea}",)),)
    menu = "wants an idea noted down for later, and not written now"
    asks = {"idea": "the words that name its subject, copied"}

    idea: str | None = Field(None, description="Its subject in a few words, by which it will be listed.")
    skip_angles: Hidden[bool] = False
    until: str = UNTIL

    def put_right(self, said: str) -> Action:
        return self.model_copy(update={"idea": quote_from(said, self.idea or "") or None})

    def run(self, desk: Desk, call: Call) -> Result:
        replies = super().run(desk, call)
        kept = [piece for piece in desk.memory.pieces.moved_for(call.message.id) if piece.state == State.PARKED]
        return replies if isinstance(replies, str) or not kept else [*replies, *_reminder(kept[-1], self.until, desk)]

    def shaped(self, material: Material, desk: Desk) -> Material:
        return replace(material, is_parked=True)


class Park(PieceAction):
    """Put a piece aside for later, with all its material and versions."""

    name, effect, duties, states = "park", Effect.UNDOABLE, WRITERS, OPEN
    commands = (Command("park", "put a draft aside for later", ("[{piece}] [until {until}]",)),)
    menu = "wants a draft shelved for later"

    until: str = UNTIL

    def run(self, desk: Desk, call: Call) -> Result:
        piece = self.target(desk.memory, call).piece
        if piece.state == State.PARKED and self.until:
            return _reminder(piece, self.until, desk)
        piece = editable(off_the_schedule(piece, desk.memory))
        if (held := desk.memory.releases.on_the_blog(piece.id)) and held.is_public:
            return f"{piece.label} is on the blog; its new version simply waits until you approve it."
        desk.memory.pieces.move(piece, State.PARKED, feedback=[], wish=None)
        told = Reply(f"Parked {piece.label}. /ideas lists it, and `/retry #{piece.id}` picks it up.", piece=piece.id)
        return [told, *_reminder(piece, self.until, desk)]


class ListIdeas(Action):
    """List the ideas and drafts that were kept for later, or those about something. retry picks one up."""

    name, effect, duties = "list_ideas", Effect.LOOKS, (*WRITERS, "research")
    commands = (Command("ideas", "list or search what you kept for later", ("[{about}]",)),)
    menu = "asks which ideas they have saved for later"

    about: str = ""

    def run(self, desk: Desk, call: Call) -> Result:
        pieces = desk.memory.pieces.in_state(State.PARKED)[::-1]
        if self.about:
            likeness = {p.id: coverage(self.about, f"{p.title} {p.said} {p.forwarded} {p.own_draft}") for p in pieces}
            pieces = sorted((piece for piece in pieces if likeness[piece.id]), key=lambda piece: -likeness[piece.id])
        lines = [f"- {piece.label}: {shorten(piece.said or piece.forwarded, 160)}" for piece in pieces[:MOST_LISTED]]
        call.seen.private += lines
        call.seen.notes_behind += [
            place for piece in pieces[:MOST_LISTED] for place in desk.memory.pieces.notes_of(piece)
        ]
        return "\n".join([*lines, "", "`/retry #N` picks one up."]) if lines else "No such idea is being kept."


class Pitch(BaseModel):
    note: int
    idea: str


class Pitches(BaseModel):
    pitches: list[Pitch] = Field(json_schema_extra={"maxItems": MOST_PITCHED})


class PitchFromNotes(Action):
    """Offer the owner ideas for posts, from recent notes of theirs that the blog has not covered."""

    name, effect, duties, slow = "pitch_from_notes", Effect.LOOKS, ("coordinate", "write", "research"), True
    tool, in_recipes = "search_notes", True
    menu = "asks what they could write about from their own notes"

    since: datetime | None = Field(None, description="Only notes added or changed since then.")
    wish: str = Field("", description="What the ideas should be about, if they said.")

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        job = call.job or Job(desk.roster.current().holder("research"), "ideas")
        under_way = desk.memory.pieces.in_state(*OPEN, State.PARKED, State.RELEASING)
        notes = _uncovered(desk, under_way, f"{self.since:%Y-%m-%d}" if self.since else "")
        # A note's date has no time of day, so a recipe also remembers what its last run was shown.
        key, texts = (
            f"notes shown to {call.recipe}",
            {note.full_place: digest(desk.library.text_of(note)) for note in notes},
        )
        if call.recipe and self.since and desk.memory.runs.last_finished(call.recipe):
            notes = [note for note in notes if texts[note.full_place] not in desk.memory.store.kept(key, [])]
        if not notes:
            new = f" since {self.since:%d %B}" if self.since else ""
            return [Reply(f"I find no note{new} that your blog has not covered.")]
        room = 2 * desk.staff.profile(job).digest_characters // len(notes)
        call.seen.notes_behind += [note.full_place for note in notes]
        digests = [(note.title, shorten(desk.library.text_of(note), room)) for note in notes]
        covered = [post.title for post in desk.posts.everything()[:30]]
        task = desk.staff.prompts(
            "pitch_notes",
            wish=self.wish,
            notes=digests,
            posts=covered + [piece.title for piece in under_way if piece.title],
        )
        answer = desk.staff.ask_for(Pitches, job, task, 400).pitches
        if call.recipe:
            desk.memory.store.keep(key, list(texts.values()))
        lines, buttons = [], []
        for number, pitch in enumerate([pitch for pitch in answer if 1 <= pitch.note <= len(notes)][:MOST_PITCHED], 1):
            note, idea = notes[pitch.note - 1], shorten(URL.sub("", pitch.idea), 200)
            lines.append(f"{number}. {idea} (from your note “{note.title}”)")
            buttons.append(button(str(number), "write_from_note", str(number), place=note.full_place, idea=idea))
        text = "\n".join(["From your notes. Answer with a number to have it written.", "", *lines])
        return [
            Reply(text, "question", buttons=buttons)
            if lines
            else Reply("Nothing in your recent notes makes a post yet.")
        ]


class WriteFromNote(Action):
    name, effect = "write_from_note", Effect.UNDOABLE

    place: str
    idea: str

    def run(self, desk: Desk, call: Call) -> Result:
        if desk.library.withheld_now([self.place]):
            raise InputError("That note is withheld now.")
        brief = Brief(subject=self.idea, skip_angles=True, named_sources=[self.place])
        return desk.assignments.start(Material(self.idea, brief=brief, notes=[self.place]), call.message)


def _uncovered(desk: Desk, under_way: list[Piece], since: str) -> list[Entry]:
    """The latest, however old, if few are recent."""
    notes = sorted(desk.library.entries(NOTES), key=lambda note: note.changed, reverse=True)[: 3 * MOST_NOTES]
    notes = [note for note in notes if note.changed >= since]
    recent = [note for note in notes if note.changed >= f"{desk.now() - RECENT:%Y-%m-%d}"]
    used = {place for _, place in desk.memory.pieces.notes_in_use([State.PUBLISHED])}
    used |= {place for piece in under_way for place in piece.brief.named_sources}

    def is_covered(note: Entry) -> bool:
        text = desk.library.text_of(note)
        posts = (desk.library.text_of(post) for post, _ in desk.posts.about(f"{note.title} {text[:300]}", 2))
        return not text or note.full_place in used or any(coverage(text, post) >= COVERED for post in posts)

    return [note for note in (recent if recent[MOST_PITCHED - 1 :] else notes) if not is_covered(note)][:MOST_NOTES]


def _reminder(piece: Piece, until: str, desk: Desk) -> list[Reply]:
    if not until:
        return []
    moment = read_moment(until, desk.now())
    text = f"you wanted to come back to {piece.label}; `/retry #{piece.id}` picks it up"
    desk.memory.runs.drop_reminder_of(piece.id)
    desk.memory.runs.add_reminder(text, moment.timestamp(), piece.id)
    return [Reply(f"I will remind you of it on {spoken(moment)}.", piece=piece.id)]


ACTIONS: list[type[Action]] = [KeepIdea, Park, ListIdeas, PitchFromNotes, WriteFromNote]
