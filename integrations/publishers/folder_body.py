"""A post's text as it stands in its file."""

import re
from collections.abc import Callable

from integrations.markdown import TIMES_SIGN, replace_outside_code
from integrations.publishers.embeds import Video, with_players
from integrations.publishers.html import PHOTO
from integrations.publishers.interface import Post
from integrations.sites.pictures import Pictures
from integrations.sites.site import Site

SHORTCODE = re.compile(r"(?s)(\{\{[<%](?:(?!\{\{[<%]).)*?[>%]\}\})")
LIQUID = re.compile(r"(?s)(\{%(?:(?!\{%).)*?%\}|\{\{(?:(?!\{[{%]).)*?\}\})")


def body_of(site: Site, post: Post, pictures: Pictures, former: str = "") -> str:
    """What stood in an old post's `former` text is the owner's, and stays as it is."""

    def may_run(tag: str) -> bool:
        return post.may_run(tag) or tag in former

    def player(video: Video) -> str:
        # Hugo leaves raw HTML out unless told otherwise, and its own players are full width.
        is_plain = post.embed_width == "100%" and not video.start
        shows_html = site.setting("markup", "goldmark", "renderer", "unsafe")
        is_wanted = not site.root and post.embed_width != "100%"
        if site.generator == "hugo" and (is_plain or not (shows_html or is_wanted)):
            return video.shortcode()
        return video.iframe(post.embed_width)

    body = replace_outside_code(PHOTO, lambda name: pictures.reference(name[1], in_body=True), post.body)
    if not (post.is_owners or post.is_old):
        body = replace_outside_code(TIMES_SIGN, lambda _: r"\*", body)
    if site.generator == "hugo" and not post.is_owners:
        body = _disarmed(body, SHORTCODE, may_run, _without_shortcodes)
    if site.generator == "jekyll" and not post.is_owners:
        body = _disarmed(body, LIQUID, may_run, _without_liquid)
    return body if post.is_old else with_players(body, player)


def _disarmed(body: str, tag: re.Pattern[str], may_run: Callable[[str], bool], disarm: Callable[[str], str]) -> str:
    parts, position = [], 0
    for found in tag.finditer(body):
        if may_run(found[0]):
            parts += [disarm(body[position : found.start()]), found[0]]
            position = found.end()
    return "".join([*parts, disarm(body[position:])])


def _without_shortcodes(body: str) -> str:
    """An unknown or unclosed shortcode fails Hugo's whole build, even inside a code fence."""

    def disarm(match: re.Match[str]) -> str:
        if match[2] is None:
            return "{\u200b{" + match[1]
        inside = match[2].removeprefix("/*").removesuffix("*/")
        return "{{" + f"{match[1]}/*{inside}*/{match[3]}" + "}}"

    return re.sub(r"\{\{([<%])(?:((?:(?!\{\{).)*?)([>%])\}\})?", disarm, body)


def _without_liquid(body: str) -> str:
    return re.sub(r"\{[{%]", lambda opener: '{{ "' + opener[0] + '" }}', body)
