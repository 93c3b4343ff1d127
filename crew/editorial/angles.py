"""For a bare idea or a link: three angles to choose from, before anything is written."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from crew.checking.evidence import evidence_of
from crew.checking.specifics import specifics
from crew.editorial.brief import SHORTEST_STORY
from crew.team.staff import Job, Staff
from crew.text.language import coverage, shorten, word_count
from memory.messages import Reply, button
from memory.records import Excerpt, Piece
from memory.work import Angle, Brief

SAME_ANGLE = 0.8


class Proposed(BaseModel):
    headline: str
    outline: list[str] = Field(max_length=4)
    sources: list[int] = Field(max_length=8)


class Angles(BaseModel):
    angles: list[Proposed] = Field(min_length=1, max_length=3)


def wants_angles(setting: str, piece: Piece) -> bool:
    """A note or a draft carries its own angle."""
    if setting == "never" or piece.own_draft or piece.channel or piece.brief.skip_angles or piece.brief.angles:
        return False
    return setting == "always" or word_count(" ".join(piece.brief.points)) < SHORTEST_STORY // 2


def propose_angles(brief: Brief, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> list[Angle]:
    sources, room = sources_of(excerpts), staff.profile(job).digest_characters
    digests = [(group[0].title, shorten(" ".join(e.text for e in group), room // len(sources))) for group in sources]
    answer = staff.ask_for(Angles, job, staff.prompts("angles", brief=brief, sources=digests), 700)
    angles: list[Angle] = []
    material, every_source = "\n".join(map(evidence_of, excerpts)), range(1, len(sources) + 1)
    for angle in answer.angles:
        if all(coverage(angle.headline, other.headline) < SAME_ANGLE for other in angles):
            used = [number for number in every_source if number in angle.sources]
            # The writer follows the outline, so a figure or name made up here would be written up as fact.
            outline = [
                point
                for point in angle.outline
                if all(found.occurs_in(material) for found in specifics(point, title_case=True))
            ]
            angles.append(Angle(angle.headline, outline, used or list(every_source)))
    return angles


def present_angles(piece: Piece, angles: Sequence[Angle], excerpts: Sequence[Excerpt]) -> Reply:
    options = "\n".join(f"{number}. {_option(angle)}" for number, angle in enumerate(angles, 1))
    sources = "\n".join(f"- Source {n}: {_source(group[0])}" for n, group in enumerate(sources_of(excerpts), 1))
    ask = "Answer with a number, as in “2” or “2, drop source 1”, or with an angle of your own."
    text = "\n\n".join(filter(None, [f"**Angles for #{piece.id}**", options, sources, *piece.remarks, ask]))
    buttons = [button(str(n), "choose_angle", str(n), piece=piece.id, number=n) for n in range(1, len(angles) + 1)]
    buttons[0] = replace(buttons[0], answers=["1", "just write it"])
    return Reply(text, "question", piece.writer, piece.id, buttons=buttons)


def sources_of(excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    groups: dict[str, list[Excerpt]] = {}
    for excerpt in (excerpt for excerpt in excerpts if not excerpt.is_owners):
        groups.setdefault(excerpt.place, []).append(excerpt)
    return list(groups.values())


def _option(angle: Angle) -> str:
    outline = f": {'; '.join(angle.outline)}" if angle.outline else ""
    sources = f" (sources {', '.join(map(str, angle.sources))})" if angle.sources else ""
    return f"**{angle.headline}**{outline}{sources}"


def _source(excerpt: Excerpt) -> str:
    return f"{excerpt.title} <{excerpt.place}>" if excerpt.is_public else f"{excerpt.place or excerpt.title} (private)"
