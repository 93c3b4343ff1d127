"""Gives uncited sentences the excerpts that they were drawn from. Small models cannot be trusted to."""

from collections.abc import Sequence

from crew.checking.sentences import Sentence, rewrite, sentences, with_marks
from crew.checking.specifics import specifics
from crew.text.language import content_roots, coverage
from memory.records import Excerpt

MIN_COVERAGE = 0.3
MIN_SHARED_WORDS = 2


def evidence_of(excerpt: Excerpt, *, with_address: bool = True) -> str:
    """A page's title and address back up "according to…". A private note's name backs up nothing."""
    about = [f"{excerpt.title}.", excerpt.place if with_address else ""] if excerpt.is_public else []
    return "\n".join(filter(None, [*about, excerpt.text, excerpt.original if with_address else ""]))


def cite(body: str, excerpts: Sequence[Excerpt]) -> str:
    changes = {}
    for sentence in sentences(body):
        if not sentence.is_heading and (cites := _cites(sentence, excerpts)) != list(sentence.cites):
            changes[sentence] = with_marks(sentence.text, cites)
    return rewrite(body, changes)


def nearest(text: str, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Most words in common first, and the owner's own before any other that is as close."""
    return sorted(excerpts, key=lambda excerpt: (-coverage(text, excerpt.text), not excerpt.is_owners))


def _cites(sentence: Sentence, excerpts: Sequence[Excerpt]) -> list[int]:
    cites = list(sentence.cites)
    ranked = nearest(sentence.text, excerpts)
    subject = {word for word in content_roots(sentence.text) if word.isalpha()}
    unexplained = set(subject)
    enough = max(MIN_SHARED_WORDS, MIN_COVERAGE * len(unexplained))
    for excerpt in () if cites else ranked[:4]:
        if len(unexplained & content_roots(excerpt.text)) >= enough:
            cites.append(excerpt.number)
            unexplained -= content_roots(excerpt.text)
    for specific in specifics(sentence.text):
        holders = [excerpt for excerpt in ranked if specific.occurs_in(evidence_of(excerpt))]
        if not holders or any(excerpt.number in cites for excerpt in holders):
            continue
        # The same figure in an excerpt about something else proves nothing.
        if specific.kind != "figure" or subject & content_roots(holders[0].text):
            cites.append(holders[0].number)
    return cites


def weak_sources(body: str, excerpts: Sequence[Excerpt]) -> dict[str, str]:
    """For each weak page that is some sentence's only source, the note that readers get."""
    notes = {}
    for sentence in sentences(body):
        cited = [excerpt for excerpt in excerpts if excerpt.number in sentence.cites]
        if len({excerpt.place for excerpt in cited}) == 1 and cited[0].caveat:
            notes[cited[0].place] = f"The only source found for this is {cited[0].caveat}."
    return notes
