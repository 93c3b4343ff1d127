"""An article as it is worked on, before it is checked and becomes a version."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.sentences import sentences
from crew.language import shorten
from integrations.comments import without_comments
from memory.records import Version

READ_MORE = re.compile(r"<!-- ?more ?-->")


@dataclass(frozen=True)
class Draft:
    title: str
    body: str
    # The writer's own description, if it gave one.
    summary: str = ""
    other_titles: Sequence[str] = ()

    @property
    def opening(self) -> str:
        """The first sentence, which makes a description that has been checked like any other."""
        opening = next((s.text for s in sentences(READ_MORE.sub("", self.body)) if not s.is_heading), "")
        # A wikilink keeps its brackets, by which it is known for a private note's name. So does code that
        # would otherwise open a comment.
        words = re.sub(r"(\[\[[^\]]*\]\]|`(?:%%|<!--)[^`]*`)|[*`]|\[|\]\([^)]*\)|\]", r"\1", opening[:3000])
        return shorten(without_comments(words), 300)

    @classmethod
    def of(cls, version: Version) -> "Draft":
        draft = cls(version.title, version.body, other_titles=version.other_titles)
        return replace(draft, summary="" if version.description == draft.opening else version.description)
