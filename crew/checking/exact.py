"""The checks that need no model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from crew.checking.addresses import foreign_addresses, private_names
from crew.checking.amounts import in_digits
from crew.checking.arithmetic import is_derived
from crew.checking.departures import departures
from crew.checking.evidence import roots_of, share_in, subject_of
from crew.checking.figures import Figure, all_given, figures
from crew.checking.sentences import Sentence
from crew.checking.specifics import QUOTATION, Specific, specifics
from crew.checking.verdicts import Fault, Material

SECOND_THOUGHT = re.compile(r"(?i)(?:, no|\bsorry|, i mean|(?<=s) no(?= \d))\b(?:,? (?:no|sorry|wait|it was))*,? (\S+)")
NEAREST = 3
RECENT = 4
FOLLOWS = 0.3


@dataclass
class Comparison:
    """A sentence beside its sources."""

    # The lines of them that bear on it.
    lines: list[str]
    faults: list[Fault] = field(default_factory=list)
    is_derived: bool = False
    # It follows a correction of the owner's, and so may contradict what they said at first.
    is_corrected: bool = False
    # The line that it follows has a name which it lacks.
    replaces_a_name: bool = False


def compare(sentence: Sentence, material: Material, article: str = "", before: Sequence[str] = ()) -> Comparison:
    """A title or a description may take its figures from the `article`, and a sum from sound sentences `before` it."""
    text, evidence, language = sentence.text, material.evidence, material.language
    cited = [number for number in sentence.cites if number in evidence.texts]
    near = [excerpt.number for excerpt in evidence.nearest(text) if excerpt.number not in material.edits]
    read = [number for number in cited if number not in material.edits] or near[:NEAREST]
    found = Comparison(evidence.lines_for(text, read), is_corrected=_is_corrected(text, material))
    found.is_corrected |= _follows_a_second_thought(text, closest_line(text, found.lines))
    # A heading carries no citation, so anything that was read may back it.
    sources = [evidence.whole, article] if sentence.is_heading else [*(evidence.texts[n] for n in cited), article]
    for specific in specifics(text, title_case=sentence.may_be_in_title_case, language=language):
        if specific.figure:
            is_given = any(specific.occurs_in(source, language, roughly=False) for source in sources)
            if not is_given and not _is_rounded(specific, text, found.lines, language):
                _add_figure(specific, specific.figure, text, found, before[::-1], language)
        elif not any(
            specific.occurs_in(source) for source in (evidence.whole, article, _for_names(specific, material))
        ):
            reason = f"the {specific.kind} “{specific.text}” is not in any source"
            found.faults.append(
                Fault(specific.kind, reason, closest_line(text, found.lines) if cited else "", missing=specific)
            )
    if any(fault.kind == "name" for fault in found.faults) and share_in(text, found.lines) >= FOLLOWS:
        names = (other for other in specifics(closest_line(text, found.lines)) if other.kind == "name")
        found.replaces_a_name = any(not name.occurs_in(text) for name in names)
    if language == "en" and cited and not (sentence.is_heading or found.is_corrected or found.faults):
        found.faults += [
            Fault("meaning", why, closest_line(text, found.lines))
            for why in departures(text, found.lines, evidence.whole)
        ]
    return found


def breaches(sentence: Sentence, material: Material) -> Iterator[Fault]:
    """What no model and no source can clear."""
    # Not inside a quotation, nor as part of a name.
    own_words = QUOTATION.sub("", sentence.text).replace("’", "'") if material.banned else ""
    for phrase in material.banned:
        found = re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", own_words, re.I)
        if any(sentence.is_heading or not match.start() or match[0] in (phrase, phrase.lower()) for match in found):
            yield Fault("banned", f"you asked never to use “{phrase}”")
    yield from (Fault("link", made_up(address)) for address in foreign_addresses(sentence.text, material.excerpts))
    if ("." in sentence.text[:-1] or "/" in sentence.text or "[[" in sentence.text) and private_names(
        sentence.text, material.excerpts
    ):
        yield Fault("link", "it names a private note, and the name would be left out of the post")


def made_up(address: str) -> str:
    return f"the link {address} did not come from you, and would be left out of the post"


def _for_names(specific: Specific, material: Material) -> str:
    return material.asked if specific.kind == "name" else ""


def _is_rounded(specific: Specific, text: str, lines: Sequence[str], language: str) -> bool:
    """The same figure in a line about something else proves nothing."""
    subject = subject_of(text)
    on_the_subject = not subject or any(subject & roots_of(line) for line in lines)
    return on_the_subject and any(specific.occurs_in(line, language) for line in lines)


def _add_figure(
    specific: Specific, figure: Figure, text: str, found: Comparison, context: Sequence[str], language: str
) -> None:
    closest = closest_line(text, found.lines)
    unused = [
        other for other in figures(closest, language) if not any(own.reports(other) for own in figures(text, language))
    ]
    turned = [other for line in found.lines for other in figures(line, language) if _is_turned(figure, other)]
    rivals = [other for other in unused if figure.rivals(other) and (figure.unit or other.noun == figure.noun)]
    given = [other for line in (closest, *context[:RECENT], *found.lines) for other in figures(line, language)]
    given += [part for other in given if other.parts for part in all_given(other.text)]
    totals = [other for line in found.lines for other in figures(line, language)]
    if not turned and (is_derived(figure, given, rivals) or is_derived(figure, totals, rivals)):
        found.is_derived = True
        return
    if turned:
        reason = f"its source has “{turned[0].in_full}”, not “{figure.in_full}”"
        closest = next(line for line in found.lines if turned[0] in figures(line, language))
    elif len(rivals) == 1:
        reason = f"its source has “{rivals[0].text}”, not the figure “{figure.text}”"
    else:
        reason = f"the figure “{figure.text}” is not in any source"
    is_about_it = turned or rivals or len(roots_of(text) & roots_of(closest)) > 1
    found.faults.append(Fault("figure", reason, closest if is_about_it else "", missing=specific))


def _is_turned(figure: Figure, source: Figure) -> bool:
    return figure.value == source.value and not figure.reports(source)


def closest_line(text: str, lines: Sequence[str]) -> str:
    return max(lines, key=lambda line: len(roots_of(text) & roots_of(line)), default="")


def _is_corrected(text: str, material: Material) -> bool:
    if not material.corrections:
        return False
    corrected = set().union(*(roots_of(excerpt.text) for excerpt in material.corrections))
    first_said = (roots_of(excerpt.text) for excerpt in material.excerpts if excerpt not in material.corrections)
    is_quoted = any(len(e.text) > 10 and e.text.lower().rstrip(".") in text.lower() for e in material.corrections)
    return is_quoted or bool((roots_of(text) & corrected).difference(*first_said))


def _follows_a_second_thought(text: str, line: str) -> bool:
    """As in "two days, no, three days": it has only what was said, and what came after the slip."""
    slip = SECOND_THOUGHT.search(in_digits(line))
    return slip is not None and share_in(text, [line]) == 1 and roots_of(slip[1]) <= roots_of(text)
