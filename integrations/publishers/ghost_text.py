"""The blocks of a post that is in Ghost: as Markdown, and with the owner's change put in."""

import json
import re
from collections.abc import Callable
from html import escape

from integrations.markdown import parser
from integrations.publishers.html import renderer, top_blocks, with_addresses, without_more
from integrations.publishers.interface import Post
from integrations.publishers.lexical import FORMATS, Node, node_of
from integrations.publishers.old_html import as_markdown
from integrations.publishers.old_text import Part, body_of, merge, stand_in

TAGS = {
    "paragraph": "p",
    "quote": "blockquote",
    "extended-quote": "blockquote",
    "aside": "blockquote",
    "listitem": "li",
}
# The fields in which cards keep HTML that readers see.
CARD_TEXTS = (
    "heading",
    "header",
    "subheader",
    "content",
    "calloutText",
    "textValue",
    "productTitle",
    "productDescription",
    "caption",
)
ONLY_IN_MAIL = ("email", "email-cta")


def markdown_of(nodes: list[Node]) -> str:
    return body_of([_part(node) for node in nodes])


def with_change(nodes: list[Node], post: Post, address_of: Callable[[str], str]) -> tuple[list[Node], str]:
    """The post's new blocks, and a note for the owner."""

    def render(text: str) -> list[tuple[int | None, str]]:
        markdown = renderer(post)
        blocks = top_blocks(markdown, with_addresses(text, address_of))
        return [(block.map[0] if block.map else None, json.dumps(node_of(block, markdown))) for block in blocks]

    merged, note = merge([_part(node) for node in nodes], without_more(post.body), render)
    sources = [source for item in merged for source in ([item.source] if isinstance(item, Part) else item.sources)]
    return [json.loads(source) for source in sources], note


def _part(node: Node) -> Part:
    source = json.dumps(node, ensure_ascii=False, sort_keys=True)
    if markdown := _read(source):
        return Part(source, markdown, _read, lambda words: json.dumps(words, ensure_ascii=False)[1:-1])
    return Part(source, "" if "children" in node else stand_in(f"{node['type']} card", source))


def _read(source: str) -> str:
    return as_markdown(_html(json.loads(source)))


def _html(node: Node) -> str:
    """Not what Ghost shows, but enough to read the words from."""
    if node["type"] == "linebreak":
        return "<br>"
    if node["type"] in ("text", "extended-text"):
        html = escape(node["text"])
        for tag, bit in FORMATS.items():
            html = f"<{tag}>{html}</{tag}>" if node.get("format", 0) & bit else html
        return html
    if "children" not in node:
        return _card_html(node) if _is_public(node) else ""
    inner = "".join(map(_html, node["children"]))
    if node["type"] == "link":
        return _link(node["url"], inner)
    tag = node.get("tag") or TAGS.get(node["type"], "span")
    # A list within a list has an item of its own, which is joined to the one before.
    return re.sub(r'</li><li start="1">(?=<[uo]l)', "", f'<{tag} start="{node.get("start", 1)}">{inner}</{tag}>')


def _is_public(card: Node) -> bool:
    visibility = card.get("visibility") or {}
    for_everyone = visibility.get("web", {}).get("nonMember", visibility.get("showOnWeb", True))
    return card["type"] not in ONLY_IN_MAIL and bool(for_everyone)


def _card_html(card: Node) -> str:
    match card["type"]:
        case "horizontalrule":
            main = "<hr>"
        case "html":
            main = card.get("html") or ""
        case "markdown":
            with_html = parser()
            with_html.options["html"] = True
            main = with_html.render(card.get("markdown") or "")
        case "codeblock":
            main = f'<pre class="language-{escape(card.get("language") or "")}">{escape(card.get("code") or "")}</pre>'
        case "image" | "gallery":
            images = [image for image in card.get("images", [card]) if image.get("src")]
            main = " ".join(f'<img src="{escape(i["src"])}" alt="{escape(i.get("alt") or "")}">' for i in images)
        case "bookmark" | "embed" if card.get("url"):
            main = _link(card["url"], escape((card.get("metadata") or {}).get("title") or card["url"]))
        case "button" if card.get("buttonUrl"):
            main = _link(card["buttonUrl"], escape(card.get("buttonText") or ""))
        case _:
            main = ""
    return "".join(f"<div>{html}</div>" for html in (main, *map(card.get, CARD_TEXTS)) if html)


def _link(address: str, inner: str) -> str:
    return f'<a href="{escape(address)}">{inner}</a>'
