"""What one call of a writer is asked to write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from crew.checking.notation import Notation
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import LANGUAGES, word_count
from memory.records import Excerpt
from memory.work import Brief

SHORTEST_SECTION = 40


@dataclass(frozen=True)
class Unit:
    # The prompt that writes it. A section is the owner's words; advice comes from other sources, lessons from theirs.
    kind: Literal["article", "section", "advice", "lessons"]
    excerpts: Sequence[Excerpt]
    words: int
    verbatim: bool = False

    @property
    def material(self) -> str:
        return " ".join(excerpt.text for excerpt in self.excerpts)

    @property
    def must_condense(self) -> bool:
        return self.words < 0.8 * word_count(self.material)


def write_unit(unit: Unit, brief: Brief, title: str, staff: Staff, job: Job) -> str:
    notation = Notation.beside(unit.excerpts)
    task = staff.prompts(unit.kind, brief=brief, title=title, unit=unit, language=language_of(job), notation=notation)
    examples = [] if unit.kind == "article" else staff.prompts.examples(unit.kind)
    return notation.read(staff.ask(job, task, tokens_for(unit.words), history=examples))


def language_of(job: Job) -> str:
    return LANGUAGES.get(job.language, "English")


def natural_length(excerpts: Sequence[Excerpt]) -> int:
    """About as long as the material. Padding is where invention starts."""
    said = size([excerpt for excerpt in excerpts if excerpt.is_owners])
    read = size(excerpts) - said
    # Where the owner has told a story, it stays the larger part.
    most_from_sources = 0.7 * said if said > SHORTEST_SECTION else read
    return int(round(1.1 * said + min(0.8 * read, most_from_sources), -1))


def size(excerpts: Sequence[Excerpt]) -> int:
    return sum(word_count(excerpt.text) for excerpt in excerpts)
