"""Comments in Markdown, which a writer's editor hides and so nobody else may see."""

import bisect
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from integrations.markdown import code_edges

OPENER = re.compile(r"(?<!\\)(?:<!--(?! ?more ?-->)|%%|\{%-? *comment *-?%\}|^\[(?://|comment)\]: *(?:#|<>))", re.M)
CLOSERS = {
    "<": re.compile(r"-->"),
    "%": re.compile(r"%%"),
    "{": re.compile(r"\{%-? *endcomment *-?%\}"),
    "[": re.compile(r"$", re.M),
}
WORD_OR_SPACE = re.compile(r"\S+|\s")
READ_MORE = re.compile(r"<!-- ?more ?-->")


@dataclass(frozen=True)
class Comment:
    text: str
    line: int
    # One that is never closed runs to the end of the text, as it does in an editor.
    closed: bool
    # All that is left out with it, and where that starts.
    with_space: str
    start: int


def without_comments(markdown: str) -> str:
    return split_comments(markdown)[0]


def split_comments(markdown: str) -> tuple[str, list[Comment]]:
    """What a reader may see, and the comments. `<!--more-->` and whatever is in code are no comments."""
    visible: list[str] = []
    comments = []
    position, line = 0, 1
    for start, end, closed in _comment_spans(markdown):
        line += markdown.count("\n", position, start)
        cut_from, cut_to = _with_its_space(markdown, start, end)
        cut_from = max(position, cut_from)
        comments.append(Comment(markdown[start:end], line, closed, markdown[cut_from:cut_to], cut_from))
        visible.append(markdown[position:cut_from])
        line += markdown.count("\n", start, cut_to)
        position = cut_to
    return "".join([*visible, markdown[position:]]), comments


def with_comments_of(former: str, new: str) -> str:
    """`new` is a changed copy of what a reader sees of `former`. Each comment goes back where it stood."""
    visible, comments = split_comments(former)
    if not comments or without_comments(new) != new:
        return new
    # A comment on the last line needs the line breaks before it.
    new = new.rstrip("\n") + visible[len(visible.rstrip("\n")) :]
    result, hidden_before = new, len(former) - len(visible)
    for comment in reversed(comments):
        hidden_before -= len(comment.with_space)
        place = _place_in(new, visible, comment.start - hidden_before)
        result = result[:place] + comment.with_space + result[place:]
    if without_comments(result).strip() == new.strip():
        return result
    # One of them would have landed in code, say, where readers would see it.
    first = [comment.text for comment in comments if comment.closed]
    return "\n\n".join([*first, new.strip("\n"), *(comment.text for comment in comments if not comment.closed)])


def _place_in(new: str, old: str, place: int) -> int:
    old_words, new_words = WORD_OR_SPACE.findall(old), WORD_OR_SPACE.findall(new)
    old_starts, new_starts = ([0, *accumulate(map(len, words))] for words in (old_words, new_words))
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_words, new_words).get_opcodes():
        if place <= old_starts[old_end]:
            offset = place - old_starts[old_start]
            return new_starts[new_start] + offset if tag == "equal" or not offset else new_starts[new_end]
    return len(new)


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
