"""Writes the first draft: all of it in one call, or a section a call for a small model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from crew.checking.citing import cite
from crew.checking.kinds import is_an_experience
from crew.checking.sentences import plain, sentences
from crew.editorial.brief import Brief
from crew.editorial.draft import Draft
from crew.editorial.research import SUBJECT
from crew.editorial.tidying import parse_article, tidy_section, without_reference_list, without_repeats
from crew.language import LANGUAGES, content_roots, coverage, shorten, word_count
from crew.staff import Job, Staff
from memory.records import Excerpt

SECTION_WORDS = 80
# Given more than this at once, a small model loses most of it.
MOST_SECTION_WORDS = 150
SHORTEST_SECTION = 40
# The share of the words of each of the owner's sentences that a copy-edit should keep.
LEAST_KEPT = 0.7
EXTRAS = re.compile(r"(?im)^\W*(other titles|description)\W*:\**(.*)\n?")


class Headline(BaseModel):
    titles: list[str] = Field(min_length=1, max_length=3)
    description: str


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


def write_draft(brief: Brief, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> Draft:
    small = staff.model(job).small
    length = brief.words or _natural_length(excerpts, small)
    writer = _Writer(brief, brief.title or excerpts[0].title, LANGUAGES.get(job.language, "English"), staff, job)
    return writer.in_sections(excerpts, length) if small else writer.at_once(excerpts, length)


@dataclass(frozen=True)
class _Writer:
    brief: Brief
    title: str
    language: str
    staff: Staff
    job: Job

    def at_once(self, excerpts: Sequence[Excerpt], length: int) -> Draft:
        answer = self._ask(Unit("article", excerpts, length))
        extras = {name.lower(): plain(text).strip() for name, text in EXTRAS.findall(answer)}
        title, body = parse_article(without_reference_list(EXTRAS.sub("", answer).strip()), self.title)
        other_titles = re.findall(r"[^|\s][^|]*(?<! )", extras.get("other titles", ""))
        return Draft(title, cite(body, excerpts), extras.get("description", ""), other_titles)

    def in_sections(self, excerpts: Sequence[Excerpt], length: int) -> Draft:
        units = _sections(excerpts, length)
        parts = [cite(self._section(unit, headed=len(units) > 1), unit.excerpts) for unit in units]
        _, body = parse_article("\n\n".join(parts), self.title)
        body = cite(without_repeats(body, " ".join(excerpt.text for excerpt in excerpts)), excerpts)
        text = shorten(" ".join(sentence.text for sentence in sentences(body) if not sentence.is_heading), 700)
        task = self.staff.prompts("headline", text=text, language=self.language)
        headline = self.staff.ask_for(Headline, self.job, task, 250)
        titles = [candidate.strip(' "“”.') for candidate in headline.titles]
        if self.language == "English":
            titles.insert(0, self.title)
        # An angle's headline was chosen by the owner. Otherwise the plainest wins: the one most in the text's words.
        if not self.brief.angles:
            titles.sort(key=lambda candidate: (":" in candidate) - coverage(candidate, f"{self.brief.subject} {body}"))
        return Draft(titles[0], body, headline.description, titles[1:3])

    def _section(self, unit: Unit, *, headed: bool) -> str:
        def write(unit: Unit) -> str:
            answer = self._ask(unit, self.staff.prompts.examples(unit.kind))
            return tidy_section(answer, unit.material, unit.words, headed=headed, advice=unit.kind != "section")

        text = write(unit)
        keeps_the_words = unit.kind == "section" and self.language == "English" and not unit.must_condense
        if keeps_the_words and not self.brief.restyles and _loses_details(unit.material, text):
            # It has retold the owner's story, and lost details in doing so.
            return max(text, write(replace(unit, verbatim=True)), key=lambda text: coverage(unit.material, text))
        return text

    def _ask(self, unit: Unit, examples: Sequence[tuple[str, str]] = ()) -> str:
        task = self.staff.prompts(unit.kind, brief=self.brief, title=self.title, unit=unit, language=self.language)
        return self.staff.ask(self.job, task, tokens_for(unit.words), history=examples)


def _loses_details(material: str, text: str) -> bool:
    said = (sentence.text for sentence in sentences(material) if len(content_roots(sentence.text)) > 3)
    return any(coverage(sentence, text) < LEAST_KEPT for sentence in said)


def tokens_for(words: int) -> int:
    """Generous, since an answer that is cut off is of no use at all."""
    return 500 + 4 * words


def _natural_length(excerpts: Sequence[Excerpt], small: bool) -> int:
    """About as long as the material. Padding is where invention starts."""
    said = _size([excerpt for excerpt in excerpts if excerpt.is_owners])
    read = _size(excerpts) - said
    # Where the owner has told a story, it stays the larger part.
    material = 1.1 * said + min(0.8 * read, 0.7 * said if said > SHORTEST_SECTION else read)
    return int(round(min(700, material) if small else min(1000, max(250, material)), -1))


def _sections(excerpts: Sequence[Excerpt], length: int) -> list[Unit]:
    """The owner's words in their own order, then what the other sources add.

    The two are never mixed, because a small model retells whatever it reads as the owner's own experience.
    """
    said = [excerpt for excerpt in excerpts if excerpt.is_owners and excerpt.title != SUBJECT]
    # With nothing said, a note that tells what the owner did is the story. It would make no sense as advice.
    said = said or [excerpt for excerpt in excerpts if excerpt.kind == "note" and is_an_experience(excerpt.text)]
    read = [excerpt for excerpt in excerpts if not excerpt.is_owners and excerpt not in said]
    own_words = min(length, round(1.1 * _size(said)))
    count = max(round(own_words / SECTION_WORDS), math.ceil(_size(said) / MOST_SECTION_WORDS), min(2, own_words // 45))
    units = [Unit("section", run, round(own_words * _size(run) / _size(said))) for run in _runs(said, count)]
    spare = length - own_words
    if read and (spare >= SHORTEST_SECTION or not units):
        words = min(max(spare, SHORTEST_SECTION), round(1.5 * _size(read)))
        runs = _runs(read, math.ceil(words / MOST_SECTION_WORDS))
        units += [Unit("advice", run, int(round(words * _size(run) / _size(read), -1))) for run in runs]
        spare -= words
    if said and spare >= SHORTEST_SECTION:
        # The rest of the length goes to what the owner's story teaches.
        runs = _runs(said, math.ceil(spare / MOST_SECTION_WORDS))
        units += [Unit("lessons", run, min(MOST_SECTION_WORDS, int(round(spare / len(runs), -1)))) for run in runs]
    return units


def _runs(excerpts: list[Excerpt], count: int) -> list[list[Excerpt]]:
    """Up to `count` runs of neighbours, of about equal size."""
    runs: dict[int, list[Excerpt]] = {}
    total, before = _size(excerpts) + 1, 0
    for excerpt in excerpts:
        size = word_count(excerpt.text)
        runs.setdefault(int((before + size / 2) / total * count), []).append(excerpt)
        before += size
    return list(runs.values())


def _size(excerpts: Sequence[Excerpt]) -> int:
    return sum(word_count(excerpt.text) for excerpt in excerpts)
