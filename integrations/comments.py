"""Comments in Markdown, which a writer's editor hides and so nobody else may see."""

import re
from dataclasses import dataclass

# Read from left to right, so that a comment in code is code, and a fence in a comment is comment.
CODE_OR_COMMENT = re.compile(
    r"""
      ^[ \t>]*(?:(?:[-*+]|\d+[.)])[ ]+)?(?P<fence>`{3,}(?!.*`)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?<!`)(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*(?:\n|[-*+\#>]|<!--|%%))){1,2000}?(?<!`)(?P=ticks)(?!`)
    | \\[\\`<%]
    | <!--\ ?more\ ?-->
    | (?P<opener><!--|%%|\{%-?\ *comment\ *-?%\}|^\[(?://|comment)\]:\ *(?:\#|<>))
    """,
    re.M | re.X,
)
CLOSERS = {
    "<": re.compile(r"-->"),
    "%": re.compile(r"%%"),
    "{": re.compile(r"\{%-? *endcomment *-?%\}"),
    "[": re.compile(r"$", re.M),
}
HINTS = ("<!--", "%%", "comment", "[//]")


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
    if not any(hint in markdown for hint in HINTS):
        return spans
    indented_code = _indented_code(markdown)
    position = 0
    while found := CODE_OR_COMMENT.search(markdown, position):
        position = found.end()
        if not found["opener"] or markdown.rfind("\n", 0, found.start()) + 1 in indented_code:
            continue
        closer = CLOSERS[found["opener"][0]].search(markdown, position)
        is_a_percentage = found["opener"] == "%%" and markdown[found.start() - 1 : found.start()].isdigit()
        if closer or not is_a_percentage:
            position = closer.end() if closer else len(markdown)
            spans.append((found.start(), position, bool(closer)))
    return spans


def _indented_code(markdown: str) -> set[int]:
    """Where its lines start. Only a parser can tell it from a list within a list."""
    if not re.search(r"(?m)^(?: {4}|\t).*(?:<!--|%%)", markdown):
        return set()
    from markdown_it import MarkdownIt

    starts = [0, *(newline.end() for newline in re.finditer("\n", markdown))]
    blocks = [token.map for token in MarkdownIt().parse(markdown) if token.type == "code_block" and token.map]
    return {start for first, last in blocks for start in starts[first:last]}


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
