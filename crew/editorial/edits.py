"""What an edit makes of a draft's sources: which new words are the owner's, and which sentences keep their standing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from crew.checking.following import changed_runs, following, origins
from crew.checking.sentences import Sentence, rewrite, sentences, with_marks
from crew.checking.specifics import Specific, specifics
from crew.checking.standing import Earlier
from crew.editorial.draft import Draft
from crew.text.language import content_roots
from memory.records import CORRECTION, EDIT, Excerpt, Finding, Version


def standing_in(base: Version, draft: Draft) -> dict[str, Earlier]:
    findings = {finding.sentence: finding for finding in base.findings}
    before = origins(sentences(base.body), sentences(draft.body))
    pairs = [(draft.title, base.title), (draft.summary, base.description), *((t, t) for t in base.other_titles)]
    before |= {new: Sentence(0, 0, old, is_heading=True) for new, old in pairs if new}
    return {text: Earlier(old, base.kind_of(old.text), findings.get(old.text)) for text, old in before.items()}


def take_edit(
    old: Draft,
    new: Draft,
    excerpts: Sequence[Excerpt],
    findings: Sequence[Finding],
    number: int,
    *,
    corrects: bool = False,
) -> tuple[Draft, list[Excerpt]]:
    """The edited draft with its citations back, and the words that the owner added, as excerpt `number`.

    A figure or name that stands in for a source's is not among those words, unless the owner `corrects` it.
    Nor is one that was flagged.
    """
    was, now = sentences(old.body), sentences(new.body)
    before, sources = origins(was, now), "\n".join(excerpt.text for excerpt in excerpts)
    removed = " ".join(sentence.text for sentence in was if sentence not in before.values())
    public = {excerpt.number for excerpt in excerpts if excerpt.is_public}
    flagged = " ".join(finding.sentence for finding in findings)

    def added_to(text: str, earlier: str) -> str:
        if text == earlier:
            return ""
        lost = [found for found in specifics(earlier or removed) if not found.occurs_in(text)]
        lost = [found for found in lost if found.occurs_in(sources) and (earlier or found.figure) and not corrects]
        not_theirs = [
            found
            for found in specifics(text)
            if not found.occurs_in(sources)
            and (found.occurs_in(flagged) or any(_stands_in_for(found, other) for other in lost))
        ]
        if corrects and earlier and earlier not in flagged:
            return text
        runs = (run for _, run in changed_runs(earlier, text) if content_roots(run))
        return " ".join(run for run in runs if run and not any(found.occurs_in(run) for found in not_theirs))

    added, changes = [added_to(new.title, old.title), added_to(new.summary, old.summary)], {}
    for sentence in now:
        earlier = before.get(sentence.text)
        added.append(added_to(sentence.text, earlier.text if earlier else ""))
        if not sentence.is_heading:
            cites = [*(earlier.cites if earlier else ()), *([number] if added[-1] else ())]
            # A page must not be credited with what the owner has put in place of its words.
            cites = [cited for cited in cites if not (corrects and added[-1] and cited in public)]
            changes[sentence] = with_marks(sentence.text, cites)
    fenced = [block for block in re.findall(r"(?s)```.*?```", new.body) if block not in old.body]
    own_words = "\n".join(dict.fromkeys(filter(None, added + fenced)))
    source = [Excerpt("owner", own_words, CORRECTION if corrects else EDIT, number=number)] if own_words else []
    return replace(new, body=rewrite(new.body, changes)), source


def with_headlines_following(draft: Draft, old_body: str) -> Draft:
    title, summary, *others = (
        following(t, old_body, draft.body) for t in (draft.title, draft.summary, *draft.other_titles)
    )
    return replace(draft, title=title, summary=summary, other_titles=others)


def _stands_in_for(new: Specific, old: Specific) -> bool:
    return new.kind == old.kind and not (new.figure and old.figure and new.figure.is_a_date != old.figure.is_a_date)
