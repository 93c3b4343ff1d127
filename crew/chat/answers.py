"""What a model says in chat is held to what it did and saw. Advice and opinion pass as they are."""

from collections.abc import Sequence

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import cited, relabel, rewrite, sentences, with_marks
from crew.checking.specifics import MARKDOWN_LINK, specifics
from crew.checking.verdicts import Material
from crew.text.language import URL, coverage, detect_language, plural, words
from memory.records import Excerpt, Finding

NOT_FOUND = "I found nothing on that."
# What is wrong with these is a matter of fact. The checker's other findings are about an article's prose.
OF_FACT = ("figure", "name", "quotation", "meaning")
COPIED = 0.8


def without_made_up_links(text: str, seen: str) -> str:
    text = MARKDOWN_LINK.sub(lambda link: link[0] if link[2] in seen else link[1], text)
    return URL.sub(lambda url: url[0] if url[0] in seen else "(link removed)", text)


def checked_answer(
    checker: Checker, answer: str, read: Sequence[Excerpt], also_seen: Sequence[str], *, may_advise: bool
) -> str:
    """What fails its check is marked, a plain misreport is left out, and the sources are listed by code.

    Without `may_advise` the model is a small one, and any sentence with a problem is left out.
    """
    # In chat a note may be named, and a page that was read may be linked.
    names = " ".join(f"{e.place} {' '.join(URL.findall(e.text))} {e.title}" for e in read)
    known = [Excerpt("owner", text, number=number) for number, text in enumerate([*also_seen, names], len(read) + 1)]
    # An answer can be too short to tell its language by, so the question counts too.
    language = detect_language(" ".join([answer, *also_seen[:1]]))
    is_translated = language != "en" or _language_of(read) != "en"
    answer = _cited_by_numbers(answer, read) if is_translated else answer
    # What was read comes first, or a source would go unnamed because the conversation had repeated it.
    review = checker.review(cite(answer, read), Material([*read, *known], language))
    body, findings = review.body, review.findings
    if is_translated:
        # "40 Pfund" is "£40", which the checker cannot know. The numbers themselves must still have been read.
        were_read = _numbers(" ".join(excerpt.text for excerpt in [*read, *known]))
        findings = [f for f in findings if f.kind != "figure" or not set() < _numbers(f.sentence) <= were_read]
    if may_advise:
        numbers = {excerpt.number for excerpt in read}
        reports = {sentence.text for sentence in sentences(body) if numbers.intersection(sentence.cites)}
        # A sentence that reports nothing cannot misreport it, but may still make up a figure or a name.
        made_up = [f for f in findings if f.severity == "problem" and f.kind != "meaning"]
        findings = [f for f in findings if f.kind in OF_FACT and (f in made_up or f.sentence in reports)]
    problems = [finding for finding in findings if finding.severity == "problem"]
    failed = {problem.sentence for problem in problems if not may_advise or _is_a_misreport(problem)}
    body = rewrite(body, {sentence: "" for sentence in sentences(body) if sentence.text in failed})
    used = [excerpt for excerpt in read if excerpt.number in cited(body)]
    places = list(dict.fromkeys(excerpt.place for excerpt in used))
    labels = {excerpt.number: f"[{places.index(excerpt.place) + 1}]" for excerpt in used}
    sources = dict.fromkeys(
        f"- {labels[e.number]} " + (f"{e.title}: <{e.place}>" if e.is_public else e.place) for e in used
    )
    notes = [_marked(finding) for finding in findings if finding.sentence not in failed]
    if failed:
        notes.append(f"I left out {plural(len(failed), 'sentence')} that nothing I read supports.")
    return "\n\n".join(
        filter(None, [relabel(body, labels) or ("" if failed else NOT_FOUND), "\n".join(sources), *notes])
    )


def _is_a_misreport(finding: Finding) -> bool:
    """It copies its source, but for a figure or name. Anything freer may have been worked out from it."""
    is_replaced = any(not found.occurs_in(finding.sentence) for found in specifics(finding.excerpt))
    return is_replaced and coverage(finding.sentence, finding.excerpt) >= COPIED


def _marked(finding: Finding) -> str:
    opening = "Not from what I read" if finding.severity == "problem" else "Doubt"
    source = f" I read: *{finding.excerpt}*" if finding.excerpt else ""
    return f"{opening}: “{finding.sentence}” ({finding.reason}).{source}"


def _language_of(read: Sequence[Excerpt]) -> str:
    return detect_language(" ".join(excerpt.text for excerpt in read))


def _cited_by_numbers(answer: str, read: Sequence[Excerpt]) -> str:
    """A translation may have nothing else in common with its source."""
    changes = {}
    for sentence in sentences(answer):
        shared = {excerpt.number: len(_numbers(sentence.text) & _numbers(excerpt.text)) for excerpt in read}
        if any(shared.values()):
            changes[sentence] = with_marks(sentence.text, [max(shared, key=lambda number: shared[number])])
    return rewrite(answer, changes)


def _numbers(text: str) -> set[str]:
    return {word for word in words(text) if word.isdecimal()}
