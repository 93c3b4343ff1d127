"""Front matter as keys and values, and those as words."""

import re
from collections.abc import Mapping
from typing import Any

from integrations import front_matter
from integrations.comments import without_comments
from integrations.errors import InputError

# A key at the start of a line, with the indented lines and list items under it.
PROPERTY = re.compile(r"(?m)^(?P<key>\w[\w -]{0,40}?) *[:=](?!//)(?P<value>.*(?:\n(?:[ \t]|- ).*)*)\n?")
PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|<%[^<>]*%>")
MAX_DEPTH = 5


def load(block: str, name: str) -> dict[str, Any] | None:
    """`block` has its fences. The keys are in lower case. None if it is only text between two rules."""
    inside = front_matter.inside(block)
    values = front_matter.value_of(inside, front_matter.format_of(block), f"The front matter of {name}")
    if not isinstance(values, dict):
        return None if inside.strip() else {}
    return {str(key).lower(): value for key, value in values.items()}


def salvage(block: str) -> tuple[dict[str, Any], str]:
    """The properties of a block that is not valid as a whole, and the lines that are no properties."""
    fence, inside = block.partition("\n")[0], front_matter.inside(block)
    found: dict[str, Any] = {}
    for entry in PROPERTY.finditer(inside):
        try:
            values = load(f"{fence}\n{entry[0]}\n{fence}", "")
        except InputError:
            values = None
        found |= values or {entry["key"].lower(): _as_written(entry["value"])}
    other_lines = [line for line in PROPERTY.sub("", inside).split("\n") if not line.startswith("#")]
    return found, "\n".join(other_lines).strip()


def as_words(values: Mapping[str, Any], depth: int = 0) -> str:
    said = {key: _value_as_words(value, depth) for key, value in values.items()}
    return "; ".join(f"{key}: {words}" for key, words in said.items() if words)


def _as_written(value: str) -> str | list[str]:
    """Without what a template has yet to fill in."""
    first, *items = (part.strip().strip("\"'") for part in re.split(r"\n\s*- ", PLACEHOLDER.sub("", value)))
    return [item for item in (first, *items) if item] if items else first


def _value_as_words(value: Any, depth: int) -> str:
    if value is None or depth > MAX_DEPTH:
        return ""
    match value:
        case dict():
            return as_words(value, depth + 1)
        case [[str(note)]]:
            # To YAML, a wikilink without quotation marks is a list in a list.
            return f"[[{note}]]"
        case list():
            return ", ".join(filter(None, (_value_as_words(item, depth + 1) for item in value)))
    return " ".join(without_comments(str(value)).split())
