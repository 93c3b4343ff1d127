"""Mobiledoc, in which Ghost stored posts before Lexical. Ghost itself converts such a post when it is edited."""

from typing import Any

from integrations.publishers.lexical import FORMATS, Node, element, leaf, text

TEXT, IMAGE, LIST = 1, 2, 3
CARDS = {"code": "codeblock", "hr": "horizontalrule", "card-markdown": "markdown"}
BLOCKS = {"p": "paragraph", "blockquote": "extended-quote", "aside": "aside"}
BITS = FORMATS | {"b": FORMATS["strong"], "i": FORMATS["em"]}


def as_lexical(document: dict[str, Any]) -> list[Node]:
    return [_section(section, document) for section in document["sections"]]


def _section(section: list[Any], document: dict[str, Any]) -> Node:
    kind, name, *content = section
    if kind == TEXT:
        texts = _texts(content[0], document)
        return element(BLOCKS[name], texts) if name in BLOCKS else element("extended-heading", texts, tag=name)
    if kind == IMAGE:
        return leaf("image", src=name)
    if kind == LIST:
        items = [element("listitem", _texts(item, document), value=value) for value, item in enumerate(content[0], 1)]
        return element("list", items, tag=name, start=1, listType="number" if name == "ol" else "bullet")
    card, fields = document["cards"][name]
    embed = {"embedType": fields.get("type")} if card == "embed" else {}
    return leaf(CARDS.get(card, card), **(fields | embed))


def _texts(markers: list[Any], document: dict[str, Any]) -> list[Node]:
    nodes: list[Node] = []
    # Each open tag, with the list that the text within it goes to.
    open_tags: list[tuple[str, list[Node]]] = [("", nodes)]
    for is_atom, opened, closed, words in markers:
        for tag, *rest in (document["markups"][index] for index in opened):
            children = open_tags[-1][1]
            if tag == "a":
                attributes = dict(zip(rest[0][::2], rest[0][1::2], strict=True)) if rest else {}
                link = element("link", [], url=attributes.get("href", ""), rel=attributes.get("rel"))
                children.append(link)
                children = link["children"]
            open_tags.append((tag, children))
        bits = sum({BITS.get(tag, 0) for tag, _ in open_tags})
        open_tags[-1][1].append(leaf("linebreak") if is_atom else text(words, bits))
        del open_tags[max(1, len(open_tags) - closed) :]
    return nodes
