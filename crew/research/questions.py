"""Where a question's answer is to be looked for, and holding that answer to what was read."""

import re
from collections.abc import Collection, Sequence

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import cited, relabel, rewrite, sentences
from crew.commands import Ask
from crew.language import URL, content_words, detect_language, links, plural
from crew.routing.intent import LEAD_IN, is_question
from crew.tools import Use
from memory.messages import Button, Reply
from memory.records import Excerpt

INTERNAL = re.compile(
    r"(?i)\b(?:(?:in |from |through )?(?:my|our) (?:own )?(?:notes?|files?|documents?|material)|notion|nextcloud"
    r"|(?:did|have|do|had) (?:I|we)|(?:I|we) (?:wrote|noted|saved|said|took|have))\b|\b(?=(?:my|our) )"
)
EXTERNAL = re.compile(r"(?i)\b(?:(?:on )?the (?:web|internet)|google|(?:(?<=search )|(?<=look ))online|online\W*$)")
PUBLIC_SUBJECT = re.compile(r"(?i)\b(?:news|latest|stud(?:y|ies)|papers?|reviews)\b")
# A bare search, or what somebody said: either may be in the notes.
UNCLEAR = re.compile(
    rf"(?i)^{LEAD_IN}(?:search|find|look (?:up|for)|locate)\b(?! out)"
    r"|\bdid \w+ (?:say|tell|ask|send|write|mention|want)\b"
)
ASKING_WORDS = re.compile(
    rf"(?i)^{LEAD_IN}(?:search|find(?: out)?|look (?:up|for|into)|check|tell me)\b|\b(?:says?|anything)\b"
)
# What is done to a file or a page is for the agent's other tools.
ACTS = re.compile(
    rf"(?i){LEAD_IN}(?:list|open|read|move|rename|delete|remove|upload|save|create|add|append|query|put)\b"
)
NOT_FOUND = "I found nothing on that."


def first_lookups(use: Use, usable: Collection[str]) -> list[tuple[str, dict[str, str]]]:
    """Made by code before the model is asked, which saves a call, and which a small model would skip."""
    text = use.message.text
    if use.message.attached or use.message.forwarded:
        return []
    if found := links(text):
        return [("read_page", {"url": url}) for url in found[:3] if "read_page" in usable]
    query = " ".join(ASKING_WORDS.sub("", EXTERNAL.sub("", INTERNAL.sub("", text))).split()).strip(" ?.,")
    query = re.sub(r"(?i)^(for|about|on) ", "", query)
    if ACTS.match(text) or not content_words(query):
        return []
    # Once the owner has spoken of their own material, only their naming the web sends a word of it there.
    inside = bool(INTERNAL.search(text))
    outside = bool(EXTERNAL.search(text) or (PUBLIC_SUBJECT.search(text) and not inside))
    if not inside and not outside and UNCLEAR.search(text) and {"search_notes", "search_web"} <= set(usable):
        again = f"@{use.agent.name.replace(' ', '_')} search"
        buttons = [
            Button("My notes", f"{again} my notes for {query}", ["notes", "my notes", "in my notes"]),
            Button("The web", f"{again} the web for {query}", ["web", "the web", "on the web"]),
        ]
        raise Ask(Reply("In your **notes**, or on the **web**?", "question", use.agent.name, buttons=buttons))
    on_the_web = (
        "search_web" in usable and (outside or not inside) and (outside or is_question(text) or len(query) > 12)
    )
    wanted = {"search_notes": inside or not on_the_web, "search_web": on_the_web}
    return [(tool, {"query": query}) for tool in wanted if wanted[tool] and tool in usable]


def checked_answer(checker: Checker, answer: str, read: Sequence[Excerpt], also_known: Sequence[str]) -> str:
    """The same checks as a draft. What fails them is left out, and the sources are listed by code."""
    excerpts = [*read, *(Excerpt("owner", text, number=len(read) + n) for n, text in enumerate(also_known, 1))]
    body = cite(answer, excerpts)
    # In chat a note may be named, and a page that was read may be linked.
    allowed = [Excerpt("owner", " ".join(f"{e.place} {' '.join(URL.findall(e.text))} {e.title}" for e in read))]
    findings = checker.review("", body, [*excerpts, *allowed], language=detect_language(answer)).findings
    failed = {finding.sentence for finding in findings if finding.severity == "problem"}
    doubts = [f"Doubt: {finding.reason}. “{finding.sentence}”" for finding in findings if finding.severity == "doubt"]
    body = rewrite(body, {sentence: "" for sentence in sentences(body) if sentence.text in failed})
    used = [excerpt for excerpt in read if excerpt.number in cited(body)]
    places = {excerpt.place: excerpt for excerpt in used}
    labels = {excerpt.number: f"[{list(places).index(excerpt.place) + 1}]" for excerpt in used}
    sources = [
        f"- {labels[e.number]} " + (f"{e.title}: <{e.place}>" if e.kind == "web" else e.place) for e in places.values()
    ]
    left_out = f"I left out {plural(len(failed), 'sentence')} that nothing I read supports." if failed else ""
    return "\n\n".join(filter(None, [relabel(body, labels) or NOT_FOUND, "\n".join(sources), *doubts, left_out]))
