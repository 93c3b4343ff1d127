"""The set phrases for an edit have quotation marks, which cannot be spoken. A small model is no help with the rest."""

import re
from dataclasses import replace

from crew.checking.sentences import plain
from crew.text.forms import fill
from crew.text.language import quote_from
from memory.work import Feedback

ANOTHER_EDIT = "replace|change|call it|the title|get rid|(?:take|cut|drop|lose|remove|delete|add|make) (?:out|the|a|it)"
CLAUSE_ENDS = re.compile(rf"(?i)(?<=[.!?])\s+|, and |,? and (?=(?:{ANOTHER_EDIT})\b)")
LEAD = "[{lead},] [and] [also|then|just|please]"
REPLACEMENT = f"{LEAD} (replace {{old}} with|change {{old}} to|where it says {{old}} it should say) {{new}}"
TITLE = f"{LEAD} (change the title [of {{which}}] to|the title should be|call it) {{title}}"


def spoken_edits(feedback: Feedback, body: str) -> tuple[list[Feedback], str]:
    """The exact edits that it asks for, and whatever else it says."""
    clauses = CLAUSE_ENDS.split(feedback.text) if feedback.kind == "words" else []
    edits = {clause: _edit(clause.rstrip(".!"), feedback, body) for clause in clauses}
    return list(filter(None, edits.values())), " ".join(clause for clause, edit in edits.items() if not edit)


def _edit(clause: str, feedback: Feedback, body: str) -> Feedback | None:
    if named := fill(TITLE, clause):
        title = named["title"].strip(' ,"“”')
        is_a_description = title.lower().startswith(("something", "anything", "what"))
        return None if is_a_description else replace(feedback, kind="own title", text=title[:1].upper() + title[1:])
    # The words must be in the draft, or this is feedback such as "change the ending to something warmer".
    if not ((named := fill(REPLACEMENT, clause)) and (old := quote_from(plain(body), named["old"].strip(",")))):
        return None
    # A word that is spelt out is written down in capitals.
    new = named["new"].lower() if named["old"].isupper() and old.islower() else named["new"]
    return replace(feedback, kind="replace", text=new.strip(", "), old=old, corrects=True)
