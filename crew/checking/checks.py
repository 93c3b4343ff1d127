"""Checks a draft against what was read. No model takes part, least of all its writer."""

import re
from collections.abc import Iterator, Sequence

from crew.checking.citing import evidence_of
from crew.checking.sentences import Sentence, plain, sentences
from crew.checking.specifics import QUOTATION, addresses, specifics
from crew.language import content_roots, coverage, lemma, words
from memory.records import Excerpt, Finding

FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e)(?:['’](?:ve|d))?((?: \w+){1,3})")
MIN_TOLD = 0.35


def check(title: str, body: str, excerpts: Sequence[Excerpt], banned: Sequence[str] = ()) -> list[Finding]:
    settled = {excerpt.text for excerpt in excerpts if excerpt.kind == "confirmed"}
    findings = [
        Finding("problem", sentence.text, reason)
        for sentence in [Sentence(0, 0, title, is_heading=True), *sentences(body)]
        if sentence.text not in settled and (reason := "; ".join(_faults(sentence, excerpts, banned)))
    ]
    # Code blocks hold no sentences, yet a link in one is still a link.
    flagged = " ".join(finding.sentence for finding in findings)
    unflagged = [address for address in foreign_addresses(plain(body), excerpts) if address not in flagged]
    return findings + [
        Finding("problem", address, _made_up(address)) for address in unflagged if address not in settled
    ]


def foreign_addresses(markdown: str, excerpts: Sequence[Excerpt]) -> list[str]:
    """Links that the owner did not give. A site's bare name is no link if a source mentions it."""
    owners = " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners)
    public = " ".join(evidence_of(excerpt) for excerpt in excerpts if excerpt.kind == "web").lower()
    given = set(addresses(owners))
    return [
        address
        for address in addresses(markdown)
        if address not in given
        and not (re.fullmatch(r"[\w.-]+", address) and address.lower() in owners.lower() + public)
    ]


def _faults(sentence: Sentence, excerpts: Sequence[Excerpt], banned: Sequence[str]) -> Iterator[str]:
    for phrase in banned:
        if re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", sentence.text.replace("’", "'"), re.I):
            yield f"you asked never to use “{phrase}”"
    cited = [excerpt for excerpt in excerpts if excerpt.number in sentence.cites]
    if len(cited) < len(sentence.cites):
        yield "it cites a source that does not exist"
    # A heading carries no citation, so anything that was read may back it.
    evidence = [evidence_of(excerpt) for excerpt in (excerpts if sentence.is_heading else cited)]
    for specific in specifics(sentence.text, title_case=sentence.is_heading):
        if not any(map(specific.occurs_in, evidence)):
            yield f"the {specific.kind} “{specific.text}” is not in {'its sources' if cited else 'any source'}"
    yield from map(_made_up, foreign_addresses(sentence.text, excerpts))
    owners = " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners)
    for name in [
        *re.findall(r"\[\[.*?\]\]", sentence.text),
        *(e.place for e in excerpts if e.kind == "note"),
    ]:
        if name.rsplit("/", 1)[-1] in sentence.text and name not in owners:
            yield "it names a private note, and the name would be left out of the post"
            break
    told = " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners or excerpt.kind == "note")
    if not sentence.is_heading and _is_an_experience(sentence.text) and coverage(sentence.text, told) < MIN_TOLD:
        yield "it tells of an experience that you did not mention"


def _made_up(address: str) -> str:
    return f"the link {address} did not come from you, and would be left out of the post"


def _is_an_experience(text: str) -> bool:
    """ "I" or "we" with a verb in the past."""
    following = words(" ".join(FIRST_PERSON.findall(QUOTATION.sub("", text))))
    inflected = (
        w for w in following if w.islower() and lemma(w) != w and w not in ("am", "are", "don", "could", "would")
    )
    return len(content_roots(text)) > 2 and any(w == "was" or not w.endswith(("s", "ing", "er")) for w in inflected)
