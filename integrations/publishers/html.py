"""A post as HTML, and what a CMS made of it."""

import re
from collections import Counter
from collections.abc import Callable
from html import unescape

from integrations.publishers.embeds import video_of
from integrations.publishers.interface import Attempt, Post, Refused

PHOTO = re.compile(r"(?<=\]\()image:([\w-]+\.(?:jpg|png|gif|webp|svg|avif))(?=\))")


def as_html(post: Post, address_of: Callable[[str], str], *, players: bool = True) -> str:
    """HTML in the text stays text. `address_of` says where one of the post's images can be had."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    def player(paragraph: re.Match[str]) -> str:
        video = video_of(unescape(paragraph[1]))
        return video.iframe(post.embed_width) if video and players else paragraph[0]

    body = PHOTO.sub(lambda name: address_of(name[1]), post.body)
    html = MarkdownIt("js-default").use(footnote_plugin).render(body)
    return re.sub(r"<p>(https?://\S+)</p>", player, html).replace("<img ", '<img style="width:100%;height:auto" ')


def what_was_stripped(sent: str, kept: str) -> str:
    tags = [Counter(re.findall(r"<(iframe|img|table|pre|blockquote|h[2-6])\b", html)) for html in (sent, kept)]
    lost = ", ".join(f"<{tag}>" for tag in tags[0] - tags[1])
    return f"The blog stripped {lost} from it; an account with more rights may keep them." if lost else ""


def left_as_it_is(sent: str, kept: str, attempt: Attempt, cms: str) -> str:
    """For a post that is public already, by a send whose end was not recorded. It may have been edited since.

    Returns a note for the owner if its words are not the ones that would be sent.
    """
    if _words(sent) == _words(kept):
        return ""
    if not attempt.is_repeat:
        raise Refused(f"{cms} already has this post with another text, which I will not overwrite.")
    return f"It has been edited in {cms} since, and I left that as it is."


def _words(html: str) -> str:
    return re.sub(r"\W", "", unescape(re.sub(r"<[^<>]*>", "", html)))
