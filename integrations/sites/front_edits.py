"""Sets keys in front matter, and leaves every other character as it was."""

import contextlib
import json
from dataclasses import dataclass
from typing import Any

from integrations.errors import InputError
from integrations.front_matter import Format, format_of, inside, parse

EMPTY: dict[Format, str] = {"yaml": "---\n---", "toml": "+++\n+++", "json": "{}"}


@dataclass(frozen=True)
class Verbatim:
    """A date as it is to stand in the file, with any quotes."""

    text: str


def with_values(front: str, values: dict[str, Any], *, inline_lists: bool = False) -> str:
    if not values:
        return front
    if format_of(front) == "json":
        whole = json.loads(front) | values
        return json.dumps(whole, indent=2, ensure_ascii=False, default=lambda date: date.text.strip("\"'"))
    if format_of(front) == "toml":
        return _with_toml(front, values)
    for key, value in values.items():
        front = _with_yaml(front, key, value, inline_lists)
    return front


def as_yaml(front: str) -> str:
    return with_values(EMPTY["yaml"], parse(front, "the post"))


def _with_toml(front: str, values: dict[str, Any]) -> str:
    import tomlkit

    document = tomlkit.parse(inside(front))
    for key, value in values.items():
        document[key] = tomlkit.value(value.text) if isinstance(value, Verbatim) else value
    lines = front.splitlines()
    return f"{lines[0]}\n{tomlkit.dumps(document).removesuffix(chr(10))}\n{lines[-1]}"


def _with_yaml(front: str, key: str, value: Any, inline_lists: bool) -> str:
    import yaml

    text, lines = inside(front), front.splitlines()
    mapping = yaml.compose(text, yaml.SafeLoader)
    pairs = [(name, node) for name, node in (mapping.value if mapping else ()) if name.value == key]
    if pairs:
        name, node = pairs[-1]
        start, end = name.start_mark.index, len(text[: _end_of(node)].rstrip())
        entry = _entry(key, value, getattr(node, "flow_style", inline_lists))
        text = text[:start] + entry.rstrip("\n") + text[end:]
    else:
        entry = _entry(key, value, inline_lists)
        text += entry
    edited = f"{lines[0]}\n{text}{lines[-1]}"
    wanted = parse(front, "the post") | yaml.safe_load(entry)
    with contextlib.suppress(InputError):
        if repr(parse(edited, "the post")) == repr(wanted):
            return edited
    # With anchors, or all of it in braces, one value cannot be changed by itself.
    return f"---\n{_dump(wanted, False)}---"


def _end_of(node: Any) -> int:
    """A block's own end lies past the comments that follow it."""
    if not isinstance(node.value, list) or node.flow_style:
        return int(node.end_mark.index)
    last = node.value[-1]
    return _end_of(last[1] if isinstance(last, tuple) else last)


def _entry(key: str, value: Any, inline_lists: bool) -> str:
    if isinstance(value, Verbatim):
        return f"{key}: {value.text}\n"
    return _dump({key: value}, None if inline_lists and isinstance(value, list) else False)


def _dump(values: dict[str, Any], inline: bool | None) -> str:
    import yaml

    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=10_000, default_flow_style=inline)
