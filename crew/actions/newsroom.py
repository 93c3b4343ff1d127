"""The owner's beat, and the stories found on it."""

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
        return _propose(f"Set your beat to “{self.about}”", "about", self.about.rstrip("."), desk, call)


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
        addresses = list(dict.fromkeys([*getattr(desk.newsroom.scout.beat, kind), self.address]))
        return _propose(f"Add one to your beat's {kind}", kind, addresses, desk, call)


class ShowPitches(Action):
    """Offer the owner the best news stories that have been found on their beat."""

    name, effect, duties = "show_pitches", Effect.LOOKS, ("coordinate", "research", "write")
    commands = (Command("pitches", "the best stories that are waiting"),)
    menu = "asks for story ideas from the news"

    def run(self, desk: Desk, call: Call) -> Result:
        return [desk.newsroom.pitches("kept", "pitched") or Reply("No story is waiting.")]


class WriteStory(Action):
    name, effect = "write_story", Effect.UNDOABLE

    story: int

    def run(self, desk: Desk, call: Call) -> Result:
        story = desk.memory.stories.find(self.story)
        if story is None or story.piece:
            raise InputError("That story is not waiting to be written; /pitches shows those that are.")
        return [desk.newsroom.write(story, call.message)]


def _propose(summary: str, key: str, value: object, desk: Desk, call: Call) -> list[Reply]:
    def change(settings: Any) -> None:
        beat = settings[key_of(settings, "beat")] = settings.get(key_of(settings, "beat")) or {}
        beat[key_of(beat, key)] = value

    return [
        desk.changes.propose(summary, {SETTINGS: edit_yaml(desk.changes.files.read(SETTINGS), change)}, call.message.id)
    ]


ACTIONS: list[type[Action]] = [SetBeat, Follow, ShowPitches, WriteStory]
