"""Changes words inside a block's own source, so that it keeps what Markdown cannot say: classes, colours, layout."""

import contextlib
import re
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import islice

WORD = re.compile(r"\w+|\W")
# Addresses and shortcodes are left to the renderer, which knows what is safe and what may run.
NOT_WORDS = re.compile(r"\w+://[^\s)]*|\]\([^)]*\)|\[[^\[\]]*\](?!\()")
MARKUP = re.compile(r"[\[\]<>\\\n]")
MOST_CHANGES = 20
MOST_PLACES = 50


def reworded(source: str, old: str, new: str, read: Callable[[str], str], encode: Callable[[str], str]) -> str | None:
    """A source that `read` turns into `new` rather than `old`, or None if more than a few words differ."""
    before, after = WORD.findall(old), WORD.findall(new)
    matcher = SequenceMatcher(None, before, after)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if matcher.ratio() < 0.5 or len(changes) > MOST_CHANGES or NOT_WORDS.findall(old) != NOT_WORDS.findall(new):
        return None
    for _, start, end, new_start, new_end in changes:
        taken, put = "".join(before[start:end]), "".join(after[new_start:new_end])
        if MARKUP.search(put):
            return None
        left, right = "".join(after[:new_start][-2:]), "".join(before[end : end + 2])
        expected = "".join(after[:new_end] + before[end:])
        # The words beside it narrow the search, unless they are Markdown's own marks.
        tries = [(left + taken, left + put), (taken + right, put + right), (taken, put)]
        results = (_replaced(source, encode(this), encode(that), expected, read) for this, that in tries if this)
        if not (source := next(filter(None, results), "")):
            return None
    return source


def _replaced(source: str, this: str, that: str, expected: str, read: Callable[[str], str]) -> str:
    for place in islice(re.finditer(re.escape(this), source), MOST_PLACES):
        candidate = source[: place.start()] + that + source[place.end() :]
        # The place may be in the source's own syntax, which is then broken.
        with contextlib.suppress(ValueError, LookupError):
            if read(candidate) == expected:
                return candidate
    return ""
