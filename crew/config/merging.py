"""Makes an edit on a text that has itself changed since the edit was begun."""

import difflib
from typing import NamedTuple


class Conflict(Exception):
    """Both changed the same lines."""


class Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


def merged(base: str, edited: str, current: str, *, is_a_list: bool) -> str:
    """In a list, lines stand alone, so two additions at one place are both kept."""
    if current in (base, edited):
        return edited
    lines = base.splitlines()
    hunks = _hunks(lines, current.splitlines(), is_a_list)
    hunks += [hunk for hunk in _hunks(lines, edited.splitlines(), is_a_list) if hunk not in hunks]
    result: list[str] = []
    position, last_addition = 0, None
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        is_an_addition = hunk.start == hunk.end
        if hunk.start < position or (is_an_addition and hunk.start == last_addition and not is_a_list):
            raise Conflict
        result += lines[position : hunk.start] + hunk.lines
        position, last_addition = hunk.end, hunk.start if is_an_addition else None
    return "".join(f"{line}\n" for line in result + lines[position:])


def _hunks(old: list[str], new: list[str], line_by_line: bool) -> list[Hunk]:
    hunks = []
    for tag, start, end, first, last in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal" and line_by_line:
            hunks += [Hunk(line, line + 1, []) for line in range(start, end)]
            hunks += [Hunk(end, end, [line]) for line in new[first:last]]
        elif tag != "equal":
            hunks.append(Hunk(start, end, new[first:last]))
    return hunks
