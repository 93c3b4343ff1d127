"""Feedback for a small model: a section at a time, and by code wherever code can do it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.citing import cite
from crew.checking.sentences import is_prose, plain, sections, split_heading
from crew.editorial.draft import Draft
from crew.editorial.drafting import tokens_for
from crew.editorial.own_draft import lost, protected
from crew.editorial.parts import parts_meant
from crew.editorial.shortening import cut_to, prose_words, wanted_length
from crew.editorial.tidying import tidy_section, without_empty_sections, without_repeats
from crew.language import content_roots, coverage, word_count
from crew.learning.lines import as_line
from crew.routing.intent import EDIT, LEAD_IN
from crew.staff import Job, Staff
from memory.records import Excerpt

ABOUT_THE_TITLE = re.compile(r"[^,.;]*\b(?:title|headline|retitle)\b[^,.;]*?(?=[,.;]| and |$)", re.I)
ADDS = re.compile(r"\b(?:add|mention|include|say|should be|it was|actually)\b", re.I)
# A statement, and not "add that to the intro" or "mention that earlier".
ADD_THAT = re.compile(
    rf"{LEAD_IN}(?:add|mention|say) that (?!(?:to|in|into|at|as|near|after|before|under|more|less|again|earlier|later"
    r"|further|somewhere|bit|part|point|one|sentence|line|story|quote|link)\b)((?:[^.!?\s]+ ){2}[^.!?]+[.!]?)",
    re.I,
)
# Feedback in these words alone asks for nothing but less.
ONLY_LENGTH = """short shorter shorten long tight tighter tighten trim concise condense wordy cut half words bit
    little lot way far around under roughly keep please thanks whole draft post piece intro opening ending section
    paragraph first second third last"""


class Title(BaseModel):
    title: str


def revise_by_section(
    draft: Draft, feedback: str, length: int | None, excerpts: Sequence[Excerpt], staff: Staff, job: Job
) -> Draft:
    """`length` is for the whole, if the feedback sets one."""
    title = draft.title
    if on_title := ABOUT_THE_TITLE.search(feedback):
        rest = feedback.replace(on_title[0], "").strip(" ,.;")
        # In "the title is dull, give me a better one", the rest is about the title too.
        only_title = not (EDIT.search(rest) or parts_meant(draft.body, rest)) or re.search(r"(?i)\bone\W*$", rest)
        task = staff.prompts("revise_title", draft=draft, feedback=feedback if only_title else on_title[0].strip())
        title = staff.ask_for(Title, job, task, max_tokens=80).title.strip(' "“”.') or title
        if only_title:
            return replace(draft, title=title)
        feedback = rest
    chosen = parts_meant(draft.body, feedback) or sections(draft.body)
    if addition := ADD_THAT.fullmatch(feedback):
        # In the owner's own words: a small model would write a whole scene around them.
        body = draft.body.replace(chosen[-1], _with_sentence(chosen[-1], as_line(addition[1])), 1)
        return replace(draft, title=title, body=cite(body, excerpts))
    before = max(1, sum(map(prose_words, chosen)))
    growth = (length or wanted_length(feedback, before) or before + (20 if ADDS.search(feedback) else 0)) / before
    only_length = not content_roots(re.sub(r"[\d,]+", "", feedback)) - content_roots(ONLY_LENGTH)
    if only_length and (growth < 1 or (wanted_length(feedback, before) or before) < before):
        return replace(draft, title=title, body=_shortened(draft.body, chosen, growth, excerpts))
    body = draft.body
    for part in chosen:
        old = split_heading(part)[1]
        if (words := int(word_count(plain(old)) * growth)) and not re.search(r"```|\|\s*:?--", old):
            task = staff.prompts("revise_section", text=plain(old), feedback=feedback, words=words)
            new = tidy_section(staff.ask(job, task, tokens_for(words)), f"{old} {feedback}", words, headed=False)
            # A passage stays as it was, rather than lose a quotation or a link.
            body = body.replace(old, old if lost(plain(old), new) else new, 1)
    return replace(
        draft, title=title, body=cite(without_repeats(body, f"{draft.body} {feedback}", draft.body), excerpts)
    )


def _with_sentence(part: str, text: str) -> str:
    """At the end of the paragraph that is nearest to it."""
    paragraphs = [block for block in split_heading(part)[1].split("\n\n") if block and is_prose(block)]
    if not paragraphs or re.search("```|~~~", part):
        return f"{part}\n\n{text}"
    nearest = max(paragraphs, key=lambda block: coverage(text, block))
    return part.replace(nearest, f"{nearest} {text}", 1)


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
