"""A Markdown file's front matter as it was written."""

import re

BLOCK = re.compile(r"\s*((-{3,}|\+{3,})[ \t]*\n(?:.*?\n)??\2)[ \t]*(?:\n|\Z)", re.S)


def split(text: str) -> tuple[str, str]:
    """What stands between two opening fences, with those fences, and the rest. It may be a mere rule."""
    block = BLOCK.match(text)
    return (block[1], text[block.end() :]) if block else ("", text)
