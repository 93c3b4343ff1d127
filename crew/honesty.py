"""What a model says in chat is held to what it did and saw."""

import re

from crew.checking.sentences import sentences
from crew.checking.specifics import MARKDOWN_LINK
from crew.language import URL
from crew.routing.intent import LEAD_IN

DEED = r"(?:tagg?|(?:un)?publish|schedul|sav|delet|remov|mov|renam|updat|chang|set|add|creat|upload|post|list|remind)"
CLAIMS_A_DEED = re.compile(rf"\bI(?:['’]ll|['’]ve| will| have)(?: now| just)? {DEED}(?:e|ed)?\b")
ASKS_FOR_A_DEED = re.compile(rf"(?i){LEAD_IN}(?:{DEED}e?|put|take|hide|send)\b")
QUESTION = re.compile(r"(?i)(?:what|how|when|why|who|which|where|do|does|is|are|will)\b")
CONDITION = re.compile(r"(?i)\b(?:if|once|when|after you|only)\b")
NOT_DONE = "I could not do that, and nothing has changed. Say it another way, or see /help for the commands."


def without_empty_promises(answer: str, request: str, *, small: bool) -> str:
    """For a turn in which the model ran no tool, and so can have done nothing."""
    if QUESTION.match(request) and not ASKS_FOR_A_DEED.match(request):
        return answer
    claims = any(CLAIMS_A_DEED.search(s.text) and not CONDITION.search(s.text) for s in sentences(answer))
    # A small model has endless ways of saying "done", so after a request only a question of its own can stand.
    agrees = small and ASKS_FOR_A_DEED.match(request) and "?" not in answer
    return NOT_DONE if claims or agrees else answer


def without_remarks(answer: str) -> str:
    """A small model comments on its own turn."""
    return re.sub(r"(?s)\s*\(Note:[^()]*\)\s*$", "", answer) or answer


def without_made_up_links(text: str, seen: str) -> str:
    text = MARKDOWN_LINK.sub(lambda link: link[0] if link[2] in seen else link[1], text)
    return URL.sub(lambda url: url[0] if url[0] in seen else "(link removed)", text)
