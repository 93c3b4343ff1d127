"""One pass over a draft for the owner's feedback. What code can do exactly, it does itself."""

import re
from collections.abc import Sequence
from dataclasses import replace

from crew.checking.citing import cite
from crew.editorial.draft import Draft
from crew.editorial.drafting import tokens_for
from crew.editorial.parts import PLACE, parts_meant, without_parts
from crew.editorial.section_revision import ADDS, revise_by_section
from crew.editorial.shortening import prose_words, wanted_length
from crew.editorial.tidying import parse_article
from crew.language import content_roots, word_count
from crew.routing.intent import LEAD_IN
from crew.staff import Job, Staff
from memory.records import Excerpt

CLAUSE_START = rf"(?:^|(?<=[,.;!] )|(?<= and )){LEAD_IN}"
DROP = re.compile(
    rf"{CLAUSE_START}(?:drop|remove|cut|delete|lose|take out|get rid of) {PLACE}(?: entirely)?"
    r"(?=[.,;!?]| and (?!the |section|paragraph)| please|$)",
    re.I,
)
RETITLE = re.compile(
    rf"{CLAUSE_START}(?:(?:change|set) the (?:title|headline) to|(?:title|headline):|(?:call|retitle|title) it)\s*"
    # Unquoted, only a capital tells a title from "change the title to sound less formal".
    r"(?:[\"“'‘](?P<quoted>[^\"”]+)[\"”'’]|(?P<bare>(?-i:[A-Z0-9])(?:(?! and [a-z]+ (?:it|the)\b|;).)+?)\.?$)",
    re.I,
)
TAKES_AWAY = re.compile(
    r"\b(?:remove|drop|cut|delete|wrong|source|claim|check|verify|where|whether|never|not|out|don['’]?t|didn['’]?t)\b",
    re.I,
)


def statements(feedback: str) -> list[str]:
    """What the feedback adds as the owner's own word. "Remove the 73%" must not vouch for the 73%."""
    clauses = re.split(r"[.;!]\s|,\s(?=not\b)|\s(?=not\b|instead of\b)", feedback)
    added = [clause for clause in clauses if ADDS.search(clause) and not TAKES_AWAY.search(clause)]
    added += re.findall(r"(?i)([^.;:]+?),? not \w", feedback) + re.findall(
        r"(?i)[^.;,]+\b(?:called|named|spelled)\b[^.;,]+", feedback
    )
    added += re.findall(r"(?i)\b(?:change|replace|correct)\b.+? (?:to|with) (.+)", feedback)
    return list(dict.fromkeys(text for text in added if not re.search(r"(?i)\b(do|does|did|is|\d+%? is)$", text))) + [
        match["quoted"] or match["bare"] for match in RETITLE.finditer(feedback)
    ]


def apply_feedback(
    draft: Draft,
    feedback: str,
    instructions: Sequence[str],
    excerpts: Sequence[Excerpt],
    staff: Staff,
    job: Job,
) -> Draft:
    if retitle := RETITLE.search(feedback):
        draft = replace(draft, title=(retitle["quoted"] or retitle["bare"]).strip("'‘’ "))
    length = prose_words(draft.body)
    draft = replace(draft, body=without_parts(draft.body, list(DROP.finditer(feedback))))
    rest = re.sub(r"(?:\W|\band\b)+$", "", DROP.sub("", RETITLE.sub("", feedback))).strip(" ,.;")
    if not content_roots(rest) - content_roots("please thanks"):
        return draft
    # What was dropped counts towards "shorter".
    words = None if parts_meant(draft.body, rest) else wanted_length(rest, length)
    if staff.model(job).small:
        return revise_by_section(draft, rest, words, excerpts, staff, job)
    revised = rewrite_article(draft, rest, instructions, excerpts, staff, job, words)
    return replace(revised, title=draft.title) if retitle else revised


def rewrite_article(
    draft: Draft,
    feedback: str,
    instructions: Sequence[str],
    excerpts: Sequence[Excerpt],
    staff: Staff,
    job: Job,
    words: int | None = None,
) -> Draft:
    task = staff.prompts(
        "revise_article", draft=draft, feedback=feedback, instructions=instructions, excerpts=excerpts, words=words
    )
    title, body = parse_article(staff.ask(job, task, tokens_for(max(words or 0, word_count(draft.body)))), draft.title)
    return replace(draft, title=title, body=cite(body, excerpts))
