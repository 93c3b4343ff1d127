"""An article as it is worked on, before it is checked and becomes a version."""

import re
from dataclasses import dataclass, replace

from crew.checking.sentences import sentences
from crew.text.language import URL, shorten, word_count
from integrations.comments import READ_MORE, without_comments
from integrations.markdown import as_words, replace_outside_code
from memory.records import Version
from memory.work import Prose

# Code that would open a comment keeps its backticks.
OPENS_A_COMMENT = re.compile(r"`((?:%%|<!--)[^`]*)`")
FOOTNOTE_OR_TAG = re.compile(r"\[\^[^\]]+\]|\{\{[<%].*?[%>]\}\}|\{%.*?%\}|</?[a-z][^<>]*>", re.S)


@dataclass(frozen=True)
class Draft(Prose):
    @property
    def opening(self) -> str:
        """The first sentence, which makes a description that has been checked like any other."""
        for sentence in sentences(READ_MORE.sub("", self.body)):
            text = replace_outside_code(FOOTNOTE_OR_TAG, lambda _: "", sentence.text[:3000])
            said = as_words(OPENS_A_COMMENT.sub(r"`` `\1` ``", text))
            if word_count(URL.sub("", said)) and not sentence.is_heading:
                return shorten(without_comments(said), 300)
        return ""

    @classmethod
    def of(cls, version: Version) -> "Draft":
        draft = cls(version.title, version.body, other_titles=version.other_titles)
        return replace(draft, summary="" if version.description == draft.opening else version.description)
