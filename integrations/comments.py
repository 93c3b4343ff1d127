"""Comments in Markdown, which a writer's editor hides and so nobody else may see."""

import bisect
import re
from dataclasses import dataclass

from integrations.markdown import code_edges

OPENER = re.compile(r"(?<!\\)(?:<!--(?! ?more ?-->)|%%|\{%-? *comment *-?%\}|^\[(?://|comment)\]: *(?:#|<>))", re.M)
CLOSERS = {
    "<": re.compile(r"-->"),
    "%": re.compile(r"%%"),
    "{": re.compile(r"\{%-? *endcomment *-?%\}"),
    "[": re.compile(r"$", re.M),
}
READ_MORE = re.compile(r"<!-- ?more ?-->")


@dataclass(frozen=True)
class Comment:
    text: str
    line: int
    # One that is never closed runs to the end of the text, as it does in an editor.
    closed: bool


def without_comments(markdown: str) -> str:
    return split_comments(markdown)[0]


def split_comments(markdown: str) -> tuple[str, list[Comment]]:
    """What a reader may see, and the comments. `<!--more-->` and whatever is in code are no comments."""
    visible: list[str] = []
    comments = []
    position, line = 0, 1
    for start, end, closed in _comment_spans(markdown):
        line += markdown.count("\n", position, start)
        comments.append(Comment(markdown[start:end], line, closed))
        cut_from, cut_to = _with_its_space(markdown, start, end)
        visible.append(markdown[position : max(position, cut_from)])
        line += markdown.count("\n", start, cut_to)
        position = cut_to
    return "".join([*visible, markdown[position:]]), comments


def _comment_spans(markdown: str) -> list[tuple[int, int, bool]]:
    spans: list[tuple[int, int, bool]] = []
    code = code_edges(markdown) if OPENER.search(markdown) else []
    position = 0
    while found := OPENER.search(markdown, position):
        start, position = found.span()
        if bisect.bisect(code, start) % 2:
            continue
        closer = CLOSERS[found[0][0]].search(markdown, position)
        # A slip for a percent sign would turn every later comment inside out.
        if found[0] == "%%" and markdown[start - 1 : start].isdigit() and markdown.count("%%", start) % 2:
            continue
        position = closer.end() if closer else len(markdown)
        spans.append((start, position, bool(closer)))
        if bisect.bisect(code, position) % 2:
            # What seemed to open code is inside the comment, so the rest has to be read again.
            markdown = markdown[:start] + re.sub(".", "x", markdown[start:position]) + markdown[position:]
            code = code_edges(markdown)
    return spans


def _with_its_space(markdown: str, start: int, end: int) -> tuple[int, int]:
    """A comment takes the space before it along, or its whole line if it has one to itself."""
    line_start = markdown.rfind("\n", 0, start) + 1
    before = markdown[line_start:start]
    after = re.compile(r"[ \t]*(\n*)").match(markdown, end)
    assert after
    if before.strip():
        joins_words = after.end() == end and markdown[end : end + 1].isalnum()
        return start if joins_words else line_start + len(before.rstrip()), end
    if not after[1]:
        return start, after.end()
    starts_a_paragraph = markdown[max(0, line_start - 2) : line_start] in ("", "\n", "\n\n")
    return line_start, after.end() if starts_a_paragraph else after.start(1) + 1
