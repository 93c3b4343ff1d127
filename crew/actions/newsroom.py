"""The owner's beat, and the stories found on it."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from crew.actions.action import COORDINATOR, Action, Call, Command, Effect, Misread, Result
from crew.actions.desk import Desk
from crew.config.home_files import SETTINGS
from crew.config.yaml_editing import edit_yaml, key_of
from integrations.errors import InputError
from memory.messages import Reply


class SetBeat(Action):
    """Propose what the owner covers, for which stories are then found each morning."""

    name, effect, duties = "set_beat", Effect.PROPOSES, COORDINATOR
    commands = (Command("beat", "describe what you cover, as in /beat jazz in Lisbon", ("{about}",)),)
    menu = "says what field they cover"
    asks = {"about": "the field, in their words"}

    about: str = Field(min_length=3, max_length=300)

    def run(self, desk: Desk, call: Call) -> Result:
        def change(beat: Any) -> None:
            beat[key_of(beat, "about")] = self.about.rstrip(".")

        return _propose(f"Set your beat to “{self.about}”", change, desk, call)


class Follow(Action):
    """Propose adding a feed or a calendar to the beat."""

    name, effect, duties = "follow", Effect.PROPOSES, ("coordinate", "research")
    commands = (Command("follow", "add a feed or calendar to your beat", ("{address:address}",)),)

    address: str

    def run(self, desk: Desk, call: Call) -> Result:
        if self.address not in call.message.text and call.agent:
            raise Misread("The address must be one that the owner gave in this message.")
        is_a_calendar = self.address.startswith("webcal") or any(sign in self.address for sign in (".ics", "?export"))
        kind = "calendars" if is_a_calendar else "feeds"
        followed = getattr(desk.newsroom.scout.beat, kind)

        def change(beat: Any) -> None:
            key = key_of(beat, kind)
            beat[key] = list(dict.fromkeys([*(beat.get(key) or followed), self.address]))

        return _propose(f"Follow {self.address} for story ideas", change, desk, call)


class ShowPitches(Action):
    """Offer the owner the best news stories on their beat. If none is waiting, its feeds are read now."""

    name, effect, duties, slow = "show_pitches", Effect.LOOKS, ("coordinate", "research", "write"), True
    commands = (Command("pitches", "the best stories that are waiting"),)
    menu = "asks for story ideas from the news"

    def run(self, desk: Desk, call: Call) -> Result:
        newsroom = desk.newsroom
        if pitches := newsroom.pitches("kept", "pitched"):
            return [pitches]
        if not newsroom.scout.beat.about:
            return [Reply("No story is waiting. Tell me what field you cover, and I can look for some.")]
        if not call.job:
            return [Reply("No story is waiting. Ask me to look now, or wait for the next run in /jobs.")]
        found = newsroom.find()
        newsroom.curator.gate(call.job, newsroom.now().timestamp())
        return [
            newsroom.pitches("kept") or Reply(f"I have just read your beat's sources ({found}). None is worth a piece.")
        ]


class WriteStory(Action):
    name, effect = "write_story", Effect.UNDOABLE

    story: int

    def run(self, desk: Desk, call: Call) -> Result:
        story = desk.memory.stories.find(self.story)
        if story is None or story.piece:
            raise InputError("That story is not waiting to be written; /pitches shows those that are.")
        return [desk.newsroom.write(story, call.message)]


def _propose(summary: str, change_beat: Callable[[Any], None], desk: Desk, call: Call) -> list[Reply]:
    def change(settings: Any) -> None:
        beat = settings[key_of(settings, "beat")] = settings.get(key_of(settings, "beat")) or {}
        change_beat(beat)

    return [
        desk.changes.propose(
            summary,
            {SETTINGS: edit_yaml(desk.changes.as_proposed(call.message.id).read(SETTINGS), change)},
            call.message.id,
        )
    ]


ACTIONS: list[type[Action]] = [SetBeat, Follow, ShowPitches, WriteStory]
