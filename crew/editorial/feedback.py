"""One pass over a draft for the owner's feedback. What code can do exactly, it does itself."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.checking.citing import cite
from crew.checking.sentences import plain, sections, split_heading
from crew.editorial.brief import asked_length
from crew.editorial.draft import Draft
from crew.editorial.drafting import tokens_for
from crew.editorial.own_draft import lost, protected
from crew.editorial.shortening import cut_to
from crew.editorial.tidying import parse_article, tidy_section, without_empty_sections, without_repeats
from crew.language import ORDINALS, content_roots, coverage, plural, word_count
from crew.learning.lines import as_line
from crew.routing.intent import EDIT, LEAD_IN
from crew.staff import Job, Staff
from integrations.errors import InputError
from memory.records import Excerpt

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
PLACE = (
    rf"(?:the )?(?:(?P<ordinal>{'|'.join(ORDINALS)}|last|final|\d+(?:st|nd|rd|th)) (?P<unit>section|paragraph)"
    rf"|(?P<counted>section|paragraph) (?P<number>\d+|{'|'.join(NUMBERS)})\b)"
)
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
ABOUT_THE_TITLE = re.compile(r"[^,.;]*\b(?:title|headline|retitle)\b[^,.;]*?(?=[,.;]| and |$)", re.I)
ADDS = re.compile(r"\b(?:add|mention|include|say|should be|it was|actually)\b", re.I)
ADD_THAT = re.compile(rf"{LEAD_IN}(?:add|mention|say) that ([^.!?]+[.!]?)", re.I)
TAKES_AWAY = re.compile(
    r"\b(?:remove|drop|cut|delete|wrong|source|claim|check|verify|where|whether|never|not|out|don['’]?t|didn['’]?t)\b",
    re.I,
)
# Feedback in these words alone asks for nothing but less.
ONLY_LENGTH = """short shorter shorten long tight tighter tighten trim concise condense wordy cut half words bit
    little lot way far around under roughly keep please thanks whole draft post piece intro opening ending section
    paragraph first second third last"""


class Title(BaseModel):
    title: str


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
    length = word_count(plain(draft.body))
    draft = replace(draft, body=_drop(draft.body, list(DROP.finditer(feedback))))
    rest = re.sub(r"(?:\W|\band\b)+$", "", DROP.sub("", RETITLE.sub("", feedback))).strip(" ,.;")
    if not content_roots(rest) - content_roots("please thanks"):
        return draft
    # What was dropped counts towards "shorter".
    words = None if _targets(draft.body, rest) else _wanted_length(rest, length)
    if staff.model(job).small:
        return _by_section(draft, rest, words, excerpts, staff, job)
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


def _by_section(
    draft: Draft, feedback: str, length: int | None, excerpts: Sequence[Excerpt], staff: Staff, job: Job
) -> Draft:
    """`length` is for the whole, if the feedback sets one."""
    title = draft.title
    if on_title := ABOUT_THE_TITLE.search(feedback):
        rest = feedback.replace(on_title[0], "").strip(" ,.;")
        # In "the title is dull, give me a better one", the rest is about the title too.
        only_title = not (EDIT.search(rest) or _targets(draft.body, rest)) or re.search(r"(?i)\bone\W*$", rest)
        task = staff.prompts("revise_title", draft=draft, feedback=feedback if only_title else on_title[0].strip())
        title = staff.ask_for(Title, job, task, max_tokens=80).title.strip(' "“”.') or title
        if only_title:
            return replace(draft, title=title)
        feedback = rest
    chosen = _targets(draft.body, feedback) or sections(draft.body)
    if addition := ADD_THAT.fullmatch(feedback):
        # In the owner's own words: a small model would write a whole scene around them.
        body = draft.body.replace(chosen[-1], _with_sentence(chosen[-1], as_line(addition[1])), 1)
        return replace(draft, title=title, body=cite(body, excerpts))
    before = sum(word_count(split_heading(plain(part))[1]) for part in chosen)
    growth = (length or _wanted_length(feedback, before) or before + (20 if ADDS.search(feedback) else 0)) / before
    only_length = not content_roots(re.sub(r"[\d,]+", "", feedback)) - content_roots(ONLY_LENGTH)
    if only_length and (growth < 1 or (_wanted_length(feedback, before) or before) < before):
        return replace(draft, title=title, body=_shortened(draft.body, chosen, growth, excerpts))
    body = draft.body
    for part in chosen:
        old = split_heading(part)[1]
        if (words := int(word_count(plain(old)) * growth)) and "```" not in old:
            task = staff.prompts("revise_section", text=plain(old), feedback=feedback, words=words)
            new = tidy_section(staff.ask(job, task, tokens_for(words)), f"{old} {feedback}", words, headed=False)
            # A passage stays as it was, rather than lose a quotation or a link.
            body = body.replace(old, old if lost(plain(old), new) else new, 1)
    return replace(draft, title=title, body=cite(without_repeats(body), excerpts))


def _with_sentence(part: str, text: str) -> str:
    """At the end of the paragraph that is nearest to it."""
    paragraphs = [block for block in split_heading(part)[1].split("\n\n") if "```" not in block] or [part]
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
        body = body.replace(part, cut_to(part, share * word_count(plain(part)), worth, protected(plain(part))), 1)
    return without_empty_sections(body)


def _wanted_length(feedback: str, words: int) -> int | None:
    if re.search(r"(?i)\bwords?\b", feedback) and (asked := asked_length(feedback)):
        return max(30, words - asked) if re.search(r"(?i)\b(cut|lose|drop|by) \d", feedback) else asked
    for pattern, factor in (
        (r"\b(in|by) half\b|much shorter", 0.5),
        (r"shorte[rn]|too long|tighte[rn]|\btrim|concise|condense|wordy|cut it down", 0.7),
        (r"longer|too short|expand|lengthen|more detail", 1.4),
    ):
        if re.search(pattern, feedback, re.I):
            return int(words * factor)
    return None


def _targets(body: str, feedback: str) -> list[str]:
    """The parts that the feedback is about. None, if it is about the whole."""
    parts = sections(body)
    named = [_part_at(body, place) for place in re.finditer(PLACE, feedback, re.I)]
    if re.search(r"(?i)\b(intro\w*|opening|beginning|lede|hook|(start|open) with)\b", feedback):
        named.append(parts[0])
    if re.search(r"(?i)\b(ending|conclusion|closing|the end|(end|close|finish) with|call to action)\b", feedback):
        named.append(parts[-1])
    if not named and (subject := re.search(r"(?i)\b(?:(?:part|bit|section) (?:about|on)|add|mention)\b(.+)", feedback)):
        named.append(max(reversed(parts), key=lambda part: coverage(subject[1], part)))
    return list(dict.fromkeys(named))


def _drop(body: str, places: list[re.Match[str]]) -> str:
    for part in [_part_at(body, place) for place in places]:
        body = re.sub(rf"{re.escape(part)}\n*", "", body, count=1)
    if places and not (body := without_empty_sections(body)):
        raise InputError("That would leave nothing of the draft; say “reject” to give it up.")
    return body


def _part_at(body: str, place: re.Match[str]) -> str:
    unit = (place["unit"] or place["counted"]).lower()
    parts = [part for part in sections(body) if split_heading(part)[0]]
    if len(parts) < 2:
        parts = sections(body)
    if unit == "paragraph" or len(parts) < 2:
        parts = [text for block in body.split("\n\n") if (text := split_heading(block.strip())[1])]
    name = (place["ordinal"] or place["number"]).lower()
    counts = {word: n for names in (ORDINALS, NUMBERS) for n, word in enumerate(names, 1)}
    number = len(parts) if name in ("last", "final") else counts.get(name) or int(name.rstrip("stndrh"))
    if not 1 <= number <= len(parts):
        raise InputError(f"The draft has {plural(len(parts), unit)}, so there is no {unit} {number}.")
    return parts[number - 1]
