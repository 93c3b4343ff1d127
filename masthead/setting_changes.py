"""Changing a setting in chat. Secrets are not settings, so they cannot be changed this way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crew.commands import Call, Command
from crew.config.changes import Changes
from crew.config.home_files import SETTINGS
from crew.config.yaml_editing import edit_yaml, key_of
from crew.config.yaml_files import ConfigError, suggestion
from integrations.errors import InputError
from masthead.settings import Settings, parse_settings
from memory.messages import Reply

REQUEST = re.compile(r"(?:the |my )?(?P<name>[\w ]+?)(?: to | ?= ?|: |(?<=_\w) | (?=\S+$))(?P<value>.+?)\.?", re.I)


@dataclass(frozen=True)
class SettingChanges:
    changes: Changes
    environment: Mapping[str, str]

    def commands(self) -> list[Command]:
        return [Command("set", "change a setting, as in /set daily budget to 5", self.set, _hears)]

    def set(self, call: Call) -> list[Reply]:
        request = REQUEST.fullmatch(call.argument)
        if not request:
            raise InputError("Name a setting and its value, as in: set the daily budget to 5.")
        name, value = _setting(request["name"]), request["value"].strip("\"“”'")
        if name is None:
            known = suggestion(request["name"].replace(" ", "_"), Settings.model_fields)
            raise InputError(f"There is no setting '{request['name']}', and secrets go in .env; {known}")
        if (variable := f"MASTHEAD_{name.upper()}") in self.environment:
            raise InputError(f"{variable} is set in the environment, and outranks the file; change it there.")
        if amount := re.fullmatch(r"(?i)\$?(\d+(?:\.\d+)?)(?: dollars?)?(?: (?:a|per) (?:day|piece))?", value):
            value = float(amount[1]) if "." in amount[1] else int(amount[1])

        def change(data: Any) -> None:
            data[key_of(data, name)] = value

        text = edit_yaml(self.changes.files.read(SETTINGS), change)
        try:
            parse_settings(text, {})
        except ConfigError as error:
            raise InputError(f"Nothing was changed: {str(error).partition(': ')[2]}") from error
        return [self.changes.propose(f"Set {name} to {value}", {SETTINGS: text}, call.message.id)]


def _setting(words: str) -> str | None:
    return next(
        (name for name in Settings.model_fields if name.replace("_", "") == re.sub("[ _]", "", words.lower())), None
    )


def _hears(text: str) -> str | None:
    if switch := re.fullmatch(r"(?i)turn (?:(on|off) )?(?:the )?web search(?: (on|off))?\.?", text):
        return f"web search to {'auto' if (switch[1] or switch[2] or '').lower() == 'on' else 'off'}"
    text = re.sub(r"(?i)^make (.+ budget) (?=[$\d])", r"set \1 to ", text)
    asked = re.fullmatch(r"(?i)(?:set|change|raise|lower|increase|reduce) (.+ to .+)", text)
    request = REQUEST.fullmatch(asked[1]) if asked else None
    # "Change the language to something simpler" is feedback.
    plain_word = request and _setting(request["name"]) in ("language", "model") and " " in request["value"]
    return asked[1] if asked and request and _setting(request["name"]) and not plain_word else None
