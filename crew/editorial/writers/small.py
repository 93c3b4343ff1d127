"""A small model is given one section at a time, and code does whatever it can."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from crew.checking.citing import cite
from crew.checking.evidence import evidence_in
from crew.checking.kinds import is_an_experience
from crew.checking.sentences import plain, sentences
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request
from crew.editorial.repair import corrections
from crew.editorial.research import SUBJECT
from crew.editorial.tidying import is_meta, parse_article, tidy_section, without_repeats
from crew.editorial.writers.section_revision import revise_by_section
from crew.editorial.writers.units import SHORTEST_SECTION, Unit, language_of, natural_length, size, write_unit
from crew.learning.house_style import HouseStyle
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, shorten, word_count
from memory.records import Excerpt, Finding
from memory.work import Brief

LONGEST = 700
SECTION_WORDS = 80
# Given more than this at once, a small model loses most of it.
MOST_SECTION_WORDS = 150
CLOSING_WORDS = 30
# The share of the words of each of the owner's sentences that a copy-edit should keep.
LEAST_KEPT = 0.7


class Headline(BaseModel):
    titles: list[str] = Field(min_length=1, max_length=3)
    description: str


@dataclass(frozen=True)
class SmallWriter:
    staff: Staff
    job: Job

    def write(self, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        title, language = brief.title or excerpts[0].title, language_of(self.job)
        units = _sections(excerpts, brief.words or min(LONGEST, natural_length(excerpts)))
        parts = [cite(self._section(unit, brief, title, headed=len(units) > 1), unit.excerpts) for unit in units]
        _, body = parse_article("\n\n".join(parts), title)
        body = cite(without_repeats(body, " ".join(excerpt.text for excerpt in excerpts)), excerpts)
        text = shorten(" ".join(sentence.text for sentence in sentences(body) if not sentence.is_heading), 700)
        headline = self.staff.ask_for(
            Headline, self.job, self.staff.prompts("headline", text=text, language=language), 250
        )
        titles = [candidate.strip(' "“”.') for candidate in headline.titles]
        if language == "English":
            titles.insert(0, title)
        # An angle's headline was chosen by the owner. Otherwise the plainest wins: the one most in the text's words.
        if not brief.angles:
            titles.sort(key=lambda candidate: (":" in candidate) - coverage(candidate, f"{brief.subject} {body}"))
        return Draft(titles[0], body, headline.description, titles[1:3])

    def revise(self, draft: Draft, request: Request, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        return revise_by_section(draft, request, excerpts, self.staff, self.job)

    def corrections(self, draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt]) -> dict[str, str]:
        closest = {excerpt for problem in problems for excerpt in evidence_in(excerpts).nearest(problem.sentence)[:1]}
        corrected = corrections(draft, problems, [e for e in excerpts if e in closest], self.staff, self.job)
        return {old: _believable(old, new, draft, excerpts) for old, new in corrected.items()}

    def close(self, draft: Draft, style: HouseStyle) -> Draft:
        """It cannot tell which section is the last, so the ending is a call of its own."""
        if not style.closing_kind:
            return draft
        answer = self.staff.ask(self.job, self.staff.prompts("closing", draft=draft, kind=style.closing_kind), 200)
        return replace(draft, body=f"{draft.body}\n\n{tidy_section(answer, '', CLOSING_WORDS, headed=False)}")

    def follow_rule(
        self, draft: Draft, rule: str, brief: Brief, excerpts: Sequence[Excerpt], held: HouseStyle | None
    ) -> Draft:
        """`held` is given if code can hold the rule, and the draft then needs no rewriting."""
        return self.close(draft, held) if held else self.revise(draft, Request(rule), brief, excerpts)

    def _section(self, unit: Unit, brief: Brief, title: str, *, headed: bool) -> str:
        def write(unit: Unit) -> str:
            answer = write_unit(unit, brief, title, self.staff, self.job)
            return tidy_section(answer, unit.material, unit.words, headed=headed, advice=unit.kind != "section")

        text = write(unit)
        keeps_the_words = unit.kind == "section" and self.job.language == "en" and not unit.must_condense
        if keeps_the_words and not brief.manner and _loses_details(unit.material, text):
            # It has retold the owner's story, and lost details in doing so.
            return max(text, write(replace(unit, verbatim=True)), key=lambda text: coverage(unit.material, text))
        return text


def _loses_details(material: str, text: str) -> bool:
    said = (sentence.text for sentence in sentences(material) if len(content_roots(sentence.text)) > 3)
    return any(coverage(sentence, text) < LEAST_KEPT for sentence in said)


def _sections(excerpts: Sequence[Excerpt], length: int) -> list[Unit]:
    """The owner's words in their own order, then what the other sources add.

    The two are never mixed, because a small model retells whatever it reads as the owner's own experience.
    """
    said = [excerpt for excerpt in excerpts if excerpt.is_owners and excerpt.title != SUBJECT]
    # With nothing said, a note that tells what the owner did is the story. It would make no sense as advice.
    said = said or [excerpt for excerpt in excerpts if excerpt.kind == "note" and is_an_experience(excerpt.text)]
    read = [excerpt for excerpt in excerpts if not excerpt.is_owners and excerpt not in said]
    own_words = min(length, round(1.1 * size(said)))
    count = max(round(own_words / SECTION_WORDS), math.ceil(size(said) / MOST_SECTION_WORDS), min(2, own_words // 45))
    units = [Unit("section", run, round(own_words * size(run) / size(said))) for run in _runs(said, count)]
    spare = length - own_words
    if read and (spare >= SHORTEST_SECTION or not units):
        words = min(max(spare, SHORTEST_SECTION), round(1.5 * size(read)))
        runs = _runs(read, math.ceil(words / MOST_SECTION_WORDS))
        units += [Unit("advice", run, int(round(words * size(run) / size(read), -1))) for run in runs]
        spare -= words
    if said and spare >= SHORTEST_SECTION:
        # The rest of the length goes to what the owner's story teaches.
        runs = _runs(said, math.ceil(spare / MOST_SECTION_WORDS))
        units += [Unit("lessons", run, min(MOST_SECTION_WORDS, int(round(spare / len(runs), -1)))) for run in runs]
    return units


def _runs(excerpts: list[Excerpt], count: int) -> list[list[Excerpt]]:
    """Up to `count` runs of neighbours, of about equal size."""
    runs: dict[int, list[Excerpt]] = {}
    total, before = size(excerpts) + 1, 0
    for excerpt in excerpts:
        length = word_count(excerpt.text)
        runs.setdefault(int((before + length / 2) / total * count), []).append(excerpt)
        before += length
    return list(runs.values())


def _believable(old: str, new: str, draft: Draft, excerpts: Sequence[Excerpt]) -> str:
    """Asked to correct a sentence, a small model may write another. The owner's own is better, or none."""
    if new != old and coverage(new, old) >= 0.5 and word_count(new) <= word_count(old) + 3 and not is_meta(new, old):
        return new
    rest = plain(draft.body).replace(old, "")
    told = [s.text for excerpt in excerpts if excerpt.is_owners and not excerpt.title for s in sentences(excerpt.text)]
    untold = [text for text in told if coverage(text, rest) < 0.5 and coverage(text, old) >= 0.25]
    return max(untold, key=lambda text: coverage(text, old), default="")
