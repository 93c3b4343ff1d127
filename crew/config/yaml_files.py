"""YAML as people save it, read into strict models. Every mistake is reported with its line."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ValidationError

from integrations.errors import MastheadError

MAX_CHARACTERS = 200_000
MAX_VALUES = 20_000
MAX_DEPTH = 20  # What comes along when YAML is copied from a web page or a chat.
PASTED = {
    "^```": "remove the lines of backticks around the text.",
    r"^[ -]*(?:[\w-]+:)?\xa0": "there is a no-break space here; type an ordinary one in its place.",
}

Place = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class ConfigError(MastheadError):
    """A mistake in a file that the owner edits."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def split_commas(value: Any) -> Any:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


# A list that may also be written as "a, b, c".
Commas = BeforeValidator(split_commas)
Names = Annotated[list[str], Commas]
Lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def suggestion(name: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(known)}."


class YamlFile:
    """Every scalar is kept as text for the model to convert, so `no` and `22:30` mean what they say."""

    def __init__(self, name: str, text: str, keep_case_under: str = "") -> None:
        self.name, self._keep_case_under = name, keep_case_under
        self._lines: dict[Place, int] = {}
        if len(text) > MAX_CHARACTERS:
            raise self.error((), f"the file is over the limit of {MAX_CHARACTERS:,} characters; shorten it.")
        for pattern, cause in PASTED.items():
            if found := re.search(pattern, text, re.M):
                line = text.count("\n", 0, found.start()) + 1
                raise ConfigError(f"{name}, line {line}: {cause}", line)
        try:
            node = _structure(text)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from error
        except RecursionError as error:
            raise self.error((), f"over {MAX_DEPTH} levels; simplify the file.") from error
        except yaml.YAMLError as error:
            raise ConfigError(f"{name} is not YAML; save it as plain text.") from error
        data = self._value(node, ()) if node else None
        if not isinstance(data, dict | None):
            raise self.error((), "expected names followed by colons, as in 'name: value'.")
        self.data: dict[str, Any] = data or {}

    def line(self, place: Place) -> int:
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place, 1)

    def error(self, place: Place, problem: str) -> ConfigError:
        return ConfigError(f"{self.name}, line {self.line(place)}: {problem}", self.line(place))

    def read(self, model: type[M], data: Any, place: Place = ()) -> M:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            # A misspelt key also shows up as a missing one, and the spelling is the cause.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
            where = (*place, *first["loc"])
            key = next((str(part) for part in reversed(where) if isinstance(part, str)), "the file")
            match first["type"]:
                case "extra_forbidden":
                    problem = f"'{key}' is not a known key; {suggestion(key, _keys(model))}"
                case "missing":
                    problem = f"'{key}' is missing; add a line '{key}: …'."
                case "model_type" | "dict_type":
                    problem = f"'{key}' needs indented 'key: value' lines under it."
                case "value_error":
                    problem = str(first["ctx"]["error"])
                case _:
                    problem = f"'{key}' cannot be {first['input']!r}; it {first['msg'].split(' ', 1)[1]}."
            raise self.error(where, problem) from error

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> ConfigError:
        unclosed = "flow" in (error.context or "") or "quoted" in (error.context or "")
        mark = error.context_mark if unclosed or "simple key" in (error.context or "") else error.problem_mark
        fix = "check the indentation and colons, and put text that holds a colon or a bracket in quotes"
        if unclosed:
            fix = "close the bracket or quote that opens here, and put each item with punctuation in quotes"
        elif "\\t" in str(error.problem):
            fix = "indent with spaces, not tabs"
        line = mark.line + 1 if mark else 1
        return ConfigError(f"{self.name}, line {line}: {error.problem}; {fix}.", line)

    def _value(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(self._lines) > MAX_VALUES or len(place) > MAX_DEPTH:
            raise self.error(place, f"over {MAX_VALUES:,} values or {MAX_DEPTH} levels; simplify the file.")
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, number)) for number, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        return None if node.tag.endswith(":null") else node.value.strip()

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = str(key_node.value).strip()
            key = key if self._keep_case_under in place else key.lower()
            first = self._lines.get((*place, key))
            self._lines[*place, key] = key_node.start_mark.line + 1
            if key in values:
                raise self.error((*place, key), f"'{key}' is already on line {first}; keep one of them.")
            values[key] = self._value(value_node, (*place, key))
        merged = values.pop("<<", None) or []
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self.error((*place, "<<"), "'<<' needs an anchor to keys and values.")
            values = defaults | values
        # A key with nothing after it means the same as leaving it out, except at the top of the file.
        return {key: value for key, value in values.items() if value is not None or not place}


@lru_cache(maxsize=100)
def _structure(text: str) -> Any:
    """No tag in the file is acted on. Cached, since the integrity check reads every file every minute."""
    return yaml.compose(text, Loader=yaml.SafeLoader)


def _keys(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    return {key for part in [schema, *schema.get("$defs", {}).values()] for key in part.get("properties", ())}
