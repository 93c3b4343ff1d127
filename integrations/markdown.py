"""The one reading of Markdown that sentences, citations, previews and every destination go by."""

import bisect
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

Kind = Literal["paragraph", "heading", "row", "code", "html"]
KINDS: dict[str, Kind] = {
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
}
# markdown-it gives the lines of a block, and no positions within them. A backtick within a word is an apostrophe.
CODE_SPAN = re.compile(r"(?<![`\\])(?!(?<=\w)`\w)(`++)(?s:.){1,2000}?(?<!`)\1(?!`)")
# As HTML, Jekyll and Hugo mark it.
OTHER_CODE = re.compile(
    r"(?is)<(pre|code)\b.{0,20000}?</\1>|\{(?:%|\{[<%])-? *highlight\b.{0,20000}?(?:end|/ ?)highlight"
)
# Two of these in a paragraph would vanish, and put what is between them in italics.
TIMES_SIGN = re.compile(r"(?<=\d)\*(?=\d)")
LINE_END = re.compile(r"\r\n?|\n")


class Block(NamedTuple):
    """Whole lines of the text, with the marks of any list or quotation that they are in."""

    kind: Kind
    start: int
    end: int


def parser() -> "MarkdownIt":
    """A new one, for a caller to give its own way of rendering. HTML in the text stays text."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    markdown = MarkdownIt("js-default").use(footnote_plugin, inline=False)
    markdown.inline.ruler.before("emphasis", "times_sign", _times_sign)
    # The plugin would number the second reference to a note [1:1].
    markdown.add_render_rule("footnote_caption", lambda _, tokens, index, *__: f"[{tokens[index].meta['id'] + 1}]")
    return markdown


@lru_cache(maxsize=256)
def blocks(markdown: str) -> tuple[Block, ...]:
    lines = [0, *(newline.end() for newline in LINE_END.finditer(markdown)), len(markdown)]
    found = [token for token in _block_parser().parse(markdown) if token.type in KINDS]
    return tuple(Block(KINDS[token.type], lines[token.map[0]], lines[token.map[1]]) for token in found if token.map)


def code_stretches(markdown: str) -> list[tuple[int, int]]:
    """Where each block or span of code starts and ends, in order."""
    found = [other.span() for other in OTHER_CODE.finditer(markdown)]
    for kind, start, end in blocks(markdown):
        if kind == "code":
            found.append((start, end))
        elif kind != "html":
            found += [span.span() for span in CODE_SPAN.finditer(markdown, start, end)]
    stretches: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if stretches and start < stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(stretches[-1][1], end)
        else:
            stretches.append((start, end))
    return stretches


def code_edges(markdown: str) -> list[int]:
    """A position is in code if an odd number of these are at or before it."""
    return [edge for stretch in code_stretches(markdown) for edge in stretch]


def outside_code(pattern: re.Pattern[str], markdown: str) -> list[re.Match[str]]:
    """The matches that do not begin in code."""
    matches = list(pattern.finditer(markdown))
    edges = code_edges(markdown) if matches else []
    return [match for match in matches if not bisect.bisect(edges, match.start()) % 2]


def replace_outside_code(pattern: re.Pattern[str], new: Callable[[re.Match[str]], str], markdown: str) -> str:
    parts, position = [], 0
    for match in outside_code(pattern, markdown):
        parts += [markdown[position : match.start()], new(match)]
        position = match.end()
    return "".join([*parts, markdown[position:]])


def as_words(markdown: str) -> str:
    """A line or a paragraph as a reader would say it: without emphasis, images and the addresses of links."""
    [line] = _inline_parser().parseInline(markdown)
    said = {"text": None, "code_inline": None, "softbreak": " ", "hardbreak": " "}
    return "".join(said[token.type] or token.content for token in line.children or () if token.type in said).strip()


def _times_sign(state: "StateInline", silent: bool) -> bool:
    if not TIMES_SIGN.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "*"
    state.pos += 1
    return True


@cache
def _block_parser() -> "MarkdownIt":
    # The second would move footnotes to the end, and drop those that nothing refers to.
    reader = parser().disable(["inline", "footnote_tail"])
    # As in an editor, a comment or a tag at the start of a line ends the paragraph before it.
    reader.options["html"] = True
    return reader


@cache
def _inline_parser() -> "MarkdownIt":
    return parser()
