"""Puts the owner's change into a post that is on the blog, and leaves the rest of it exactly as it was."""

import bisect
import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from integrations.markdown import outside_code
from integrations.publishers.interface import Refused
from integrations.publishers.rewording import reworded

BLANK_LINES = re.compile(r"(?<=\n)(?:[ \t]*\n)+(?=\S)")
STAND_IN = re.compile(r"\*\([\w/ -]+ #[0-9a-f]{6}\)\*")
REWRITTEN = "I wrote the changed blocks anew from their text, so look over any styling or media that they held."
# Gives each top-level block of some Markdown: its first line (None for footnotes), and its source for the CMS.
Render = Callable[[str], list[tuple[int | None, str]]]


@dataclass(frozen=True)
class Part:
    """A top-level block as the CMS stores it. One without Markdown, such as a wrapper's opening tag, always stays."""

    source: str
    markdown: str = ""
    # Gives the Markdown of a changed source, and writes words as the source needs them.
    read: Callable[[str], str] = str
    encode: Callable[[str], str] = str
    is_moved: bool = False


@dataclass
class NewText:
    paragraphs: list[str]
    sources: list[str] = field(default_factory=list)


def stand_in(kind: str, source: str) -> str:
    """For a block without words. The digits tell two of a kind apart, wherever they are moved to."""
    return f"*({kind} #{hashlib.sha256(source.strip().encode()).hexdigest()[:6]})*"


def body_of(parts: Sequence[Part]) -> str:
    return "\n\n".join(part.markdown for part in parts if part.markdown)


def merge(parts: Sequence[Part], body: str, render: Render) -> tuple[list[Part | NewText], str]:
    """The post with `body` for its text, and a note for the owner if a block had to be written anew."""
    old, new = [_paragraphs(part.markdown) for part in parts], _paragraphs(body)
    standing = _standing(old, new)
    unplaced = [index for index in range(len(parts)) if old[index] and index not in standing.values()]
    merged: list[Part | NewText] = []
    replaced: set[int] = set()
    position = passed = 0

    def keep_wrappers(up_to: int) -> None:
        nonlocal passed
        merged.extend(part for part in parts[passed:up_to] if not part.markdown)
        passed = max(passed, up_to)

    while position < len(new):
        next_standing = min((index for start, index in standing.items() if start >= position), default=len(parts))
        nearby = [index for index in unplaced if passed <= index < next_standing]
        if position in standing:
            index, part = next_standing, parts[next_standing]
            keep_wrappers(index)
        else:
            room = new[position : min((start for start in standing if start > position), default=len(new))]
            found = _moved(parts, unplaced, room) or _reworded(parts, nearby, room)
            if not found:
                keep_wrappers(nearby[0] if nearby else passed)
                replaced.update(nearby)
                if not merged or isinstance(merged[-1], Part):
                    merged.append(text := NewText([]))
                text.paragraphs.append(new[position])
                position += 1
                continue
            index, part = found
            keep_wrappers(index if index in nearby else passed)
            unplaced.remove(index)
        merged.append(part)
        position += len(old[index])
    keep_wrappers(len(parts))
    footnotes = _render_together([text for text in merged if isinstance(text, NewText)], render)
    return [*merged, NewText([], footnotes)], REWRITTEN if replaced.intersection(unplaced) else ""


def _paragraphs(markdown: str) -> list[str]:
    markdown = markdown.replace("\r\n", "\n")
    edges = [0, *(blank.end() for blank in outside_code(BLANK_LINES, markdown)), len(markdown)]
    return [text for start, end in pairwise(edges) if (text := markdown[start:end].strip("\n").rstrip())]


def _standing(old: list[list[str]], new: list[str]) -> dict[int, int]:
    """The parts that stand unchanged and in order: where each starts in the new text, and its index."""
    starts = [0, *accumulate(len(paragraphs) for paragraphs in old)]
    flat = [paragraph for paragraphs in old for paragraph in paragraphs]
    standing = {}
    for old_start, new_start, size in SequenceMatcher(None, flat, new, autojunk=False).get_matching_blocks():
        for index, (start, end) in enumerate(pairwise(starts)):
            if old_start <= start < end <= old_start + size:
                standing[new_start + start - old_start] = index
    return standing


def _moved(parts: Sequence[Part], candidates: list[int], room: list[str]) -> tuple[int, Part] | None:
    for index in candidates:
        paragraphs = _paragraphs(parts[index].markdown)
        if paragraphs == room[: len(paragraphs)]:
            return index, replace(parts[index], is_moved=True)
    return None


def _reworded(parts: Sequence[Part], candidates: list[int], room: list[str]) -> tuple[int, Part] | None:
    for index in candidates:
        part = parts[index]
        count = len(_paragraphs(part.markdown))
        markdown = "\n\n".join(room[:count])
        if count <= len(room) and (source := reworded(part.source, part.markdown, markdown, part.read, part.encode)):
            return index, Part(source, markdown)
    return None


def _render_together(texts: list[NewText], render: Render) -> list[str]:
    """In one go, because a footnote may be far from its mark. Returns the footnotes."""
    # The rule keeps one text's list from running into the next one's.
    sections = ["\n\n".join(["***", *text.paragraphs, ""]) for text in texts]
    whole = "".join(sections)
    if stray := outside_code(STAND_IN, whole):
        raise Refused(f"{stray[0][0]} must stand once, in a paragraph of its own, for a block of this post; fix that.")
    rules = [0, *accumulate(section.count("\n") for section in sections)]
    blocks = render(whole)
    for line, source in blocks:
        if line is not None and line not in rules:
            texts[bisect.bisect(rules, line) - 1].sources.append(source)
    return [source for line, source in blocks if line is None]
