"""Changing a setting in chat, and the link to the desk. Secrets are not settings, and are never changed here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from crew.actions.action import ANYONE, COORDINATOR, Action, Call, Command, Effect, Result
from crew.config.changes import Changes, undo_button
from crew.config.home_files import SETTINGS
from crew.config.yaml_editing import edit_yaml, key_of
from crew.config.yaml_files import ConfigError, split_commas, suggestion
from crew.research.library import Library
from crew.text.language import plural
from integrations.errors import InputError
from masthead.settings import Settings, parse_settings
from masthead.web.logins import ADDRESS, LINK_SECONDS, Logins
from memory.messages import UNKNOWN_NOTES, Reply

SETTABLE = [name for name in Settings.model_fields if name not in ("beat", "models", "mcp_servers")]


@dataclass(frozen=True)
class Household:
    """What these actions work with."""

    changes: Changes
    settings: Settings
    environment: Mapping[str, str]
    logins: Logins
    library: Library


class SetSetting(Action):
    """Propose a new value for a setting. Budgets are in dollars, and a list is written "a, b"."""

    name, tool, effect, duties = "set_setting", "propose_change", Effect.PROPOSES, COORDINATOR
    commands = (
        Command(
            "set",
            "change a setting, as in /set daily budget to 5",
            ("[the|my] {setting} (to|=|:) {value}", "{setting:word} {value}"),
        ),
    )
    menu = "wants a setting changed, such as a budget, the time zone or web search"
    asks = {"setting": "its name", "value": "its new value"}

    setting: str = Field(json_schema_extra={"enum": [*SETTABLE]})
    value: str = Field(coerce_numbers_to_str=True)

    def run(self, household: Household, call: Call) -> Result:
        spellings = {name.replace("_", ""): name for name in SETTABLE}
        name = spellings.get(self.setting.lower().replace(" ", "").replace("_", ""))
        if name is None:
            known = suggestion(self.setting.replace(" ", "_"), SETTABLE)
            raise InputError(f"There is no setting '{self.setting}', and secrets go in .env; {known}")
        value = self._value(name, household.settings)
        text = _with_setting(household.changes.as_proposed(call.message.id).read(SETTINGS), name, value, household)
        summary = "Withhold more notes" if name == "never_publish" else f"Set {name} to {value}"
        return [household.changes.propose(summary, {SETTINGS: text}, call.message.id)]

    def _value(self, name: str, settings: Settings) -> object:
        value = self.value.strip("\"“”' ")
        if name == "never_publish":
            return list(dict.fromkeys([*settings.never_publish, *split_commas(value)]))
        if (amount := value.removeprefix("$")).replace(".", "", 1).isdecimal():
            return float(amount) if "." in amount else int(amount)
        return value


class Withhold(Action):
    """Keep a note or a folder of notes from the whole team from now on, if the owner says never to use it."""

    name, effect, duties, slow = "withhold", Effect.UNDOABLE, ANYONE, True
    commands = (Command("withhold", "keep a note or folder from the team, as in /withhold Clients", ("{note}",)),)

    note: str = Field(description="The name of the note or folder.")

    def run(self, household: Household, call: Call) -> Result:
        name, library, changes = self.note.strip("\"“”'/ "), household.library, household.changes
        library.sync(["notes"])
        patterns, count = library.withheld.patterns_for(name)
        if not count:
            raise InputError(f"No note or folder is called “{name}”, so nothing was withheld.")
        settings = changes.files.read(SETTINGS)
        never = list(dict.fromkeys([*parse_settings(settings, {}).never_publish, *patterns]))
        texts = {SETTINGS: _with_setting(settings, "never_publish", never, household)}
        change = changes.apply("Withhold more notes", texts, "in chat", call.message.id, "edit", "")
        told = f"“{name}” is withheld from now on: no model will see its {plural(count, 'note')}. /undo takes it back."
        return [Reply(told, buttons=[undo_button(change)], notes=[UNKNOWN_NOTES])]


class DeskLink(Action):
    """Send the owner a link that logs them in to the web desk."""

    name, effect, duties = "desk_link", Effect.LOOKS, COORDINATOR
    commands = (Command("desk", "a link that logs you in to the web desk"),)

    def run(self, household: Household, call: Call) -> Result:
        if not household.logins.store.kept(ADDRESS):
            return [Reply("The desk is served by `masthead serve`; start that first.")]
        return [Reply(f"This link works once, for {LINK_SECONDS // 60} minutes: <{household.logins.link()}>", "login")]


def _with_setting(settings: str, name: str, value: object, household: Household) -> str:
    if (variable := f"MASTHEAD_{name.upper()}") in household.environment:
        raise InputError(f"{variable} is set in the environment, and outranks the file; change it there.")

    def change(data: Any) -> None:
        data[key_of(data, name)] = value

    text = edit_yaml(settings, change)
    try:
        parse_settings(text, {})
    except ConfigError as error:
        raise InputError(f"Nothing was changed: {str(error).partition(': ')[2]}") from error
    return text


ACTIONS: list[type[Action]] = [SetSetting, Withhold, DeskLink]
