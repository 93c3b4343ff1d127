"""A draft that the owner wrote. It is edited, not rewritten, and some of it must not change at all."""

import re

from crew.checking.sentences import plain, sentences
from crew.checking.specifics import QUOTATION, addresses
from crew.editorial.draft import Draft
from crew.research.labels import is_a_note_to_self
from crew.research.withheld import UNNAMED
from crew.text.language import shorten, word_count
from integrations.markdown import code_stretches
from memory.records import Excerpt, Finding, Version

WRITTEN = re.compile(r"(?m)^(?:#{2,6} |```|> )|\]\(https?://")


def looks_written(attached: str) -> bool:
    """A transcript has no sections, code or links in Markdown."""
    return bool(WRITTEN.search(attached))


def protected(markdown: str) -> list[str]:
    code = [markdown[start:end].rstrip() for start, end in code_stretches(markdown)]
    prose = markdown
    for start, end in reversed(code_stretches(markdown)):
        prose = prose[:start] + prose[end:]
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


def own_words(version: Version, first_number: int) -> list[Excerpt]:
    """A finished article of the owner's, as the sources of its later versions."""
    texts = [f"{version.title}\n\n{version.body}", Draft.of(version).summary]
    return [Excerpt("owner", text, number=number) for number, text in enumerate(filter(None, texts), first_number)]


def placeholders(body: str) -> list[Finding]:
    reason = f"readers would see “{UNNAMED}” where you linked to a withheld note"
    return [Finding("problem", found.text, reason, kind="link") for found in sentences(body) if UNNAMED in found.text]


def notes_to_self(body: str) -> list[Finding]:
    reason = "it is labelled as private, and readers would see it"
    return [Finding("problem", s.text, reason, kind="other") for s in sentences(body) if is_a_note_to_self(s.text)]
