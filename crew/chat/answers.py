"""What a model says in chat is held to what it did and saw. Advice and opinion pass as they are."""

from collections.abc import Sequence

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import cited, relabel, rewrite, sentences, with_marks
from crew.checking.specifics import MARKDOWN_LINK
from crew.text.language import URL, detect_language, plural, words
from memory.records import Excerpt

NOT_FOUND = "I found nothing on that."
NOTHING_CHANGED = "_Nothing was changed._"
# What is wrong with these is a matter of fact. The checker's other findings are about an article's prose.
OF_FACT = ("figure", "name", "quotation", "meaning")


def without_made_up_links(text: str, seen: str) -> str:
    text = MARKDOWN_LINK.sub(lambda link: link[0] if link[2] in seen else link[1], text)
    return URL.sub(lambda url: url[0] if url[0] in seen else "(link removed)", text)


def checked_answer(
    checker: Checker, answer: str, read: Sequence[Excerpt], also_seen: Sequence[str], *, may_advise: bool
) -> str:
    """A sentence that misreports what was read is left out, and the sources are listed by code.

    With `may_advise`, a sentence that does not draw on what was read is the model's own, and stays.
    """
    # In chat a note may be named, and a page that was read may be linked.
    names = " ".join(f"{e.place} {' '.join(URL.findall(e.text))} {e.title}" for e in read)
    known = [Excerpt("owner", text, number=number) for number, text in enumerate([*also_seen, names], len(read) + 1)]
    # An answer can be too short to tell its language by, so the question counts too.
    language = detect_language(" ".join([answer, *also_seen[:1]]))
    is_translated = language != "en" or _language_of(read) != "en"
    answer = _cited_by_numbers(answer, read) if is_translated else answer
    # What was read comes first, or a source would go unnamed because the conversation had repeated it.
    body = cite(cite(answer, read), [*read, *known])
    numbers = {excerpt.number for excerpt in read}
    reports = {sentence.text for sentence in sentences(body) if numbers.intersection(sentence.cites)}
    findings = checker.review("", body, [*read, *known], language=language).findings
    if is_translated:
        # "40 Pfund" is "£40", which the checker cannot know. The numbers themselves must still have been read.
        were_read = _numbers(" ".join(excerpt.text for excerpt in [*read, *known]))
        findings = [f for f in findings if f.kind != "figure" or not set() < _numbers(f.sentence) <= were_read]
    own = [f for f in findings if may_advise and f.sentence not in reports and f.kind in OF_FACT]
    findings = [f for f in findings if not may_advise or (f.sentence in reports and f.kind in OF_FACT)]
    # A translated word looks like a name that the source lacks, which is no reason to lose the answer.
    own += [f for f in findings if may_advise and f.kind == "name" and is_translated]
    findings = [f for f in findings if f not in own]
    failed = {finding.sentence for finding in findings if finding.severity == "problem"}
    body = rewrite(body, {sentence: "" for sentence in sentences(body) if sentence.text in failed})
    used = [excerpt for excerpt in read if excerpt.number in cited(body)]
    places = list(dict.fromkeys(excerpt.place for excerpt in used))
    labels = {excerpt.number: f"[{places.index(excerpt.place) + 1}]" for excerpt in used}
    sources = dict.fromkeys(
        f"- {labels[e.number]} " + (f"{e.title}: <{e.place}>" if e.is_public else e.place) for e in used
    )
    notes = [f"Doubt: {finding.reason}. “{finding.sentence}”" for finding in findings if finding.severity == "doubt"]
    notes += [f"Not from what I read: “{finding.sentence}”" for finding in own if finding.severity == "problem"]
    if failed:
        notes.append(f"I left out {plural(len(failed), 'sentence')} that nothing I read supports.")
    return "\n\n".join(
        filter(None, [relabel(body, labels) or ("" if failed else NOT_FOUND), "\n".join(sources), *notes])
    )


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
