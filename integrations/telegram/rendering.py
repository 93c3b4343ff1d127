"""Markdown as Telegram messages: plain text with entities, in parts that each fit."""

import re
from dataclasses import dataclass

import telegramify_markdown as telegramify
from telegram import MessageEntity
from telegram.constants import MessageLimit
from telegramify_markdown.config import RenderConfig

from integrations.markdown import parser

# The library drops HTML, footnotes and link definitions, and takes || for a spoiler. Escaped, they stay text.
LOST_OUTSIDE_CODE = re.compile(
    r"(?P<code>^ {0,3}(?P<fence>```|~~~)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)|(?P<ticks>`+)[^\n]+?(?P=ticks)|\\.)"
    r"|<(?!https?://[^\s<>]*>)|\[(?=\^|[^\]\n]*\]:)|\|(?=\|)",
    re.M,
)
WEB_ADDRESS = re.compile(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?")


@dataclass(frozen=True)
class Part:
    text: str
    entities: tuple[MessageEntity, ...] = ()


def render(markdown: str) -> Part:
    config = RenderConfig.isolated()
    config.cite_expandable = False
    for level in range(1, 5):
        setattr(config.markdown_symbol, f"heading_level_{level}", "")
    escaped = LOST_OUTSIDE_CODE.sub(lambda match: match["code"] or f"\\{match[0]}", _tables_as_lists(markdown))
    text, entities = telegramify.convert(escaped, latex_escape=False, config=config)
    # One link that Telegram cannot follow makes it refuse the whole message.
    usable = (e for e in entities if e.type != "custom_emoji" and (e.url is None or WEB_ADDRESS.fullmatch(e.url)))
    return Part(text, tuple(MessageEntity(**entity.to_dict()) for entity in usable)) if text.strip() else Part(markdown)


def split(whole: Part, limit: int = MessageLimit.MAX_TEXT_LENGTH) -> list[Part]:
    entities = [telegramify.MessageEntity(str(e.type), e.offset, e.length, e.url, e.language) for e in whole.entities]
    parts = []
    for text, clipped in telegramify.split_entities(whole.text, entities, limit):
        part = Part(text, tuple(MessageEntity(**entity.to_dict()) for entity in clipped))
        # Telegram ignores entities past its limit, and links with them.
        crowded = len(clipped) > MessageLimit.MESSAGE_ENTITIES and limit > 50
        parts += split(part, limit // 2) if crowded else [part]
    return parts


def _tables_as_lists(markdown: str) -> str:
    """A table is unreadable on a phone, so each row becomes an item."""
    if "|" not in markdown:
        return markdown
    lines = markdown.split("\n")
    tables: list[tuple[list[int], list[list[str]]]] = []
    inside = False
    for token in parser().parse(markdown):
        if token.type in ("table_open", "table_close"):
            inside = token.nesting > 0
            tables += [(token.map, [])] if token.map else []
        elif inside and token.type == "tr_open":
            tables[-1][1].append([])
        elif inside and token.type == "inline":
            tables[-1][1][-1].append(token.content)
    for (start, end), (header, *rows) in reversed(tables):
        items = ["; ".join(f"{name}: {cell}" for name, cell in zip(header, row, strict=True)) for row in rows]
        lines[start:end] = [f"- {item}" for item in items or header]
    return "\n".join(lines)
