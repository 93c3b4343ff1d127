"""A large model writes the whole article in one call, and revises it by patching only what the feedback concerns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.notation import Notation
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request
from crew.editorial.patches import numbered, patched
from crew.editorial.repair import corrections
from crew.editorial.shortening import prose_words
from crew.editorial.tidying import parse_article, without_reference_list
from crew.editorial.writers.commission import Commission, language_of
from crew.learning.house_style import HouseStyle
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import URL, word_count
from memory.records import Excerpt, Finding
from memory.work import Brief

SHORTEST, LONGEST = 250, 1200
EXTRAS = re.compile(r"(?im)^\W*(other titles|description|note to the owner)\W*:\**(.*)\n?")


@dataclass(frozen=True)
class Unit:
    """As an owner's own prompt may ask for it."""

    excerpts: Sequence[Excerpt]
    words: int


@dataclass(frozen=True)
class LargeWriter:
    staff: Staff
    job: Job

    def write(self, commission: Commission) -> Draft:
        brief, excerpts = commission.brief, commission.excerpts
        title, notation = brief.title or excerpts[0].title, Notation.beside(excerpts)
        unit = Unit(excerpts, brief.words or _natural_length(excerpts, brief))
        task = self.staff.prompts(
            "article",
            commission=commission,
            basis=plain(commission.basis.body) if commission.basis else "",
            brief=brief,
            title=title,
            unit=unit,
            language=language_of(self.job),
            notation=notation,
        )
        answer, extras = _apart(notation.read(self.staff.ask(self.job, task, tokens_for(unit.words + 100))))
        title, body = parse_article(without_reference_list(answer), title)
        other_titles = list(filter(None, map(str.strip, extras.get("other titles", "").split("|"))))
        return Draft(title, body, extras.get("description", ""), other_titles, extras.get("note to the owner", ""))

    def revise(self, draft: Draft, request: Request, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        words = None if request.part else request.length(prose_words(draft.body))
        notation = Notation.beside(excerpts, f"{draft.body} {request.text}")
        task = self.staff.prompts(
            "revise_article",
            draft=draft,
            paragraphs=numbered(notation.shown(draft.body)),
            feedback=request.text,
            instructions=brief.instructions,
            excerpts=excerpts,
            words=words,
            notation=notation,
        )
        room = tokens_for(max(words or 0, word_count(draft.body)))
        answer, extras = _apart(notation.read(self.staff.ask(self.job, task, room)))
        summary, note = extras.get("description") or draft.summary, extras.get("note to the owner", "")
        return replace(patched(draft, answer) if answer else draft, summary=summary, note=note)

    def corrections(self, draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt]) -> dict[str, str]:
        return corrections(draft, problems, excerpts, self.staff, self.job)

    def close(self, draft: Draft, style: HouseStyle) -> Draft:
        """It was given the rules with its task, and has written the ending already."""
        return draft

    def follow_rule(
        self, draft: Draft, rule: str, brief: Brief, excerpts: Sequence[Excerpt], held: HouseStyle | None
    ) -> Draft:
        return self.revise(draft, Request(rule), brief, excerpts)


def _apart(answer: str) -> tuple[str, dict[str, str]]:
    """The text, and the labelled lines after it."""
    extras = {name.lower(): URL.sub("", plain(text)).strip() for name, text in EXTRAS.findall(answer)}
    return EXTRAS.sub("", answer).strip(), extras


def _natural_length(excerpts: Sequence[Excerpt], brief: Brief) -> int:
    """Room to develop what was said. Far beyond that, padding starts, and with it invention."""
    said = sum(word_count(excerpt.text) for excerpt in excerpts if excerpt.is_owners)
    read = sum(word_count(excerpt.text) for excerpt in excerpts) - said
    if brief.form == "link post":
        return SHORTEST
    return min(LONGEST, max(SHORTEST, int(round(1.3 * said + min(0.5 * read, max(said, 400)), -1))))
