"""What a text is checked against, and what is concluded of each of its sentences."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from crew.checking.evidence import Evidence, evidence_in
from crew.checking.specifics import Specific
from crew.text.language import shorten
from memory.records import CORRECTION, EDIT, Excerpt, Finding, FindingKind, SentenceKind

GENERAL = "it is general knowledge, which no source of this piece gives"


@dataclass(frozen=True)
class Material:
    excerpts: Sequence[Excerpt]
    language: str = "en"
    # The owner's instructions and feedback. They are a source for names, and for nothing else.
    asked: str = ""
    banned: Sequence[str] = ()

    @cached_property
    def evidence(self) -> Evidence:
        return evidence_in(self.excerpts)

    @cached_property
    def corrections(self) -> list[Excerpt]:
        return [excerpt for excerpt in self.excerpts if excerpt.title == CORRECTION]

    @cached_property
    def told(self) -> list[str]:
        """All that the owner has said or written."""
        theirs = (excerpt for excerpt in self.excerpts if excerpt.is_owners or excerpt.kind in ("note", "post"))
        return [" ".join(self.evidence.texts[excerpt.number] for excerpt in theirs)]

    @cached_property
    def edits(self) -> dict[int, str]:
        """The words that the owner typed into the draft. They back themselves, and not the sentence around them."""
        return {excerpt.number: excerpt.text for excerpt in self.excerpts if excerpt.title == EDIT}


@dataclass(frozen=True)
class Fault:
    kind: FindingKind
    reason: str
    # What the source says instead.
    excerpt: str = ""
    severity: Literal["problem", "doubt"] = "problem"
    # What no source has, if that is the fault.
    missing: Specific | None = None


@dataclass(frozen=True)
class Verdict:
    kind: SentenceKind
    cites: Sequence[int] = ()
    faults: Sequence[Fault] = ()
    is_asked_for: bool = False
    # A web search that might find it a source.
    look_up: str = ""

    def finding(self, sentence: str) -> Finding | None:
        faults = [fault for fault in self.faults if fault.severity == "problem"] or self.faults
        if not faults:
            return None
        reason = "; ".join(dict.fromkeys(fault.reason for fault in faults))
        excerpt = shorten(next((fault.excerpt for fault in faults if fault.excerpt), ""), 300)
        return Finding(faults[0].severity, sentence, reason, excerpt, faults[0].kind, self.is_asked_for)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
