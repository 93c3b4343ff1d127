"""A transcript as text: a line that names the speakers, then one "Name: words" paragraph for each turn.

That line tells it from a note with colons in it, also once several files have been joined.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

HEADER = re.compile(r"\[Transcript\. Speakers: (.+)\]")
LABEL = re.compile(r"(?m)^\**([^\W\d][\w.'-]*(?: [\w.'-]+){0,2})\**:\** ")
UNKNOWN = "Unknown speaker"


class Turn(NamedTuple):
    speaker: str
    words: str

    def __str__(self) -> str:
        return f"{self.speaker}: {self.words}"


def speakers_of(turns: Sequence[Turn]) -> list[str]:
    return list(dict.fromkeys(turn.speaker for turn in turns))


def as_text(turns: Sequence[Turn]) -> str:
    if not any(turn.speaker for turn in turns):
        return " ".join(turn.words for turn in turns)
    named = [Turn(" ".join(re.sub("[;:]", " ", speaker).split()) or UNKNOWN, words) for speaker, words in turns]
    header = f"[Transcript. Speakers: {'; '.join(speakers_of(named))}]"
    return "\n\n".join([header, *map(str, named)])


def split_turns(text: str) -> tuple[list[Turn], str]:
    """The turns of every transcript in the text, and the rest of it."""
    turns, rest, speakers = [], [], list[str]()
    for paragraph in text.split("\n\n"):
        name, _, words = paragraph.partition(": ")
        if header := HEADER.fullmatch(paragraph):
            speakers = header[1].split("; ")
        elif name in speakers:
            turns.append(Turn(name, words))
        else:
            speakers = []
            rest.append(paragraph)
    return turns, "\n\n".join(rest)


def from_labels(text: str, speaker: str) -> str:
    """Plain text as a transcript, if its lines begin with names and one of them is this speaker's. Else as it is."""
    before, *parts = LABEL.split(text)
    turns = [Turn(name, " ".join(words.split())) for name, words in zip(parts[::2], parts[1::2], strict=True)]
    is_theirs = speaker and any(speaker.casefold() in turn.speaker.casefold() for turn in turns)
    return f"{before.strip()}\n\n{as_text(turns)}".strip() if is_theirs and not HEADER.search(text) else text
