"""A post as HTML, and what a CMS made of it."""

import re
from collections import Counter
from collections.abc import Callable
from html import unescape
from typing import TYPE_CHECKING

from integrations.markdown import parser, replace_outside_code
from integrations.publishers.embeds import video_of
from integrations.publishers.interface import Attempt, Post, Refused

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.tree import SyntaxTreeNode

STORED_IMAGE = r"image:([\w-]+\.(?:jpg|png|gif|webp|svg|avif))\b"
# As a link's address, in a link's definition, or in HTML.
PHOTO = re.compile(rf'(?:(?<=\]\()|(?<=\]: )|(?<=src=")){STORED_IMAGE}')
MORE = "<!--more-->"
ANY_MORE = re.compile(r"(?<!\\)<!-- ?more ?-->[ \t]*")


def as_html(post: Post, address_of: Callable[[str], str], *, players: bool = True) -> str:
    """HTML in the text stays text. `address_of` says where one of the post's images can be had."""
    html = renderer(post, players=players).render(with_addresses(without_more(post.body), address_of))
    return str(html).replace("<img ", '<img style="width:100%;height:auto" ')


def renderer(post: Post, *, players: bool = True) -> "MarkdownIt":
    """A player is a token of the type `html_block`, which nothing else is."""

    def make_players(state: "StateCore") -> None:
        for index in reversed(range(len(state.tokens) - 2)):
            opening, line = state.tokens[index : index + 2]
            if opening.type == "paragraph_open" and not opening.hidden and (video := video_of(line.content)):
                player = opening.copy(type="html_block", nesting=0, content=video.iframe(post.embed_width))
                state.tokens[index : index + 3] = [player]

    markdown = parser()
    # A CMS would take the end of a wrapped line for a break.
    markdown.add_render_rule("softbreak", lambda *_: " ")
    markdown.add_render_rule("hardbreak", lambda *_: "<br>")
    if players:
        markdown.core.ruler.after("block", "players", make_players)
    return markdown


def top_blocks(markdown: "MarkdownIt", text: str) -> list["SyntaxTreeNode"]:
    from markdown_it.tree import SyntaxTreeNode

    return SyntaxTreeNode(markdown.parse(text)).children


def html_of(markdown: "MarkdownIt", node: "SyntaxTreeNode") -> str:
    return str(markdown.renderer.render(node.to_tokens(), markdown.options, {})).strip()


def with_addresses(body: str, address_of: Callable[[str], str]) -> str:
    return replace_outside_code(PHOTO, lambda name: address_of(name[1]), body)


def without_more(body: str) -> str:
    return replace_outside_code(ANY_MORE, lambda _: "", body)


def what_was_stripped(sent: str, kept: str) -> str:
    tags = [Counter(re.findall(r"<(iframe|img|table|pre|blockquote|h[2-6])\b", html)) for html in (sent, kept)]
    lost = ", ".join(f"<{tag}>" for tag in tags[0] - tags[1])
    return f"The blog stripped {lost} from it; an account with more rights may keep them." if lost else ""


def left_as_it_is(sent: str, kept: str, attempt: Attempt, cms: str) -> str:
    """For a post that is public already, by a send whose end was not recorded. It may have been edited since.

    Returns a note for the owner if its words are not the ones that would be sent.
    """
    if same_words(sent, kept):
        return ""
    if not attempt.is_repeat:
        raise Refused(f"{cms} already has this post with another text, which I will not overwrite.")
    return f"It has been edited in {cms} since, and I left that as it is."


def same_words(sent: str, kept: str) -> bool:
    return _words(sent) == _words(kept)


def _words(html: str) -> str:
    return re.sub(r"\W", "", unescape(re.sub(r"<[^<>]*>", "", html)))
