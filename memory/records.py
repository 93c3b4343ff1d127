"""A piece, what was read for it, and its versions."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from memory.messages import GONE
from memory.work import Assessment, Brief, Feedback, Prose, Wish

# A citation in a version's text is a mark such as e3 between these two. Unicode keeps them out of all real text.
MARK_OPENS, MARK_CLOSES = "\ufdd0", "\ufdd1"
MARKS_AS_BRACKETS = str.maketrans(MARK_OPENS + MARK_CLOSES, "[]")

FindingKind = Literal[
    "figure",
    "name",
    "quotation",
    "link",
    "banned",
    "experience",
    "unsourced",
    "meaning",
    "lost",
    "length",
    "style",
    "other",
]
# A sourced fact, the owner's own statement, worked out from sources, general knowledge, or not a claim.
SentenceKind = Literal["sourced", "own", "derived", "general", "none"]


class State(StrEnum):
    BRIEFING = "briefing"
    RESEARCHING = "researching"
    DRAFTING = "drafting"
    CHECKING = "checking"
    REVISING = "revising"
    ASKING = "asking"  # there was nothing to go on
    CHOOSING = "choosing"  # an angle
    WAITING = "waiting"  # for the owner's approval
    PAUSED = "paused"  # a stage failed
    RELEASING = "releasing"
    PUBLISHED = "published"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    PARKED = "parked"  # an idea or a draft, kept for later


WRITING = (State.BRIEFING, State.RESEARCHING, State.DRAFTING, State.CHECKING, State.REVISING)
STANDING = {
    State.ASKING: "waiting for your answer",
    State.CHOOSING: "waiting for you to choose an angle",
    State.RELEASING: "approved and on its way out",
    State.PARKED: "kept for later",
}
# The origins of a version that no model has had a hand in.
BY_HAND = ("submitted", "edited by hand")
# The title of an excerpt that the owner added later. It outranks what they said first.
CORRECTION = "Your correction"
# The title of an excerpt that holds words which the owner typed into a draft.
EDIT = "Your edit"
# The place of an excerpt that a recipe passed on from the piece's `notes`.
PASSED_ON = "Your notes, through a recipe"
# The start of the place of whatever an outside tool has returned.
OUTSIDE = "outside tool/"
UNTITLED = "Untitled"
SET_ASIDE = (State.REJECTED, State.CANCELLED, State.PARKED)
OPEN = (*WRITING, State.ASKING, State.CHOOSING, State.WAITING, State.PAUSED)


@dataclass(frozen=True)
class Excerpt:
    # "confirmed" is a sentence that the owner vouched for, and "post" is from their own blog.
    kind: Literal["owner", "confirmed", "note", "forward", "web", "post"]
    text: str
    title: str = ""
    place: str = ""
    number: int = 0
    # The text as it was read, if `text` is a translation.
    original: str = ""
    # Why a claim that rests on this alone is weakly sourced.
    caveat: str = ""
    date: str = ""

    @property
    def is_owners(self) -> bool:
        return self.kind in ("owner", "confirmed")

    @property
    def is_public(self) -> bool:
        """Only then is its source ever named to readers, and its place an address."""
        return self.kind in ("web", "post")


@dataclass(frozen=True)
class Finding:
    # A problem needs "approve anyway". A doubt is only shown.
    severity: Literal["problem", "doubt"]
    sentence: str
    reason: str
    excerpt: str = ""
    kind: FindingKind = "other"
    # The owner asked for what the sentence tells, so it is theirs to change.
    is_asked_for: bool = False


@dataclass(frozen=True)
class Repair:
    """A change that the checker had made before the owner saw the draft."""

    # What was wrong, with the sentence as it was.
    finding: Finding
    # Empty if the sentence was taken out.
    new: str
    # Then it had followed this sentence, with this between them.
    after: str = ""
    gap: str = " "
    # And it had come before this one.
    before: str = ""


@dataclass(frozen=True)
class Remark:
    """A reviewer's advice. It holds nothing up."""

    reviewer: str
    # Empty if it is about the whole.
    sentence: str
    advice: str
    # The places of the notes that the reviewer had looked up.
    notes: Sequence[str] = ()
    # Then `advice` is why the reviewer could not read the draft.
    has_failed: bool = False


@dataclass(frozen=True)
class Version:
    title: str
    body: str  # Markdown, with citation marks
    description: str = ""
    image: str = ""
    findings: Sequence[Finding] = ()
    # "written", "feedback", "edited by hand", "submitted" or "weekly review".
    origin: str = ""
    # What the checker and the editor have to say beyond their findings.
    report: Sequence[str] = ()
    other_titles: Sequence[str] = ()
    image_alt: str = ""
    meaning_checked: bool = False
    # What the owner's own file began with, fences included.
    front_matter: str = ""
    # Each sentence's kind, by `sentence_key`.
    kinds: Mapping[str, SentenceKind] = field(default_factory=dict)
    repairs: Sequence[Repair] = ()
    # The writer's word to the owner: what it lacked, or left out.
    note: str = ""
    # A reviewer with nothing to say has one remark with no advice.
    reviews: Sequence[Remark] = ()
    # The number of the version that it was made from, if that is known.
    parent: int = 0
    number: int = 0

    @property
    def digest(self) -> str:
        """What an approval is bound to. Approvals given in the first release were for marks in square brackets."""
        parts = [self.title, self.body.translate(MARKS_AS_BRACKETS), self.description, self.image, self.image_alt]
        content = json.dumps([*parts, self.front_matter] if self.front_matter else parts)
        return hashlib.sha256(content.encode()).hexdigest()

    def kind_of(self, sentence: str) -> SentenceKind | None:
        return self.kinds.get(sentence_key(sentence))

    @property
    def advice(self) -> list[Remark]:
        """As it is numbered for the owner."""
        return [remark for remark in self.reviews if remark.advice and not remark.has_failed]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "problem"]


def sentence_key(sentence: str) -> str:
    """It keeps none of the words, which may have to be withheld later."""
    return hashlib.sha256(sentence.encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Candidate:
    # Problems, faults of the whole, and the editor's grade. The lower is the better.
    rank: tuple[int, int, str]
    version: Version


@dataclass(frozen=True)
class Work:
    """A first draft on its way through checking and editing."""

    draft: Prose | None = None
    revisions: int = 0
    assessment: Assessment | None = None
    best: Candidate | None = None
    repairs: Sequence[Repair] = ()


@dataclass(frozen=True)
class Piece:
    id: int
    state: State
    # Counts the moves, so that work begun before a move cannot be stored after it.
    step: int
    chat: str
    cause: int | None
    writer: str
    title: str
    said: str
    forwarded: str
    brief: Brief
    draft: Work
    # What the owner should know about how it was made, such as a page that could not be read.
    remarks: list[str]
    feedback: list[Feedback]
    wish: Wish | None
    version: int
    paused_in: str
    slug: str
    tags: list[str]
    # Empty leaves them to the front matter and the site's habits.
    categories: list[str]
    updated_at: float
    own_draft: str
    language: str
    parent: int | None
    recipe: str
    # The recipe or assistant whose words `said` holds, if they are not the owner's.
    passed_by: str
    # The notes that a recipe had read, or that the owner attached.
    notes: list[str]
    # The one channel that it is for, or nothing for an article on the blog.
    channel: str
    # Unlike the id, it is never used again after a restore.
    key: str

    @property
    def label(self) -> str:
        return f"#{self.id} “{self.title}”"

    @property
    def standing(self) -> str:
        """Its state, in the owner's words."""
        return "being written" if self.state in WRITING else STANDING.get(self.state, self.state)

    @property
    def has_confidences(self) -> bool:
        """If so, an earlier version may tell what has since been taken out for that reason."""
        return bool(self.brief.off_the_record or self.brief.unmentionable) or GONE in self.said

    @property
    def passes_on_notes(self) -> bool:
        return bool(self.recipe and self.notes)
