"""For a bare idea or a link: three angles to choose from, before anything is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from crew.checking.citing import evidence_of
from crew.checking.exact import mismatches
from crew.commands import Call, Command
from crew.editorial.brief import SHORTEST_STORY, Angle, Brief
from crew.editorial.research import SUBJECT
from crew.editorial.targets import find_target
from crew.language import coverage, shorten, word_count
from crew.staff import Job, Staff
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Reply
from memory.records import Excerpt, Piece, State

JUST_WRITE = re.compile(r"(?i)\bjust write\b|\byou (choose|pick)\b")
DROPS = re.compile(
    r"(?i)[\s,;]*(?:but |and )?(drop|without|skip|remove|add|with|use) sources? ((?:\d{1,3}(?:,| and|,? )*)+)"
)
NUMBER = re.compile(
    r"(?i)(?:angle |number |#|the )?(\d{1,2}|first|second|third)(?: one| angle)?\b[\s,.;:]*(?:please|but|and)?"
)
SAME_ANGLE = 0.8


class Angles(BaseModel):
    angles: list[Angle] = Field(min_length=1, max_length=3)


def wants_angles(setting: str, piece: Piece, brief: Brief) -> bool:
    """A note or a draft carries its own angle."""
    if setting == "never" or piece.own_draft or JUST_WRITE.search(piece.said):
        return False
    return setting == "always" or word_count(" ".join(brief.points)) < SHORTEST_STORY // 2


def propose_angles(brief: Brief, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> list[Angle]:
    sources = sources_of(excerpts)
    room = 900 if staff.model(job).small else 6000
    digests = [(group[0].title, shorten(" ".join(e.text for e in group), room // len(sources))) for group in sources]
    answer = staff.ask_for(Angles, job, staff.prompts("angles", brief=brief, sources=digests), 700)
    angles: list[Angle] = []
    material = "\n".join(map(evidence_of, excerpts))
    for angle in answer.angles:
        if all(coverage(angle.headline, other.headline) < SAME_ANGLE for other in angles):
            used = sorted({number for number in angle.sources if 1 <= number <= len(sources)})
            # The writer follows the outline, so a figure or name made up here would be written up as fact.
            outline = [point for point in angle.outline if not mismatches(point, material, title_case=True)]
            angles.append(
                angle.model_copy(update={"outline": outline, "sources": used or list(range(1, len(sources) + 1))})
            )
    return angles


def present_angles(piece: Piece, angles: Sequence[Angle], excerpts: Sequence[Excerpt]) -> Reply:
    options = [
        f"{number}. **{angle.headline}**: {'; '.join(angle.outline)}".removesuffix(": ")
        + (f" (sources {', '.join(map(str, angle.sources))})" if angle.sources else "")
        for number, angle in enumerate(angles, 1)
    ]
    sources = [
        f"- Source {number}: "
        + (f"{first.title} <{first.place}>" if first.kind == "web" else f"{first.place or first.title} (private)")
        for number, (first, *_) in enumerate(sources_of(excerpts), 1)
    ]
    ask = "Answer with a number, as in “2” or “2, drop source 1”, or with an angle of your own."
    text = "\n\n".join(
        filter(None, [f"**Angles for #{piece.id}**", "\n".join(options), "\n".join(sources), *piece.remarks, ask])
    )
    return Reply(
        text, "question", buttons=[Button(str(n), f"/angle #{piece.id} -- {n}") for n in range(1, len(angles) + 1)]
    )


@dataclass(frozen=True)
class AngleChoice:
    memory: Memory

    def commands(self) -> list[Command]:
        return [Command("angle", "choose one of the offered angles", self.choose)]

    def choose(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.CHOOSING], guess=True).piece
        if piece.state != State.CHOOSING:
            raise InputError(f"{piece.label} is past choosing an angle; give feedback on its draft instead.")
        brief, excerpts = Brief(**piece.brief), self.memory.pieces.excerpts(piece)
        sources, words = sources_of(excerpts), DROPS.sub("", call.argument).strip()
        angle = Angle(headline=brief.title, outline=[words], sources=list(range(1, len(sources) + 1)))
        if chosen := NUMBER.match("1" if JUST_WRITE.search(words) or not words else words):
            number = {"first": 1, "second": 2, "third": 3}.get(chosen[1].lower()) or int(chosen[1])
            if not 1 <= number <= len(brief.angles):
                raise InputError(f"Choose an angle from 1 to {len(brief.angles)}, or describe your own.")
            angle, words = brief.angles[number - 1], chosen.string[chosen.end() :].strip()
        used = set(angle.sources)
        for verb, numbers in DROPS.findall(call.argument):
            named = set(map(int, re.findall(r"\d+", numbers)))
            used = used | named if verb.lower() in ("add", "with", "use") else used - named
        kept = [e for e in excerpts if e.is_owners] + [
            e for n, group in enumerate(sources, 1) if n in used for e in group
        ]
        if all(excerpt.title == SUBJECT for excerpt in kept):
            raise InputError("That would leave nothing to write from; keep at least one source.")
        if words:
            kept.append(Excerpt("owner", words, SUBJECT))
        brief = brief.model_copy(
            update={
                "title": angle.headline,
                "outline": angle.outline,
                "instructions": brief.instructions + ([words] if words and chosen else []),
            }
        )
        self.memory.pieces.forget_excerpts(piece)
        self.memory.pieces.save_excerpts(piece, [replace(excerpt, number=n) for n, excerpt in enumerate(kept, 1)])
        self.memory.pieces.move(
            piece, State.DRAFTING, brief=brief.model_dump(), chat=call.message.chat, cause=call.message.id
        )
        return []


def sources_of(excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    groups: dict[str, list[Excerpt]] = {}
    for excerpt in (excerpt for excerpt in excerpts if not excerpt.is_owners):
        groups.setdefault(excerpt.place, []).append(excerpt)
    return list(groups.values())
