"""What a piece holds while it is being made: its brief, the owner's feedback, and the draft so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Form = Literal["article", "link post", "follow-up", "post", "thread", "newsletter"]


@dataclass(frozen=True)
class Angle:
    headline: str
    outline: Sequence[str]
    sources: Sequence[int]


@dataclass(frozen=True)
class Fetched:
    """What an outside tool returned, once the owner had said yes to the call."""

    tool: str
    # Empty if they said no.
    text: str


@dataclass(frozen=True)
class Brief:
    title: str = ""
    # What the owner said that it should be about, if they did.
    subject: str = ""
    # The owner's own sentences, in order.
    points: Sequence[str] = ()
    instructions: Sequence[str] = ()
    asides: Sequence[str] = ()
    # Those of the asides that must not be published.
    off_the_record: Sequence[str] = ()
    # The length, the tone and the languages that were asked for, and the names to be left out.
    words: int | None = None
    may_be_shorter: bool = False
    manner: str = ""
    languages: Sequence[str] = ()
    unmentionable: Sequence[str] = ()
    queries: Sequence[str] = ()
    web_queries: Sequence[str] = ()
    # Each a name with its intended sense, as in "Mercury planet".
    entities: Sequence[str] = ()
    # The places of the earlier posts that it is to draw on, as a round-up does.
    posts: Sequence[str] = ()
    skip_angles: bool = False
    angles: Sequence[Angle] = ()
    outline: Sequence[str] = ()
    # What the owner has asked to be put in since, in their own words.
    requests: Sequence[str] = ()
    form: Form = "article"
    # The piece that it is made from.
    basis: int | None = None
    # The places of the notes and pages that the owner pointed to. No angle leaves them out.
    named_sources: Sequence[str] = ()
    # The team's side of the talk that led to it.
    conversation: Sequence[str] = ()
    # The team asks questions until it is told to write.
    is_an_interview: bool = False
    fetched: Sequence[Fetched] = ()

    def as_commissioned(self) -> "Brief":
        """Only what was known when the piece was started."""
        given: tuple[str, ...] = (
            "subject",
            "posts",
            "skip_angles",
            "form",
            "basis",
            "named_sources",
            "conversation",
            "is_an_interview",
        )
        given += ("fetched",)
        inherited = self.unmentionable if self.basis else []
        return Brief(**{name: getattr(self, name) for name in given}, unmentionable=inherited)


@dataclass(frozen=True)
class Feedback:
    # "words" and "rule" are for the writer. Code does the others.
    kind: Literal[
        "words", "rule", "title", "own title", "description", "section", "paragraph", "replace", "append", "option"
    ]
    text: str = ""
    # The version that the owner was looking at, if that is known.
    version: int | None = None
    # Of the section or paragraph to drop, from 1. From the end if it is negative.
    number: int = 0
    by_assistant: bool = False
    # The sender's own words, if a model has added to them in `text`. Only these can be a source.
    said: str = ""
    # The words that `text` replaces, or is about.
    old: str = ""
    # The owner has said that `text` is the true fact.
    corrects: bool = False
    # What the researcher is to find first.
    look_up: str = ""
    # It is a reviewer's advice, which is not the owner's word on any fact.
    reviewer: str = ""

    @property
    def is_for_the_writer(self) -> bool:
        return self.kind in ("words", "rule")


@dataclass(frozen=True)
class Wish:
    """An approval that has been asked for, and not yet given."""

    # ISO 8601, or empty for at once.
    when: str = ""
    channels: Sequence[str] = ()


@dataclass(frozen=True)
class Prose:
    title: str
    body: str
    # The writer's own description, if it gave one.
    summary: str = ""
    other_titles: Sequence[str] = ()
    # What the writer has to say to the owner beside it.
    note: str = ""


@dataclass(frozen=True)
class Issue:
    kind: Literal["voice", "structure", "clarity", "depth"]
    severity: Literal["major", "minor"]
    place: str
    fix: str

    def __str__(self) -> str:
        return f"{self.kind} ({self.place}): {self.fix.rstrip('.')}"


@dataclass(frozen=True)
class Assessment:
    issues: Sequence[Issue]
    grade: Literal["A", "B", "C", "D"]
