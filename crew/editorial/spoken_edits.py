"""The set phrases for an edit have quotation marks, which cannot be spoken. A small model is no help with the rest."""

import re
from dataclasses import replace

from crew.checking.sentences import plain
from crew.editorial.hand_edits import misheard
from crew.editorial.writers.by_code import OF_ANY_REMOVAL
from crew.text.forms import fill
from crew.text.language import content_roots, quote_from, word_count
from memory.records import Version
from memory.work import Feedback

REMOVAL = "get rid|(?:take|cut|drop|lose|remove|delete) (?:out|the|a|it)"
ANOTHER_EDIT = f"replace|change|call it|the title|(?:add|make) (?:the|a|it)|{REMOVAL}"
CLAUSE_ENDS = re.compile(rf"(?i)(?<=[.!?])\s+|, and |(?:,| and) (?=(?:{ANOTHER_EDIT})\b)")
NEXT_WISH = re.compile(rf"(?i)[,.]? and (?:also |then )?(?=(?:{ANOTHER_EDIT}|[^,.]* should)\b)")
LEAD = "[{lead},] [and] [also|then|just|please]"
CHANGE = "(change|changed)"
REPLACEMENT = f"{LEAD} (replace {{old}} with|{CHANGE} {{old}} [back] to|where it says {{old}} it should say) {{new}}"
WORDS_TO_GO = f"{LEAD} (take out|cut|drop|lose|remove|delete) the (word|words|name) {{old}}"
TITLE = f"{LEAD} ({CHANGE} the title [of {{which}}] [back] to|the title should be|call it) {{title}}"


def spoken_edits(feedback: Feedback, version: Version) -> tuple[list[Feedback], list[str]]:
    """The exact edits that it asks for, and its other clauses."""
    clauses = CLAUSE_ENDS.split(feedback.text) if feedback.kind == "words" else []
    edits = {clause: _edit(clause.rstrip(".!"), feedback, f"{version.title}\n\n{version.body}") for clause in clauses}
    return list(filter(None, edits.values())), [clause for clause, edit in edits.items() if not edit]


def with_cuts_apart(feedback: Feedback) -> list[Feedback]:
    """Given a cut and another wish in one, a small model does one of them, or the one where the other was meant."""
    parts = NEXT_WISH.split(feedback.text) if feedback.kind == "words" and not feedback.old else []
    are_two = parts[1:] and any(map(opens_with_a_cut, parts))
    each_has_a_subject = all(content_roots(part) - OF_ANY_REMOVAL for part in parts)
    return [replace(feedback, text=part) for part in parts] if are_two and each_has_a_subject else [feedback]


def opens_with_a_cut(clause: str) -> bool:
    return bool(content_roots(" ".join(clause.split()[:2])) & OF_ANY_REMOVAL)


def title_in(said: str) -> str:
    edits = spoken_edits(Feedback("words", said), Version("", ""))[0]
    return next((edit.text for edit in edits if edit.kind == "own title"), "")


def _edit(clause: str, feedback: Feedback, body: str) -> Feedback | None:
    if named := fill(TITLE, clause):
        title = named["title"].strip(' ,"“”')
        is_a_description = title.lower().startswith(("something", "anything", "what"))
        return None if is_a_description else replace(feedback, kind="own title", text=title[:1].upper() + title[1:])
    # The words must be in the draft, or this is feedback such as "change the ending to something warmer".
    named = fill(REPLACEMENT, clause) or fill(WORDS_TO_GO, clause)
    if not (named and (old := _as_written(named["old"].strip(","), plain(body)))):
        return None
    # A word that is spelt out is written down in capitals.
    new = named.get("new", "")
    new = new.lower() if named["old"].isupper() and old.islower() else new
    return replace(feedback, kind="replace", text=new.strip(", "), old=old, corrects=True)


def _as_written(heard: str, text: str) -> str:
    """A word that was misheard once is often misheard another way when it is corrected."""
    if found := quote_from(text, heard):
        return found
    alike = misheard(heard, text) if word_count(heard) == 1 and content_roots(heard) else []
    return alike[0] if len(alike) == 1 else ""
