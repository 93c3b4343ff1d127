"""Proposes the excerpts that uncited sentences were drawn from. The checker keeps those that bear them out."""

from collections.abc import Sequence

from crew.checking.evidence import Evidence, evidence_in, roots_of, subject_of
from crew.checking.sentences import Sentence, rewrite, sentences, with_marks
from crew.checking.specifics import specifics
from memory.records import Excerpt

MIN_COVERAGE = 0.3
MIN_SHARED_WORDS = 2
MOST_CITED = 4
MOST_LOOKED_AT = 12


def cite(body: str, excerpts: Sequence[Excerpt]) -> str:
    changes, evidence = {}, evidence_in(excerpts)
    for sentence in sentences(body):
        if not sentence.is_heading and (cites := proposed(sentence, evidence)) != sentence.cites:
            changes[sentence] = with_marks(sentence.text, cites)
    return rewrite(body, changes)


def proposed(sentence: Sentence, evidence: Evidence) -> tuple[int, ...]:
    cites = list(sentence.cites)
    ranked = evidence.nearest(sentence.text)[:MOST_LOOKED_AT]
    subject = subject_of(sentence.text)
    unexplained = set(subject)
    enough = max(MIN_SHARED_WORDS, MIN_COVERAGE * len(unexplained))
    for excerpt in () if cites else ranked[:MOST_CITED]:
        if len(unexplained & roots_of(excerpt.text)) >= enough:
            cites.append(excerpt.number)
            unexplained -= roots_of(excerpt.text)
    for specific in specifics(sentence.text):
        if any(specific.occurs_in(evidence.texts.get(number, ""), roughly=False) for number in cites):
            continue
        holder = next((e for e in ranked if specific.occurs_in(evidence.texts[e.number], roughly=False)), None)
        # The same figure in an excerpt about something else proves nothing.
        if holder and (specific.kind != "figure" or subject & roots_of(holder.text) or not subject):
            cites.append(holder.number)
    return tuple(cites)


def weak_sources(body: str, excerpts: Sequence[Excerpt]) -> dict[str, str]:
    """For each weak page that is some sentence's only source, the note that readers get."""
    notes, by_number = {}, {excerpt.number: excerpt for excerpt in excerpts}
    for sentence in sentences(body):
        cited = [by_number[number] for number in sentence.cites if number in by_number]
        if len({excerpt.place for excerpt in cited}) == 1 and cited[0].caveat:
            notes[cited[0].place] = f"The only source found for this is {cited[0].caveat}."
    return notes
