"""Markdown as the blocks that WordPress's editor saves."""

import json
import re
from collections.abc import Callable, Sequence
from html import escape, unescape
from typing import TYPE_CHECKING, Any

from integrations.markdown import replace_outside_code
from integrations.publishers.html import ANY_MORE, MORE, html_of, renderer, top_blocks, with_addresses
from integrations.publishers.interface import Post

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode as Node

SHORTCODE = re.compile(r"\[(?:\[?[^\[\]]*\])?")
# With the zero, because WordPress turns &#91; back into a bracket between its two rounds of shortcodes.
BRACKET = "&#091;"
LISTS = ("bullet_list", "ordered_list")


class Blocks:
    def __init__(self, post: Post, address_of: Callable[[str], str]) -> None:
        self._post, self._address_of = post, address_of
        self._markdown = renderer(post)
        self._markdown.core.ruler.before("text_join", "shown_brackets", _keep_escaped_brackets)
        rules: dict[str, Callable[[Token], str]] = {
            "text": lambda token: self._text(token.content),
            "code_inline": lambda token: f"<code>{_code(token.content)}</code>",
            "fence": _pre,
            "code_block": _pre,
            "footnote_anchor": lambda token: "",
        }
        for name, rule in rules.items():
            self._markdown.add_render_rule(name, lambda _, tokens, index, *rest, rule=rule: rule(tokens[index]))

    def whole(self, marker: str) -> str:
        """The marker is a class of the first block that can have one: search finds it, and the editor keeps it."""
        nodes = self._parse(with_more_apart(self._post.body))
        marked = next((node for node in nodes if node.type != "html_block" and not _is_more(node)), None)
        blocks = [self._block(node, marker if node is marked else "") for node in nodes]
        return "\n\n".join(blocks if marked else [*blocks, _block("paragraph", "p", "", marker)])

    def each(self, text: str, *, classic: bool) -> list[tuple[int | None, str]]:
        """A `classic` post gets plain HTML: with one block in it, WordPress would run its paragraphs together."""
        blocks = [(node.map[0] if node.map else None, self._block(node)) for node in self._parse(text)]
        return [(line, re.sub(r"<!-- /?wp:.*?-->\n?", "", html) if classic else html) for line, html in blocks]

    def _parse(self, text: str) -> list["Node"]:
        return top_blocks(self._markdown, with_addresses(text, self._address_of))

    def _block(self, node: "Node", marker: str = "") -> str:
        match node.type:
            case "paragraph":
                return self._paragraph(node, marker)
            case "heading":
                level = {} if node.tag == "h2" else {"level": int(node.tag[1])}
                return _block("heading", node.tag, self._inline(node), marker, settings=level)
            case "bullet_list" | "ordered_list":
                start = {"start": node.attrs["start"]} if "start" in node.attrs else {}
                settings = {"ordered": True, **start} if node.tag == "ol" else {}
                items = "\n\n".join(map(self._item, node.children))
                return _block("list", node.tag, items, marker, settings=settings, attributes=start)
            case "blockquote":
                return _block("quote", "blockquote", self._all(node.children), marker, "wp-block-quote")
            case "fence" | "code_block":
                code = _code(node.content.removesuffix("\n"))
                language = re.sub(r"[^\w+#]", "", node.info.split()[0]) if node.info.strip() else ""
                classes = f"{language and 'language-'}{language} {marker}".strip()
                return _block("code", "pre", f"<code>{code}</code>", classes, "wp-block-code")
            case "table":
                html = html_of(self._markdown, node).replace("\n", "")
                html = re.sub(
                    r'(<t[hd]) style="text-align:(\w+)"', r'\1 class="has-text-align-\2" data-align="\2"', html
                )
                return _block("table", "figure", html, marker, "wp-block-table")
            case "hr":
                return _separator(marker)
            case "footnote_block":
                return "\n\n".join([_separator(marker), *map(self._footnote, node.children)])
        return _delimited("html", html_of(self._markdown, node))

    def _paragraph(self, node: "Node", marker: str) -> str:
        if _is_more(node):
            return _delimited("more", MORE)
        kinds = [token.type for token in node.children[0].to_tokens()[0].children or ()]
        if kinds in (["image"], ["link_open", "image", "link_close"]):
            return _block("image", "figure", self._inline(node), marker, "wp-block-image")
        return _block("paragraph", "p", self._inline(node), marker)

    def _item(self, item: "Node") -> str:
        """An item holds text and then lists, so other blocks in it become part of its text."""
        children = list(item.children)
        lists: list[Node] = []
        while children and children[-1].type in LISTS:
            lists.insert(0, children.pop())
        text, follows_text = "", False
        for child in children:
            is_text = child.type == "paragraph"
            text += "<br><br>" if is_text and follows_text else ""
            text += self._inline(child) if is_text else html_of(self._markdown, child)
            follows_text = is_text
        return _block("list-item", "li", text + self._all(lists))

    def _footnote(self, note: "Node") -> str:
        """A paragraph, because the editor would drop a list item's id."""
        number = note.meta["id"] + 1
        blocks = [child for child in note.children if child.type != "footnote_anchor"]
        text = self._inline(blocks.pop(0)) if blocks and blocks[0].type == "paragraph" else ""
        first = _block(
            "paragraph", "p", f'<a href="#fnref{number}">{number}.</a> {text}', attributes={"id": f"fn{number}"}
        )
        return "\n\n".join([first, *map(self._block, blocks)])

    def _all(self, nodes: Sequence["Node"]) -> str:
        return "\n\n".join(map(self._block, nodes))

    def _inline(self, node: "Node") -> str:
        return html_of(self._markdown, node.children[0])

    def _text(self, text: str) -> str:
        def shown_or_run(tag: re.Match[str]) -> str:
            may_run = self._post.may_run(unescape(tag[0]))
            return tag[0] if may_run else tag[0].replace("[", BRACKET)

        # Quotation marks stay as they are, since a shortcode's arguments need them.
        return SHORTCODE.sub(shown_or_run, escape(text, quote=False))


def with_more_apart(body: str) -> str:
    """In a paragraph of its own, which is where the more block can be."""
    return replace_outside_code(ANY_MORE, lambda _: f"\n\n{MORE}\n\n", body)


def _is_more(node: "Node") -> bool:
    return node.type == "paragraph" and node.children[0].content == MORE


def _keep_escaped_brackets(state: "StateCore") -> None:
    for token in (inner for line in state.tokens for inner in line.children or ()):
        if token.type == "text_special" and token.content == "[":
            token.type, token.content = "html_inline", BRACKET


def _code(code: str) -> str:
    """WordPress runs shortcodes in code too, and embeds an address that is alone on a line."""
    shown = escape(code, quote=False).replace("[", BRACKET)
    return re.sub(r"(?im)^(\s*https?:)//", r"\1&#47;&#47;", shown)


def _pre(token: "Token") -> str:
    return f"<pre><code>{_code(token.content)}</code></pre>"


def _separator(marker: str) -> str:
    return _block("separator", "hr", "", marker, "wp-block-separator has-alpha-channel-opacity")


def _block(
    name: str,
    tag: str,
    inner: str,
    added_class: str = "",
    own_class: str = "",
    *,
    settings: dict[str, Any] | None = None,
    attributes: dict[str, Any] | None = None,
) -> str:
    attributes = {"class": f"{own_class} {added_class}".strip(), **(attributes or {})}
    opening = tag + "".join(f' {key}="{value}"' for key, value in attributes.items() if value != "")
    settings = (settings or {}) | ({"className": added_class} if added_class else {})
    return _delimited(name, f"<{opening}/>" if tag == "hr" else f"<{opening}>{inner}</{tag}>", settings)


def _delimited(name: str, html: str, settings: dict[str, Any] | None = None) -> str:
    as_json = f"{json.dumps(settings, separators=(',', ':'))} " if settings else ""
    return f"<!-- wp:{name} {as_json}-->\n{html}\n<!-- /wp:{name} -->"
