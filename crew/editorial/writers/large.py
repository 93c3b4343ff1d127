"""A large model writes and revises the whole article in one call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.notation import Notation
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request
from crew.editorial.repair import corrections
from crew.editorial.shortening import prose_words
from crew.editorial.tidying import parse_article, without_reference_list
from crew.editorial.writers.units import Unit, natural_length, write_unit
from crew.learning.house_style import HouseStyle
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import word_count
from memory.records import Excerpt, Finding
from memory.work import Brief

SHORTEST, LONGEST = 250, 1000
EXTRAS = re.compile(r"(?im)^\W*(other titles|description)\W*:\**(.*)\n?")


@dataclass(frozen=True)
class LargeWriter:
    staff: Staff
    job: Job

    def write(self, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        working_title = brief.title or excerpts[0].title
        length = brief.words or min(LONGEST, max(SHORTEST, natural_length(excerpts)))
        answer = write_unit(Unit("article", excerpts, length), brief, working_title, self.staff, self.job)
        extras = {name.lower(): plain(text).strip() for name, text in EXTRAS.findall(answer)}
        title, body = parse_article(without_reference_list(EXTRAS.sub("", answer).strip()), working_title)
        other_titles = list(filter(None, map(str.strip, extras.get("other titles", "").split("|"))))
        return Draft(title, body, extras.get("description", ""), other_titles)

    def revise(self, draft: Draft, request: Request, brief: Brief, excerpts: Sequence[Excerpt]) -> Draft:
        words = None if request.part else request.length(prose_words(draft.body))
        notation = Notation.beside(excerpts, f"{draft.body} {request.text}")
        task = self.staff.prompts(
            "revise_article",
            draft=draft,
            feedback=request.text,
            instructions=brief.instructions,
            excerpts=excerpts,
            words=words,
            notation=notation,
        )
        answer = self.staff.ask(self.job, task, tokens_for(max(words or 0, word_count(draft.body))))
        title, body = parse_article(notation.read(answer), draft.title)
        return replace(draft, title=title, body=body)

    def corrections(self, draft: Draft, problems: Sequence[Finding], excerpts: Sequence[Excerpt]) -> dict[str, str]:
        return corrections(draft, problems, excerpts, self.staff, self.job)

    def close(self, draft: Draft, style: HouseStyle) -> Draft:
        """It was given the rules with its task, and has written the ending already."""
        return draft

    def follow_rule(
        self, draft: Draft, rule: str, brief: Brief, excerpts: Sequence[Excerpt], held: HouseStyle | None
    ) -> Draft:
        return self.revise(draft, Request(rule), brief, excerpts)
