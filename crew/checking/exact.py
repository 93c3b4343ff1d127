"""The checks that need no model."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crew.checking.citing import evidence_of
from crew.checking.kinds import is_an_experience
from crew.checking.sentences import Sentence
from crew.checking.specifics import QUOTATION, addresses, mix_ups, specifics
from crew.text.language import coverage
from memory.records import CORRECTION, Excerpt, FindingKind

MIN_TOLD = 0.35


class Fault(NamedTuple):
    kind: FindingKind
    reason: str


def mismatches(text: str, evidence: str, *, title_case: bool = False, language: str = "en") -> list[Fault]:
    if language != "en":
        # Other languages write 1.200,5 for 1,200.5, and a translated quotation cannot be compared.
        text = re.sub(r"\d[\d.,\u00a0\u202f]*\d", lambda n: n[0] if n[0] in evidence else _english_number(n[0]), text)
    return [
        Fault(
            specific.kind,
            f"the {specific.kind} “{specific.text}” is not in {'its sources' if evidence else 'any source'}",
        )
        for specific in specifics(text, title_case=title_case, language=language)
        if not specific.occurs_in(evidence)
        and (language == "en" or specific.kind == "figure" or specific.text.isupper())
    ]


def is_corrected(sentence: Sentence, excerpts: Sequence[Excerpt]) -> bool:
    """Then it may well contradict what the owner said at first."""
    corrections = [excerpt for excerpt in excerpts if excerpt.title == CORRECTION]
    return any(
        e.number in sentence.cites or (len(e.text) > 10 and coverage(e.text, sentence.text) >= 0.5) for e in corrections
    )


def faults(sentence: Sentence, excerpts: Sequence[Excerpt], banned: Sequence[str], language: str) -> Iterator[Fault]:
    # Not inside a quotation, nor as part of a name.
    own_words = QUOTATION.sub("", sentence.text).replace("’", "'")
    for phrase in banned:
        found = re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", own_words, re.I)
        if any(sentence.is_heading or not match.start() or match[0] in (phrase, phrase.lower()) for match in found):
            yield Fault("banned", f"you asked never to use “{phrase}”")
    cited = [excerpt for excerpt in excerpts if excerpt.number in sentence.cites]
    if len(cited) < len(sentence.cites):
        yield Fault("unsourced", "it cites a source that does not exist")
    # A heading carries no citation, so anything that was read may back it.
    evidence = "\n".join(map(evidence_of, excerpts if sentence.is_heading else cited))
    yield from mismatches(sentence.text, evidence, title_case=sentence.is_heading, language=language)
    if language == "en" and not sentence.is_heading and not is_corrected(sentence, excerpts):
        yield from (Fault("figure", reason) for reason in mix_ups(sentence.text, evidence))
    yield from (Fault("link", made_up(address)) for address in foreign_addresses(sentence.text, excerpts))
    if any(name in sentence.text for name in private_names(sentence.text, excerpts)):
        yield Fault("name", "it names a private note, and the name would be left out of the post")
    if language == "en" and not sentence.is_heading and is_an_experience(sentence.text):
        theirs = (excerpt for excerpt in excerpts if excerpt.is_owners or excerpt.kind in ("note", "post"))
        told = " ".join(evidence_of(excerpt, with_address=False) for excerpt in theirs)
        if coverage(sentence.text, told) < MIN_TOLD:
            yield Fault("experience", "it tells of an experience that you did not mention")


def foreign_addresses(markdown: str, excerpts: Sequence[Excerpt]) -> list[str]:
    """Links that the owner did not give. A site's bare name is no link if a source mentions it."""
    if not (found := addresses(markdown)):
        return []
    owners = _owners_words(excerpts)
    mentioned = " ".join([owners, *(evidence_of(excerpt) for excerpt in excerpts if excerpt.is_public)]).lower()
    given = set(addresses(owners))
    return [a for a in found if a not in given and not (re.fullmatch(r"[\w.-]+", a) and a.lower() in mentioned)]


def private_names(markdown: str, excerpts: Sequence[Excerpt]) -> list[str]:
    """The paths, file names and wikilinks that would give a private source away."""
    places = [excerpt.place for excerpt in excerpts if excerpt.kind == "note" and "/" in excerpt.place]
    names = [*places, *(place.rpartition("/")[2] for place in places), *re.findall(r"\[\[[^\]\n]*\]\]", markdown)]
    return [name for name in names if name not in _owners_words(excerpts)]


def made_up(address: str) -> str:
    return f"the link {address} did not come from you, and would be left out of the post"


def _owners_words(excerpts: Sequence[Excerpt]) -> str:
    return " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners)


def _english_number(number: str) -> str:
    return re.sub(r"[.\u00a0\u202f](?=\d{3})", "", number).replace(",", ".")
