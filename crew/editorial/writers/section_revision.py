"""Feedback for a small model: a section at a time, and by code wherever code can do it."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.citing import cite
from crew.checking.sentences import plain, sections, sentences, split_heading
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request
from crew.editorial.own_draft import lost, protected
from crew.editorial.shortening import cut_to, prose_words
from crew.editorial.tidying import tidy_section, without_empty_sections, without_repeats
from crew.editorial.writers.by_code import (
    also_spoken_of,
    as_a_correction,
    corrected,
    with_sentence,
    without_what_is_unwanted,
)
from crew.learning.lines import as_line
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import content_roots, coverage, quote_from, word_count
from integrations.errors import InputError
from memory.records import Excerpt

FEWEST_WORDS_OF_A_SENTENCE = 3
LEAST_KEPT = 0.7


class Title(BaseModel):
    title: str


def revise_by_section(draft: Draft, request: Request, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> Draft:
    changes = set(request.changes)
    if "new title" in changes:
        task = staff.prompts("revise_title", draft=draft, feedback=request.text)
        draft = replace(draft, title=staff.ask_for(Title, job, task, 80).title.strip(' "“”.') or draft.title)
    body = draft.body
    if request.cuts:
        body = without_empty_sections(without_what_is_unwanted(body, request, staff, job))
        if other := also_spoken_of(draft.body, body, request):
            draft = replace(draft, note=f"I take out one sentence at a time. This one is still in: “{other}”")
    for correction in request.corrections:
        body = corrected(body, correction, excerpts, staff, job)

    chosen = _parts_concerned(body, request)
    before = max(1, sum(map(prose_words, chosen)))
    growth = (request.length(before) or before) / before
    facts = [fact for fact in request.facts if word_count(fact) >= FEWEST_WORDS_OF_A_SENTENCE]
    by_code = {"new title", "shorten", "halve", "remove something"}
    by_code |= {"add my fact"} if facts or request.corrections else set()
    if (changes - by_code and not request.cuts) or growth > 1:
        body = _reworded(body, chosen, request.text, growth, staff, job)
    elif growth < 1:
        # If that part has nothing to spare, the model was probably wrong that only a part is meant.
        cut = _shortened(body, chosen, growth, excerpts)
        body = cut if cut != body else _shortened(body, sections(body), growth, excerpts)
    # In the owner's own words: a small model would write a whole scene around them.
    for fact in facts if "add my fact" in changes and changes <= by_code and not request.corrections else ():
        if any(
            quote_from(fact, told.text) and word_count(fact) <= word_count(told.text) + 2 for told in sentences(body)
        ):
            raise InputError("The draft says that already, so nothing was added. If it is to go, say so.")
        if new_figure := as_a_correction(fact, body):
            body = corrected(body, new_figure, excerpts, staff, job)
        else:
            body = with_sentence(body, as_line(fact), request)
    return replace(draft, body=cite(body, excerpts))


def _parts_concerned(body: str, request: Request) -> list[str]:
    return [request.part] if request.part and request.part in body else sections(body)


def _reworded(body: str, parts: list[str], feedback: str, growth: float, staff: Staff, job: Job) -> str:
    original = body
    for part in parts:
        old = split_heading(part)[1]
        has_code_or_a_table = "```" in old or ("|" in old and "--" in old)
        if (words := int(word_count(plain(old)) * growth)) and not has_code_or_a_table:
            task = staff.prompts("revise_section", text=plain(old), feedback=feedback, words=words)
            new = tidy_section(staff.ask(job, task, tokens_for(words)), f"{old} {feedback}", words)
            # A passage stays as it was, rather than lose a quotation, a link or much of what it said.
            is_faithful = coverage(plain(old), new) >= LEAST_KEPT * min(growth, 1) and not lost(plain(old), new)
            body = body.replace(old, new if is_faithful else old, 1)
    return without_repeats(body, f"{original} {feedback}", original)


def _shortened(body: str, parts: list[str], share: float, excerpts: Sequence[Excerpt]) -> str:
    """The writer's padding goes first, then what the notes add, and the owner's own words last."""
    worth = {
        root: 3 if excerpt.is_owners else 1
        for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.is_owners)
        for root in content_roots(excerpt.text)
    }
    for part in [body] if parts == sections(body) else parts:
        body = body.replace(part, cut_to(part, share * prose_words(part), worth, protected(plain(part))), 1)
    return without_empty_sections(body)
