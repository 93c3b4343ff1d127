"""Blocks in Lexical, the form in which Ghost stores a post."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from integrations.publishers.html import html_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

Node = dict[str, Any]
# The bits of a text's `format`, outermost tag last.
FORMATS = {"code": 16, "sub": 32, "sup": 64, "u": 8, "s": 4, "em": 2, "strong": 1}


def element(kind: str, children: list[Node], **fields: Any) -> Node:
    return {"type": kind, "children": children, "direction": "ltr", "format": "", "indent": 0, "version": 1, **fields}


def text(words: str, bits: int) -> Node:
    return {
        "type": "extended-text",
        "text": words,
        "format": bits,
        "detail": 0,
        "mode": "normal",
        "style": "",
        "version": 1,
    }


def leaf(kind: str, /, **fields: Any) -> Node:
    return {"version": 1, **fields, "type": kind}


def node_of(block: "SyntaxTreeNode", markdown: "MarkdownIt") -> Node:
    """What Ghost's editor has no simple block for becomes an HTML card."""
    kinds = [inner.type for inner in block.walk()]
    if block.type == "hr":
        return leaf("horizontalrule")
    if block.type in ("fence", "code_block"):
        return leaf("codeblock", code=block.content.removesuffix("\n"), language=block.info.strip(), caption="")
    if kinds[:3] == ["paragraph", "inline", "image"] and len(block.children[0].children) == 1:
        image = block.children[0].children[0]
        return leaf("image", src=image.attrs["src"], alt=image.content, caption="")
    lines = [inner for inner in block.walk() if inner.type == "inline"]
    texts = [list(_texts(line, 0)) for line in lines]
    if "image" not in kinds and "footnote_ref" not in kinds:
        if block.type == "paragraph":
            return element("paragraph", texts[0])
        if block.type == "heading":
            return element("extended-heading", texts[0], tag=block.tag)
        if block.type == "blockquote" and _holds_one_paragraph(block):
            return element("extended-quote", texts[0])
        if block.tag in ("ul", "ol") and all(map(_holds_one_paragraph, block.children)):
            start = int(block.attrs.get("start", 1))
            items = [element("listitem", line, value=value) for value, line in enumerate(texts, start)]
            return element(
                "list", items, tag=block.tag, start=start, listType="number" if block.tag == "ol" else "bullet"
            )
    return leaf("html", html=html_of(markdown, block))


def _holds_one_paragraph(block: "SyntaxTreeNode") -> bool:
    return [child.type for child in block.children] == ["paragraph"]


def _texts(parent: "SyntaxTreeNode", bits: int) -> Iterator[Node]:
    for node in parent.children:
        if node.type == "hardbreak":
            yield leaf("linebreak")
        elif node.type == "link":
            yield element("link", list(_texts(node, bits)), url=node.attrs["href"], title=node.attrs.get("title"))
        elif node.children:
            yield from _texts(node, bits | FORMATS.get(node.tag, 0))
        elif words := " " if node.type == "softbreak" else node.content:
            yield text(words, bits | FORMATS.get(node.tag, 0))
