"""Separates what to say from how to say it, and from what was never meant for the article."""

import re
from dataclasses import asdict

from pydantic import BaseModel, Field
from text_to_num import alpha2digit

from crew.checking.specifics import specifics
from crew.editorial.dictation import sort_sentences
from crew.language import content_roots, coverage, word_count
from crew.routing.intent import LEAD_IN, PIECE
from crew.staff import Job, Staff

ERRAND = re.compile(
    r"(?i)\bI (have to|need to|must|gotta) ((pick up|buy|call|ring|book|email)\b|.*\b(tomorrow|later|tonight)\W*$)"
)
MAY_BE_LEFT_OUT = re.compile(
    r"(?i)\b(I (have|need|must|should|ought|gotta|got) |I['’]ve got to|forget|tomorrow|sorry|excuse me|one sec|doorbell"
    r"|that['’]s (it|all)|the (post|piece|article|tone|title)|readers|audience|words|^(keep|make) it)"
)
# "Keep it short" is a ceiling, and no reason to pad.
CEILING = re.compile(
    r"(?i)^(?!.*\bwords?\b).*\b(short|brief|quick)\b|\b(under|at most|no more than|max\w*) [\w ,-]+words"
)
SHORTEST_STORY = 40
INFORMAL = "keep tone friendly warm casual informal personal light conversational chatty nice fairly"


class Angle(BaseModel):
    headline: str
    outline: list[str] = Field(max_length=4)
    sources: list[int] = Field(max_length=8)


class Brief(BaseModel):
    title: str = ""
    # What the owner said that it should be about, if they did.
    subject: str = ""
    # The owner's own sentences, in order, less fillers.
    points: list[str] = []
    instructions: list[str] = []
    asides: list[str] = []
    queries: list[str] = []
    web_queries: list[str] = []
    # Each a name with its intended sense, as in "Mercury planet".
    entities: list[str] = []
    languages: list[str] = []
    angles: list[Angle] = []
    outline: list[str] = []

    @property
    def words(self) -> int | None:
        """The length that was asked for."""
        instructions, told = " ".join(self.instructions), word_count(" ".join(self.points))
        length = asked_length(instructions)
        capped = length and told > SHORTEST_STORY and CEILING.search(instructions)
        return min(length, round(told * 1.2)) if length and capped else length

    @property
    def manner(self) -> str:
        """Tone and audience alone: length and subject are for the whole piece, not for each part of it."""
        parts = []
        for instruction in self.instructions:
            text = alpha2digit(re.sub(f"(?i)^{LEAD_IN}", "", instruction), "en")
            text = re.sub(r"(?i)[, ]*(aim for|about|around|under|roughly)? ?[\d,]+[ -]words?| \w+ …", "", text)
            if content_roots(re.sub(rf"(?i)\b({PIECE}|write|draft|keep|turn|short)\b", "", text)):
                parts.append(text)
        return " ".join(parts)

    @property
    def restyles(self) -> bool:
        """Speech is informal already. Told to make it more so, a small model changes what it says."""
        return bool(content_roots(self.manner) - content_roots(INFORMAL))

    @property
    def unmentionable(self) -> list[str]:
        """The names in "don't mention Karen"."""
        pattern = r"(?i:(?:don['’]t|do not|never) (?:mention|name)) ([A-Z][\w-]+(?: [A-Z][\w-]+)*)"
        return re.findall(pattern, " ".join(self.instructions))


class Reading(BaseModel):
    title: str
    queries: list[str] = Field(max_length=3)
    entities: list[str] = Field([], max_length=3)
    web_queries: list[str] = Field([], max_length=3)
    instructions: list[int] = Field(max_length=12)
    asides: list[int] = Field(max_length=12)


def make_brief(said: str, staff: Staff, job: Job) -> Brief:
    """Code takes what it is sure of. The model then points at sentences, and so cannot alter them."""
    brief = Brief(**asdict(sort_sentences(said)))
    if not brief.points and not brief.subject:
        return brief
    reading = staff.ask_for(
        Reading, job, staff.prompts("brief", brief=brief), max_tokens=250, history=staff.prompts.examples("brief")
    )
    points = []
    for number, point in enumerate(brief.points, 1):
        marked = number in reading.asides + reading.instructions
        if staff.model(job).small:
            # A small model marks the heart of a story and misses errands, so the sentence must look the part.
            rest = " ".join([reading.title, *brief.points[: number - 1], *brief.points[number:]])
            marked = bool((MAY_BE_LEFT_OUT if marked else ERRAND).search(point)) and coverage(point, rest) <= 0.25
        if not marked or len(brief.points) < 3:
            points.append(point)
        else:
            instructs = number in reading.instructions and not ERRAND.search(point)
            (brief.instructions if instructs else brief.asides).append(point)
    title = reading.title.strip(' "“”#.')
    brief = brief.model_copy(update={"title": title, "points": points or brief.points, "queries": reading.queries})
    wanted = {
        "web_queries": reading.web_queries or ([brief.subject] if not brief.points else []),
        "entities": reading.entities,
    }
    small = staff.model(job).small
    return brief.model_copy(update={name: _for_the_web(queries, brief, small) for name, queries in wanted.items()})


def _for_the_web(queries: list[str], brief: Brief, small: bool) -> list[str]:
    """These leave the machine: nothing from an aside, and no name that the material never mentions."""
    material = " ".join([brief.subject, *brief.points])
    personal = sum(bool(re.search(r"\b(I|[Ww]e|[Mm]y|[Oo]ur)\b", point)) for point in brief.points)
    # A small model finds something to look up in any story.
    if small and brief.points and personal >= len(brief.points) / 3:
        return []
    withheld = content_roots(" ".join([*brief.asides, *brief.unmentionable])) - content_roots(material)
    withheld |= content_roots(" ".join(brief.unmentionable))
    return [
        query
        for query in queries
        if not content_roots(query) & withheld
        and all(
            found.occurs_in(material) for found in specifics(query, title_case=query.istitle()) if found.kind == "name"
        )
    ]


def asked_length(instructions: str) -> int | None:
    if count := re.search(r"(\d[\d,]{1,6})[ -]?words?\b", alpha2digit(instructions, "en")):
        return min(5000, max(30, int(count[1].replace(",", ""))))
    if re.search(r"(?i)\b(short|brief|quick)\b", instructions):
        return 200
    return 900 if re.search(r"(?i)(?<!too )\b(long|in-depth|detailed)\b", instructions) else None
