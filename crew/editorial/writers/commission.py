"""All that a writer is given for a first draft."""

from collections.abc import Sequence
from dataclasses import dataclass

from crew.team.staff import Job
from crew.text.language import LANGUAGES
from memory.records import Excerpt, Version
from memory.work import Brief


@dataclass(frozen=True)
class Sample:
    """A post that shows how the owner writes. It is no source."""

    title: str
    text: str


@dataclass(frozen=True)
class Commission:
    brief: Brief
    excerpts: Sequence[Excerpt]
    today: str = ""
    samples: Sequence[Sample] = ()
    # The piece that it is to be made from.
    basis: Version | None = None
    # The channel that it is for, if it is not for the blog, and the most that one post there may hold.
    channel: str = ""
    characters: int = 0


def language_of(job: Job) -> str:
    return LANGUAGES.get(job.language, "English")
