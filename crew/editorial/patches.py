"""A revision as a patch: the paragraphs that it does not name stay byte for byte."""

import re
from dataclasses import replace

from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.tidying import parse_article
from integrations.markdown import blocks
from integrations.models.interface import OFF_SCHEMA, ModelError

BREAK = re.compile(r"\n[ \t]*\n\s*(?<![ \t])")
CHANGE = re.compile(r'(?s)<p n="?(\d{1,5})"?\s*(?:/>|>(.*?)</p>(?=\s*(?:<p n=|<title>|\Z)))')
TITLE = re.compile(r"<title>(.+?)</title>")


def paragraphs_of(body: str) -> list[tuple[int, int]]:
    """Where each starts and ends. A block of code is one, blank lines and all."""
    code = [(start, end) for kind, start, end in blocks(body) if kind == "code"]
    breaks = (
        found for found in BREAK.finditer(body) if not any(a < found.start() and found.end() < b for a, b in code)
    )
    edges = [edge for found in breaks for edge in found.span()]
    bounds = [0, *edges, len(body)]
    return list(zip(bounds[::2], bounds[1::2], strict=True))


def numbered(body: str) -> list[tuple[int, str]]:
    return [(number, body[start:end]) for number, (start, end) in enumerate(paragraphs_of(body), 1)]


def patched(draft: Draft, answer: str) -> Draft:
    """`answer` has the new text of some paragraphs, or else is the whole article."""
    changes, title = {int(n): text.strip() for n, text in CHANGE.findall(answer)}, TITLE.search(answer)
    if not changes and not title:
        new_title, body = parse_article(answer, draft.title)
        return replace(draft, title=new_title, body=body)
    spans, body = paragraphs_of(draft.body), draft.body
    if not set(changes) <= set(range(1, len(spans) + 1)):
        raise ModelError(OFF_SCHEMA)
    for number in sorted(changes, reverse=True):
        start, end = spans[number - 1]
        after = body[end:] if changes[number] else body[end:].lstrip("\n")
        body = body[:start] + changes[number] + after
    new_title, body = parse_article(f"# {plain(title[1]) if title else draft.title}\n\n{body}", draft.title)
    return replace(draft, title=new_title, body=body)
