"""Edits YAML so that its comments, order and layout survive."""

import difflib
import io
import re
from collections.abc import Callable
from typing import Any

COMMENTED_KEY = re.compile(r"(?m)^(?<=\n)(?P<comment>(?:(?:#.*)?\n)++)(?P<key>\w[\w -]*):")


def edit_yaml(text: str, change: Callable[[Any], None]) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.util import load_yaml_guess_indent

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    _, indent, dash_offset = load_yaml_guess_indent(text)
    offset = 2 if dash_offset is None else dash_offset
    yaml.indent(mapping=2 if dash_offset is not None else indent, sequence=offset + 2, offset=offset)

    def dump(data: Any) -> list[str]:
        yaml.dump(data, stream := io.StringIO())
        return stream.getvalue().splitlines(keepends=True)

    # The library hangs the comment above an entry on the end of the one before, where an edit would lose it.
    first = re.search(r"(?m)^[^#\s]", text)
    top, rest = (text[: first.end()], text[first.end() :]) if first else (text, "")
    comments = {match["key"]: match["comment"] for match in COMMENTED_KEY.finditer(rest)}
    bare = top + COMMENTED_KEY.sub(r"\g<key>:", rest)
    data = yaml.load(bare)
    if data is None:
        change(data := {})
        return "".join([text, "\n" if text and not text.endswith("\n") else "", *dump(data)])
    before, keys = dump(data), list(data)
    change(data)
    if len(keys) == len(data):
        comments = {str(new): comments.get(str(old), "") for old, new in zip(keys, data, strict=True)}
    edited = "".join(_in_the_owners_layout(bare.splitlines(keepends=True), before, dump(data)))
    return re.sub(r"(?m)^(\w[\w -]*):", lambda key: comments.get(key[1], "") + key[0], edited)


def key_of(mapping: Any, name: str) -> Any:
    """The key as the file spells it, since letter case does not matter when reading."""
    return next((key for key in mapping if str(key).strip().lower() == name), name)


def _in_the_owners_layout(original: list[str], before: list[str], after: list[str]) -> list[str]:
    """The library rewraps some lines that nobody changed. Those are put back as they were."""
    original = [line if line.endswith("\n") else f"{line}\n" for line in original]
    blocks = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    for tag, start, end, first, last in reversed(difflib.SequenceMatcher(None, before, original, False).get_opcodes()):
        for block in blocks if tag == "replace" else ():
            if block.a <= start and end <= block.a + block.size:
                after[start + block.b - block.a : end + block.b - block.a] = original[first:last]
    return after
