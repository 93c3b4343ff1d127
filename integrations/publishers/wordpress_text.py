"""The content of a post that is in WordPress: as Markdown, and with the owner's change put in."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from html import escape

from integrations.publishers.interface import Post
from integrations.publishers.old_html import as_markdown, split_html
from integrations.publishers.old_text import Part, body_of, merge, stand_in
from integrations.publishers.wordpress_blocks import SHORTCODE, Blocks, with_more_apart

DELIMITER = re.compile(r"<!--\s+(?P<closes>/)?wp:(?P<name>[\w/-]+)\s+(?:\{.*?\}\s+)?(?P<is_empty>/)?-->", re.S)
# They only arrange other blocks, each of which can be kept or changed by itself.
WRAPPERS = ("group", "columns", "column")
# Tags that show nothing by themselves.
BLANK = re.compile(r"<!--.*?-->|</?(?:p|br|div|span)\b[^>]*>|&nbsp;|\s", re.S)


def markdown_of(content: str) -> str:
    return body_of(list(_parts(content)))


def with_change(content: str, post: Post, address_of: Callable[[str], str]) -> tuple[str, str]:
    """The new content, and a note for the owner."""
    parts = list(_parts(content))
    if post.body.strip() == body_of(parts):
        return content, ""
    shortcodes = SHORTCODE.findall(content)
    blocks = Blocks(replace(post, owners_tags=[*post.owners_tags, *shortcodes]), address_of)
    merged, note = merge(parts, with_more_apart(post.body), partial(blocks.each, classic=_is_classic(content)))
    changed = ""
    for item in merged:
        source = item.source if isinstance(item, Part) else "\n\n".join(item.sources)
        # Whatever has new neighbours is set off from them, or it could join a classic paragraph.
        if source and (not isinstance(item, Part) or item.is_moved):
            gap = "" if changed.endswith("\n\n") or not changed else "\n\n"
            source = f"{gap}{source.strip()}\n\n"
        changed += source
    return changed, note


def _is_classic(content: str) -> bool:
    return "<!-- wp:" not in content


def _parts(content: str) -> Iterator[Part]:
    start = depth = wrappers = 0
    for found in DELIMITER.finditer(content):
        step = 0 if found["is_empty"] else -1 if found["closes"] else 1
        if not depth:
            between, start = content[start : found.start()], found.start()
            yield from [Part(between)] if wrappers else _classic_parts(between, lines_break=False)
        if not depth and found["name"] in WRAPPERS:
            wrappers = max(0, wrappers + step)
            yield Part(found[0])
            start = found.end()
        elif not (depth := max(0, depth + step)):
            yield _part(content[start : found.end()], f"{found['name']} block", lines_break=False)
            start = found.end()
    yield from _classic_parts(content[start:], lines_break=_is_classic(content))


def _classic_parts(html: str, *, lines_break: bool) -> Iterator[Part]:
    for source in split_html(html):
        yield _part(source, "HTML", lines_break=lines_break) if source.strip() else Part(source)


def _part(source: str, kind: str, *, lines_break: bool) -> Part:
    read = partial(as_markdown, lines_break=lines_break)
    if markdown := read(source):
        return Part(source, markdown, read, partial(escape, quote=False))
    is_blank = kind in ("HTML", "paragraph block") and not BLANK.sub("", source)
    return Part(source, "" if is_blank else stand_in(kind, source))
