"""What a piece of feedback asks for. A model reads it, and the owner's own words are what the writer gets."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from crew.checking.figures import figures
from crew.checking.sentences import plain, sections
from crew.checking.specifics import specifics
from crew.editorial.brief import within_limits
from crew.editorial.off_the_record import as_said, without
from crew.editorial.parts import parts_of
from crew.team.staff import Job, Staff
from crew.text.language import quote_from, shorten, word_count

Change = Literal["shorten", "halve", "lengthen", "add my fact", "remove something", "new title", "reword"]
Place = Literal["not said", "the start", "the end"]
# So many words of a correction are a whole sentence that the owner has dictated.
WHOLE_SENTENCE = 6
SHARES: dict[Change, float] = {"halve": 0.5, "shorten": 0.7, "lengthen": 1.4}


class Reading(BaseModel):
    changes: list[Change] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})
    # The number of the one part that it is about, or 0.
    part: int
    words: int
    facts: list[str] = Field(json_schema_extra={"maxItems": 5})


class FullReading(Reading):
    """For a large model."""

    confidences: list[str] = Field(
        [], description="Remarks that I make in confidence and that ask for no change, copied exactly. Seldom any."
    )


class SecondLook(BaseModel):
    it_is: Literal[
        "new information",
        "a correction",
        "a wish to remove something",
        "a wish to have something back",
        "a wish about the writing",
    ]
    wrong: str
    right: str
    where: Place = "not said"


@dataclass(frozen=True)
class Correction:
    # As the feedback names it, if it does.
    wrong: str
    right: str
    # The owner's whole statement.
    fact: str


@dataclass(frozen=True)
class Request:
    text: str
    changes: tuple[Change, ...] = ("reword",)
    # The one part of the draft that it is about, if it is not about the whole.
    part: str = ""
    # The words that the owner selected.
    passage: str = ""
    words: int | None = None
    # What the owner asserts in it, in their own words. "Remove the 73%" asserts nothing.
    facts: tuple[str, ...] = ()
    # Those of the facts that take the place of something in the draft. Only a small model needs them apart.
    corrections: tuple[Correction, ...] = ()
    # These two are also read only for a small model, since code then does the work.
    where: Place = "not said"
    restores: bool = False
    # What the owner said in confidence along with it, which is not in `text`.
    confidences: tuple[str, ...] = ()

    def length(self, now: int) -> int | None:
        """The length that it asks for, of a text that has `now` words."""
        share = next((SHARES[change] for change in self.changes if change in SHARES), None)
        return self.words or (int(now * share) if share else None)

    @property
    def cuts(self) -> bool:
        return "remove something" in self.changes


def read_feedback(text: str, body: str, staff: Staff, job: Job) -> Request:
    if text.lower() in ("shorter", "longer"):
        return Request(text, ("shorten" if text.lower() == "shorter" else "lengthen",))
    # With the opening before the first heading, which "the intro" means.
    parts = sections(body) if len(sections(body)) > 1 else parts_of(body, "paragraph")
    task = staff.prompts("feedback", feedback=text, parts=[shorten(plain(part), 60) for part in parts])
    schema = FullReading if staff.profile(job).sorts_reliably else Reading
    reading = staff.ask_for(schema, job, task, 300 + len(text) // 2, staff.prompts.examples("feedback"))
    # A small model may make up a number.
    has_a_length = reading.words and (staff.profile(job).sorts_reliably or figures(text))
    confidences = as_said(getattr(reading, "confidences", []), text)
    # Feedback such as "my illness is private" is no aside, and the writer must hear it.
    if not word_count(rest := without(confidences, text, "")):
        confidences, rest = [], text
    text = rest.replace("()", "").strip()
    request = Request(
        text,
        tuple(reading.changes) or ("reword",),
        parts[reading.part - 1] if 1 <= reading.part <= len(parts) else "",
        words=within_limits(reading.words) if has_a_length else None,
        facts=tuple(dict.fromkeys(filter(None, (quote_from(text, fact) for fact in reading.facts)))),
        confidences=tuple(confidences),
    )
    return request if staff.profile(job).sorts_reliably else _looked_at_again(request, staff, job)


def wants_something_back(text: str, staff: Staff, job: Job) -> bool:
    return _second_look(text, staff, job).it_is == "a wish to have something back"


def _second_look(text: str, staff: Staff, job: Job) -> SecondLook:
    task = staff.prompts("instruction", sentence=text)
    return staff.ask_for(SecondLook, job, task, 120, staff.prompts.examples("feedback_fact"), "You sort feedback.")


def _looked_at_again(request: Request, staff: Staff, job: Job) -> Request:
    """A small model takes a complaint for a fact, and a correction for a wish. It does better with no draft."""
    others = tuple(change for change in request.changes if change in (*SHARES, "new title"))
    if "new title" in others:
        # "That title is not mine" is no wish to have a sentence taken out.
        return replace(request, changes=others, facts=())
    if others == request.changes and not request.facts:
        return request
    look = _second_look(request.text, staff, job)
    request = replace(request, where=look.where)
    if look.it_is == "a wish to have something back":
        return replace(request, changes=(), facts=(), restores=True)
    # Words lost are worse than a wish half met.
    if request.text.lower().startswith("add "):
        return replace(request, changes=("add my fact",) if request.facts else ("reword",))
    if look.it_is == "a wish to remove something":
        # The model calls a cut a shortening too, and a second sentence would go.
        return replace(request, changes=("remove something",), words=None, facts=())
    if look.it_is == "a wish about the writing":
        return replace(request, changes=others or ("reword",), facts=())
    right = quote_from(request.text, look.right)
    is_particular = look.wrong or specifics(f"it is {right}") or word_count(right) >= WHOLE_SENTENCE
    if look.it_is == "new information" or not is_particular:
        return replace(request, changes=(*others, "add my fact")) if request.facts else request
    fact = next((fact for fact in request.facts if right in fact), request.text)
    correction = Correction(quote_from(request.text, look.wrong), right, fact)
    return replace(request, changes=(*others, "add my fact"), facts=(fact,), corrections=(correction,))
