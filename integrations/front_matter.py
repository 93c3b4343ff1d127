"""A Markdown file's front matter as it was written."""

import json
import re
import tomllib
from typing import Any, Literal

from integrations.errors import InputError

Format = Literal["yaml", "toml", "json"]
MAX_CHARACTERS = 100_000
# Aliases can fill the memory, and the fast YAML parser crashes on deep nesting.
MAX_ALIASES = 20
MAX_NESTING = 500
ALIAS = re.compile(r"[\s,\[{:]\*[\w-]+(?=\s*[,\]}\n])")
BLOCK = re.compile(r"\s*((-{3,}|\+{3,})[ \t]*\n(?:.*?\n)??\2)[ \t]*(?:\n|\Z)", re.S)


def split(text: str) -> tuple[str, str]:
    """What stands between two opening fences, with those fences, and the rest. It may be a mere rule."""
    block = BLOCK.match(text)
    return (block[1], text[block.end() :]) if block else ("", text)


def split_any(text: str) -> tuple[str, str]:
    """As `split`, but it also knows Hugo's JSON, which has no fences."""
    if not re.match(r'\{\s*"', text):
        return split(text)
    try:
        end = json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):
        return text, ""
    return text[:end], text[end:].removeprefix("\n")


def format_of(front: str) -> Format:
    return "toml" if front.startswith("+") else "json" if front.startswith("{") else "yaml"


def inside(front: str) -> str:
    """Without its fences."""
    return front if format_of(front) == "json" else "".join(front.splitlines(keepends=True)[1:-1])


def parse(front: str, name: str) -> dict[str, Any]:
    return load(inside(front), format_of(front), f"The front matter of {name}")


def load(text: str, form: Format, what: str) -> dict[str, Any]:
    """Keys and values, as front matter and a site's configuration hold them."""
    values = value_of(text, form, what)
    if not isinstance(values, dict | None):
        raise InputError(f"{what} is not made of keys and values; correct it.")
    return {str(key): value for key, value in (values or {}).items()}


def value_of(text: str, form: Format, what: str) -> Any:
    import yaml

    if len(text) > MAX_CHARACTERS or len(ALIAS.findall(text)) > MAX_ALIASES:
        raise InputError(f"{what} is over {MAX_CHARACTERS:,} characters or {MAX_ALIASES} aliases; shorten it.")
    is_shallow = sum(map(text.count, "[{-?:")) < MAX_NESTING
    try:
        if form == "yaml":
            return yaml.load(text, yaml.CSafeLoader if is_shallow and yaml.__with_libyaml__ else yaml.SafeLoader)
        return tomllib.loads(text) if form == "toml" else json.loads(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid {form.upper()}; correct it.") from error
