"""A small model edits and never pads: the post is the owner's words, tidied, and then what their notes add."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from crew.checking.citing import cite
from crew.checking.evidence import evidence_in, subject_of
from crew.checking.sentences import Sentence, plain, rewrite, sentences, with_marks
from crew.editorial.dictation.tidying import COPY_EDITOR, copy_edited
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request
from crew.editorial.repair import corrections
from crew.editorial.research import SUBJECT
from crew.editorial.shortening import cut_to, prose_words
from crew.editorial.tidying import is_meta, tidy_section
from crew.editorial.writers.commission import Commission, language_of
from crew.editorial.writers.paragraphs import in_paragraphs, phrases_of
from crew.editorial.writers.reporting import report_on
from crew.editorial.writers.section_revision import revise_by_section
from crew.learning.house_style import HouseStyle
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, detect_language, quote_from, shorten, word_count
from memory.records import Excerpt, Finding
from memory.work import Brief

NOTES_ALONE = 400
CLOSING_WORDS = 30
# A longer post gets a heading for about every so many words.
LONGEST_WITHOUT_HEADINGS, SECTION_WORDS = 500, 220
# Where the owner has told a story, it stays the larger part.
MOST_FROM_NOTES = 0.7
ALREADY_SAID = 0.8
SHORT_OF_THE_AIM = 0.85
ANNOUNCING = content_roots("okay, I want to write or talk about this post")
MOST_PHRASES = 25


class Questions(BaseModel):
    questions: list[str] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})


@dataclass(frozen=True)
class SmallWriter:
    staff: Staff
    job: Job

    def write(self, commission: Commission) -> Draft:
        brief, excerpts = commission.brief, commission.excerpts
        if commission.basis:
            return Draft(commission.basis.title, f"{commission.basis.title}\n\n{commission.basis.description}")
        said = [excerpt for excerpt in excerpts if excerpt.is_owners and excerpt.title != SUBJECT]
        story = " ".join(excerpt.text for excerpt in said)
        if detect_language(story, self.job.language) != self.job.language:
            story = " ".join(copy_edited(e.text, language_of(self.job), self.staff, self.job) for e in said)
        # An opening that only names the subject has become the title.
        first, *rest = sentences(story) or [Sentence(0, 0, "")]
        subject, announces = content_roots(first.text) - ANNOUNCING, content_roots(first.text) & ANNOUNCING
        opens_with_the_title = bool(rest and announces and subject) and subject <= content_roots(brief.title)
        story = story[rest[0].start :] if opens_with_the_title else story
        told = sentences(story)
        if brief.words and word_count(story) > brief.words / SHORT_OF_THE_AIM:
            story = cut_to(story, brief.words, dict.fromkeys(content_roots(story), 1))
        cut = [sentence.text for sentence in told if sentence.text not in story]
        paragraphs = self._with_headings(in_paragraphs(story)) if story else []
        own = cite("\n\n".join(paragraphs), said)
        room = brief.words - word_count(story) if brief.words else MOST_FROM_NOTES * word_count(story) or NOTES_ALONE
        others = [excerpt for excerpt in excerpts if excerpt.kind in ("web", "forward", *["post"] * bool(brief.posts))]
        parts = [own, *_from_notes(excerpts, story, room), *report_on(others, self.staff, self.job)]
        body = "\n\n".join(filter(None, parts))
        title = brief.title if opens_with_the_title else self._title(brief, plain(own or body), others)
        notes = [f"Your opening, “{first.text}”, became the title."] if opens_with_the_title else []
        if cut:
            notes.append(f"To come near {brief.words} words I left out: “{' '.join(cut)}”")
        return Draft(title, body, note=" ".join([*notes, *self._what_it_lacks(body, brief)]))

    def revise(self, draft: Draft, request: Request, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        revised = revise_by_section(draft, request, excerpts, self.staff, self.job)
        # Its titles are phrases of the text, and would go on telling what was taken out.
        lost = content_roots(plain(draft.body)) - content_roots(plain(revised.body))
        is_its_own = draft.title == brief.title or quote_from(plain(draft.body), draft.title)
        if request.cuts and is_its_own and revised.title == draft.title and content_roots(draft.title) & lost:
            return replace(revised, title=self._best_phrase(plain(revised.body)))
        return revised

    def corrections(self, draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt]) -> dict[str, str]:
        closest = {excerpt for problem in problems for excerpt in evidence_in(excerpts).nearest(problem.sentence)[:1]}
        corrected = corrections(draft, problems, [e for e in excerpts if e in closest], self.staff, self.job)
        return {old: _believable(old, new, draft, excerpts) for old, new in corrected.items()}

    def close(self, draft: Draft, style: HouseStyle) -> Draft:
        """It cannot tell which passage is the last, so the ending is a call of its own."""
        if not style.closing_kind:
            return draft
        answer = self.staff.ask(self.job, self.staff.prompts("closing", draft=draft, kind=style.closing_kind), 200)
        return replace(draft, body=f"{draft.body}\n\n{tidy_section(answer, '', CLOSING_WORDS)}")

    def follow_rule(
        self, draft: Draft, rule: str, brief: Brief, excerpts: Sequence[Excerpt], held: HouseStyle | None
    ) -> Draft:
        """`held` is given if code can hold the rule, and the draft then needs no rewriting."""
        return self.close(draft, held) if held else self.revise(draft, Request(rule), brief, excerpts)

    def _with_headings(self, paragraphs: list[str]) -> list[str]:
        if sum(map(word_count, paragraphs)) <= LONGEST_WITHOUT_HEADINGS:
            return paragraphs
        starts = itertools.accumulate(map(word_count, paragraphs), initial=0)
        sections: dict[int, list[str]] = {}
        for paragraph, start in zip(paragraphs, starts, strict=False):
            sections.setdefault(start // SECTION_WORDS, []).append(paragraph)
        first, *others = sections.values()
        return [*first, *(part for rest in others for part in (f"## {self._best_phrase(' '.join(rest))}", *rest))]

    def _title(self, brief: Brief, text: str, sources: Sequence[Excerpt]) -> str:
        """In the owner's own words, and never a source's headline. An angle's was chosen by the owner."""
        is_theirs = coverage(brief.title, f"{brief.subject} {text}") == 1 and ":" not in brief.title
        is_theirs &= bool(subject_of(brief.title) & subject_of(text))
        # The model may take a note's first words for its title, though they were only an aside.
        is_theirs &= all(coverage(aside, brief.title) < 1 for aside in brief.asides)
        is_a_headline = any(coverage(source.title, brief.title) >= ALREADY_SAID for source in sources)
        return brief.title if brief.angles or (is_theirs and not is_a_headline) else self._best_phrase(text)

    def _best_phrase(self, text: str) -> str:
        if len(phrases := phrases_of(text)[:MOST_PHRASES]) < 2:
            return phrases[0] if phrases else shorten(text, 50)
        one_of: Any = Literal[tuple(phrases)]
        task = self.staff.prompts("best_phrase", phrases=phrases)
        answer: Any = self.staff.ask_for(
            create_model("Title", best_title=(one_of, ...)), self.job, task, 60, system=COPY_EDITOR
        )
        return str(answer.best_title)

    def _what_it_lacks(self, body: str, brief: Brief) -> list[str]:
        words = prose_words(body)
        if not brief.words or brief.may_be_shorter or words >= SHORT_OF_THE_AIM * brief.words:
            return []
        task = self.staff.prompts("questions", text=shorten(plain(body), 1200), language=language_of(self.job))
        questions = self.staff.ask_for(Questions, self.job, task, 200, system=COPY_EDITOR).questions[:3]
        lack = f"You asked for {brief.words} words, and there is material for {words}."
        asked = [question for question in questions if question.endswith("?")]
        return [lack, *(["Your answers to these would add to it:", *asked] if asked else ())]


def _from_notes(excerpts: Sequence[Excerpt], story: str, room: float) -> list[str]:
    """Each passage is the owner's own writing, so it goes in as it stands and whole, or not at all."""
    added = []
    for note in (excerpt for excerpt in excerpts if excerpt.kind == "note"):
        if room > word_count(note.text) / 2 and coverage(note.text, story) < ALREADY_SAID:
            room -= word_count(note.text)
            marked = {sentence: with_marks(sentence.text, [note.number]) for sentence in sentences(note.text)}
            added.append(rewrite(note.text, marked))
    return added


def _believable(old: str, new: str, draft: Draft, excerpts: Sequence[Excerpt]) -> str:
    """Asked to correct a sentence, a small model may write another. The owner's own is better, or none."""
    if new != old and coverage(new, old) >= 0.5 and word_count(new) <= word_count(old) + 3 and not is_meta(new, old):
        return new
    rest = plain(draft.body).replace(old, "")
    told = [s.text for excerpt in excerpts if excerpt.is_owners and not excerpt.title for s in sentences(excerpt.text)]
    untold = [text for text in told if coverage(text, rest) < 0.5 and coverage(text, old) >= 0.25]
    return max(untold, key=lambda text: coverage(text, old), default="")
