"""Cuts a text into its paragraphs and list items, as plain prose."""

import re
from collections.abc import Callable

from integrations.markdown import replace_outside_code
from memory.index import Passage

LONGEST = 700
# A wikilink is never cut in two, or a part of its name would pass for plain words.
UNIT = r"(?:\[\[[^\[\]]{1,400}\]\]|.)"
PARTS = re.compile(
    rf"(?>{UNIT}){{1,{LONGEST}}}(?:$|[.!?] |[。！？])|(?>{UNIT}){{1,{LONGEST}}}(?: |$)|(?>{UNIT}){{1,{LONGEST}}}"
)
WIKILINK = re.compile(
    r"!?\[\[(?P<target>(?:[^\[\]|]|\[[^\[\]|]*\])*?)\\?(?:\|(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*))?\]\]"
)
LINK = re.compile(r"\[(?P<label>[^\[\]]*)\]\(<?(?P<target>(?:[^()\n>]|\([^()]*\)){0,2000}?)>?(?: \"[^\"]*\")?\)")
FORMULA = re.compile(r"\$\$(?s:.){1,2000}?\$\$|\$[^\s$][^$\n]{0,300}(?<!\s)\$(?!\d)")
NUMBERED = re.compile(r"(?m)^[ \t]*(\d{1,9})\. ")
# Those of Obsidian and Notion lead to a note, as any address without a scheme does.
ON_THE_WEB = re.compile(r"(?!obsidian:|file:|https://(?:www\.)?notion\.so/)[a-z][a-z+.-]*:|#")


def note_of(link: re.Match[str]) -> str:
    """The note that a Markdown link leads to, or nothing if it leads to the web."""
    target = link["target"]
    return "" if ON_THE_WEB.match(target) else target.rpartition("file=")[2].partition("?")[0]


def with_wikilinks(text: str) -> str:
    """Every link to another note in one form, so that it can be left out if that note is withheld."""

    def as_wikilink(link: re.Match[str]) -> str:
        note = re.sub(r"[\[\]|]", "", note_of(link))
        return f"[[{note}|{link['label'].replace('|', ' ')}]]" if note else link[0]

    return LINK.sub(as_wikilink, text)


def without_wikilinks(text: str) -> str:
    return WIKILINK.sub(lambda link: link["label"] or link["target"], text)


def with_wikilinks_replaced(markdown: str, new: Callable[[re.Match[str]], str]) -> str:
    """In an article, where double brackets may also be code, a formula, a list of numbers or an index."""
    formulas = [found.span() for found in FORMULA.finditer(markdown)] if "[[" in markdown else []

    def replaced(link: re.Match[str]) -> str:
        is_a_name = re.search(r"[^\W\d]|\d-\d\d-\d", link["target"]) and not markdown[: link.start()][-1:].isalnum()
        in_a_formula = any(start < link.start() < end for start, end in formulas)
        return new(link) if is_a_name and not in_a_formula else link[0]

    return replace_outside_code(WIKILINK, replaced, markdown)


def passages(text: str, *, keep_wikilinks: bool = False) -> list[Passage]:
    text = re.sub(r"!\[\[[^\]\n]*\]\]|!\[[^\]\n]*\]\([^)\n]*\)", "", text)
    text = with_wikilinks(text) if keep_wikilinks else without_wikilinks(text)
    text = LINK.sub(r"\g<label>", text)
    found, heading = [], ""
    numbers = set(map(int, NUMBERED.findall(text)))

    def unless_a_date(item: re.Match[str]) -> str:
        """In many languages a diary's entry opens as a list's item does: "28. Dezember"."""
        return "" if {int(item[1]) - 1, int(item[1]) + 1} & numbers else item[0]

    for block in re.split(r"\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+\.|#{1,6}|\|) )", text):
        if title := re.match(r"\s*#{1,6} (.*)", block):
            heading, block = title[1].strip(), block[title.end() :]
        block = " ".join(re.sub(r"^\s*[-*+>] |\*\*", "", NUMBERED.sub(unless_a_date, block)).split())
        parts = PARTS.findall(block) if len(block) > LONGEST else [block]
        found += [Passage(heading, part.strip()) for part in parts if re.search(r"\w", part)]
    return found or ([Passage("", heading)] if heading else [])
