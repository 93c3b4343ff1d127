"""A draft that the owner wrote. It is edited, not rewritten, and some of it must not change at all."""

import re

from crew.checking.sentences import CODE, plain
from crew.checking.specifics import QUOTATION, addresses
from crew.text.language import shorten, word_count
from memory.records import Finding

WRITTEN = re.compile(r"(?m)^(?:#{2,6} |```|> )|\]\(https?://")


def looks_written(attached: str) -> bool:
    """A transcript has no sections, code or links in Markdown."""
    return bool(WRITTEN.search(attached))


def protected(markdown: str) -> list[str]:
    code = [match[0] for match in re.finditer(CODE, markdown, re.M | re.S)]
    prose = re.sub(CODE, "", markdown, flags=re.M | re.S)
    quotations = ["".join(groups) for groups in QUOTATION.findall(prose)] + re.findall(r"(?m)^> ?(.+)", prose)
    return list(dict.fromkeys([*code, *(text for text in quotations if word_count(text) > 2), *addresses(prose)]))


def lost(original: str, body: str) -> list[str]:
    return [item for item in protected(original) if item not in plain(body)]


def losses(original: str, body: str, *, meant: bool) -> list[Finding]:
    """`meant` is for after the owner has asked for a cut, or edited by hand."""
    reason = "this quotation, code or link from your draft was changed or left out"
    return [
        Finding("doubt" if meant else "problem", shorten(item, 200), reason, kind="lost")
        for item in lost(original, body)
    ]
