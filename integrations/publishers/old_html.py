"""The HTML of a post that is on the blog: its top-level parts, and their Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

from integrations.publishers.html import MORE

CONTAINERS = "div|blockquote|ul|ol|dl|table|pre|figure|section|aside|details|form|script|style|iframe|h[1-6]"
LANDMARK = re.compile(
    r"(?P<whole><!--kg-card-begin.*?<!--kg-card-end[^>]*>|<!--more.*?-->|<hr\b[^>]*>)|<!--.*?-->"
    rf"|(?P<open><(?:{CONTAINERS})(?=[\s>])[^>]*>)|(?P<close></(?:{CONTAINERS})>)|(?P<end></p>|\n\s*\n)",
    re.S | re.I,
)
# Only what Markdown, or the search for hidden comments, would misread. Brackets stay, since they may be shortcodes.
MISREAD = re.compile(
    r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=%)%|(?<=\{)%|<(?=[!/\w])|&(?=#?\w+;)|^(?:>|[-+#](?=[-# ]))", re.M
)
LIST_NUMBER = re.compile(r"(?m)^(\d+)([.)] )")
SHOWN_BRACKET = re.compile(r"&#0*91;|&#x0*5b;", re.I)
# Stands for such a bracket while entities are decoded. It is a noncharacter, which no text holds.
BRACKET = "\ufdd0"


def split_html(html: str) -> Iterator[str]:
    """Joined, the parts give the same HTML again. A blank line ends one too, as in WordPress's classic editor."""
    start = depth = 0
    for found in LANDMARK.finditer(html):
        if not depth and found.lastgroup in ("open", "whole") and html[start : found.start()].strip():
            yield html[start : found.start()]
            start = found.start()
        depth = max(0, depth + (found.lastgroup == "open") - (found.lastgroup == "close"))
        if not depth and found.lastgroup:
            yield html[start : found.end()]
            start = found.end()
    yield html[start:]


def as_markdown(html: str, *, lines_break: bool = False) -> str:
    """With `lines_break`, the end of a line is a break, as in WordPress's classic editor."""
    if re.fullmatch(r"(?s)\s*(<!-- wp:more.*?-->\s*)?<!--more.*-->\s*", html):
        return MORE
    html = re.sub(r"(<br\s*/?>)\s+", r"\1", SHOWN_BRACKET.sub(BRACKET, html))
    return str(_converter(lines_break).convert(html)).strip()


def as_text(html: str) -> str:
    """For a title or an excerpt."""
    return " ".join(unescape(re.sub(r"(?s)<!--.*?-->|</?[a-zA-Z][^<>]*>", "", html)).split())


@cache
def _converter(lines_break: bool) -> Any:
    import markdownify

    base: Any = markdownify.MarkdownConverter

    class Converter(base):  # type: ignore[misc]
        def process_text(self, element: Any, parent_tags: set[str]) -> str:
            text: str = super().process_text(element, parent_tags)
            if "pre" not in parent_tags:
                text = text.replace("\n", "  \n" if lines_break else " ")
            return text.replace(BRACKET, "[" if "_noformat" in parent_tags else r"\[")

        def escape(self, text: str, parent_tags: set[str]) -> str:
            return LIST_NUMBER.sub(r"\1\\\2", MISREAD.sub(r"\\\g<0>", text))

        def convert_sup(self, element: Any, text: str, parent_tags: set[str]) -> str:
            # Or ten to the sixth would read as 106.
            return f"^{text}" if text.strip() else text

        def convert_pre(self, element: Any, text: str, parent_tags: set[str]) -> str:
            # The library's fence is always three long, which code with a fence in it would close.
            fence = max(["``", *re.findall("`+", text)], key=len) + "`"
            code = text.strip("\n")
            return f"\n\n{fence}{_language(element)}\n{code}\n{fence}\n\n" if code else ""

        def convert_cite(self, element: Any, text: str, parent_tags: set[str]) -> str:
            return f"\n\n{text}\n\n" if element.parent.name == "blockquote" else text

        def convert_figure(self, element: Any, text: str, parent_tags: set[str]) -> str:
            return str(self.convert_div(element, text, parent_tags))

    return Converter(heading_style="atx", bullets="-", table_infer_header=True)


def _language(pre: Any) -> str:
    classes = [*pre.get("class", []), *(pre.code or pre).get("class", [])]
    return next((name.removeprefix("language-") for name in classes if name.startswith("language-")), "")
