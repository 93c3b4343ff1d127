"""Cuts a text into its paragraphs and list items, as plain prose."""

import re

from memory.index import Passage

LONGEST = 700
PARTS = re.compile(rf".{{1,{LONGEST}}}(?:$|[.!?] |[。！？])|.{{1,{LONGEST}}}(?: |$)|.{{1,{LONGEST}}}")


def passages(text: str) -> list[Passage]:
    text = re.sub(r"!\[\[[^\]\n]*\]\]|!\[[^\]\n]*\]\([^)\n]*\)|(?s:<!--.{0,2000}?-->|%%.{0,2000}?%%)", "", text)
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)
    text = re.sub(r"\[([^\[\]]*)\]\((?:[^()\s]|\([^()]*\))*\)", r"\1", text)
    found, heading = [], ""
    for block in re.split(r"\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+\.|#{1,6}|\|) )", text):
        if title := re.match(r"\s*#{1,6} (.*)", block):
            heading, block = title[1].strip(), block[title.end() :]
        block = " ".join(re.sub(r"^\s*(?:[-*+>]|\d+\.) |\*\*", "", block).split())
        found += [Passage(heading, part.strip()) for part in PARTS.findall(block) if re.search(r"\w", part)]
    return found or ([Passage("", heading)] if heading else [])
