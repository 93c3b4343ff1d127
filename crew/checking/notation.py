"""How a model is shown citations, and how it writes them: as [e3], unless the text has such brackets of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crew.checking.sentences import MARKS, cited, plain
from integrations.markdown import replace_outside_code
from memory.records import MARK_CLOSES, MARK_OPENS, Excerpt

LETTERS = "esqzkxwv"


@dataclass(frozen=True)
class Notation:
    letter: str = LETTERS[0]

    @classmethod
    def beside(cls, excerpts: Sequence[Excerpt], text: str = "") -> "Notation":
        """One that cannot be mistaken for anything in this material, such as a move in chess."""
        material = " ".join([text, *(excerpt.text for excerpt in excerpts)])
        unused = (cls(letter) for letter in LETTERS if not cls(letter)._pattern.search(material))
        return next(unused, cls("source"))

    def shown(self, markdown: str) -> str:
        return MARKS.sub(lambda marks: " " + "".join(f"[{self.letter}{n}]" for n in cited(marks[0])), markdown)

    def read(self, answer: str) -> str:
        return replace_outside_code(self._pattern, lambda mark: f"{MARK_OPENS}{mark[1]}{MARK_CLOSES}", answer)

    def without_marks(self, answer: str) -> str:
        return plain(self.read(answer))

    @property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)\[({self.letter}\d+(?:\s*[,;]\s*(?:{self.letter})?\d+)*)\]")
