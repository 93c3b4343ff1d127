"""An article as it is worked on, before it is checked and becomes a version."""

import re
from dataclasses import dataclass, replace

from crew.checking.sentences import sentences
from crew.text.language import shorten
from integrations.comments import READ_MORE, without_comments
from memory.records import Version
from memory.work import Prose

# A wikilink keeps its brackets, by which it is known for a private note's name. So does code that would
# otherwise open a comment.
MARKUP = re.compile(r"(\[\[[^\]]*\]\]|`(?:%%|<!--)[^`]*`)|[*`]|\[|\]\([^)]*\)|\]")


@dataclass(frozen=True)
class Draft(Prose):
    @property
    def opening(self) -> str:
        """The first sentence, which makes a description that has been checked like any other."""
        opening = next((s.text for s in sentences(READ_MORE.sub("", self.body)) if not s.is_heading), "")
        return shorten(without_comments(MARKUP.sub(r"\1", opening[:3000])), 300)

    @classmethod
    def of(cls, version: Version) -> "Draft":
        draft = cls(version.title, version.body, other_titles=version.other_titles)
        return replace(draft, summary="" if version.description == draft.opening else version.description)
