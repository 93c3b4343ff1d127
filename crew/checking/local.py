"""A sentence's verdict from code and the local entailment model, which is all that an owner with no key has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.departures import adds_a_cause
from crew.checking.evidence import roots_of, share_in
from crew.checking.exact import RECENT, Comparison, closest_line, compare
from crew.checking.figures import figures
from crew.checking.kinds import (
    asserts_a_fact,
    is_a_statement,
    is_an_experience,
    is_attributed,
    reports_speech,
    tells_an_event,
)
from crew.checking.meaning import Meaning, Reading
from crew.checking.sentences import Sentence
from crew.checking.specifics import QUOTATION, is_in_words, specifics
from crew.checking.verdicts import Fault, Material, Verdict
from crew.text.language import words
from integrations.errors import ServiceError

UNSOURCED = "it states a fact that no source gives"
CONTRADICTED = "its source says otherwise"
UNSUPPORTED = "its source may not say this"
# Shares of a sentence's words. With the first it is drawn from its source, and without the second it was never told.
DRAWN_FROM, TOLD = 0.5, 0.35


@dataclass
class LocalCheck:
    meaning: Meaning
    material: Material
    # The model takes too long to run within a transaction.
    only_recall: bool = False
    # Why some sentence's meaning was not checked, if it was not.
    gap: str = ""
    # The last sentences whose figures passed.
    _sound: Sequence[str] = ()

    def verdict(self, sentence: Sentence, article: str = "") -> Verdict:
        found = compare(sentence, self.material, article, self._sound)
        found.faults = [fault for fault in found.faults if not _is_imagined(fault, sentence.text, found)]
        if not found.faults and figures(sentence.text):
            self._sound = [*self._sound[-RECENT:], sentence.text]
        return self._verdict(sentence, found)

    def _verdict(self, sentence: Sentence, found: Comparison) -> Verdict:
        text = sentence.text
        is_typed = any(text in edit for edit in self.material.edits.values())
        traced = self._traced(sentence, found, is_typed=is_typed)
        faults = [self._weighed(fault, text, found) for fault in found.faults]
        if any(fault.severity == "problem" for fault in faults):
            return replace(traced, faults=faults)
        if faults:
            return replace(traced, faults=faults) if traced.cites else Verdict("general", faults=faults)
        if sentence.is_heading or self.material.language != "en" or text.count("|") > 1:
            return self._without_meaning(sentence, traced)
        if found.is_corrected or (self.is_verbatim(sentence) and not is_typed):
            return traced
        is_a_claim = is_a_statement(text) or bool(specifics(text)) or is_an_experience(text)
        # An opinion or a piece of advice can still be the owner's, turned round.
        may_be_turned = share_in(text, found.lines) >= TOLD and not text.endswith("?")
        reading = self._read(text, found.lines) if is_a_claim or may_be_turned else None
        if reading and reading.may_be_contradicted and not found.is_derived:
            fault = Fault("meaning", CONTRADICTED, closest_line(text, found.lines))
            doubt = replace(fault, reason="its source may say otherwise", severity="doubt")
            return replace(traced, faults=[fault if reading.is_contradicted and is_a_claim else doubt])
        if not is_a_claim:
            return traced if share_in(text, found.lines) >= DRAWN_FROM else Verdict("none")
        return traced if is_typed or found.is_derived else self._by_meaning(sentence, found, reading, traced)

    def is_verbatim(self, sentence: Sentence) -> bool:
        """A whole line of a source: a part of one may have lost its "not"."""
        lines = self.material.evidence.lines_for(sentence.text, sentence.cites)
        return any(words(sentence.text.lower()) == words(line.lower()) for line in lines)

    def _traced(self, sentence: Sentence, found: Comparison, *, is_typed: bool) -> Verdict:
        excerpts = self.material.evidence.excerpts
        cites = [number for number in sentence.cites if number in excerpts]
        if found.is_derived:
            return Verdict("derived", cites)
        is_own = is_typed or all(excerpts[number].is_owners for number in cites)
        return Verdict("own" if is_own else "sourced", cites)

    def _weighed(self, fault: Fault, text: str, found: Comparison) -> Fault:
        """A name is wrong where it stands in for the source's. In a joke or an instruction it may be well known."""
        figure = fault.missing.figure if fault.missing else None
        if figure and not (figure.unit or fault.excerpt) and is_in_words(figure, text) and len(figure.text) == 1:
            # It may count the article's own parts.
            return replace(fault, severity="doubt")
        is_a_report = is_attributed(text) or asserts_a_fact(text) or is_an_experience(text)
        if fault.kind != "name" or is_a_report or found.replaces_a_name:
            return fault
        return replace(fault, severity="doubt", reason=f"{fault.reason}, so it rests on general knowledge", excerpt="")

    def _without_meaning(self, sentence: Sentence, traced: Verdict) -> Verdict:
        text, material = sentence.text, self.material
        if material.language != "en":
            self.gap = "the local model reads only English" if sentence.cites else self.gap
        elif sentence.is_heading and asserts_a_fact(text):
            lines = material.evidence.lines_for(text, material.evidence.excerpts)
            reading = self._read(text, lines)
            is_backed = reading.is_supported if reading else share_in(text, lines) >= DRAWN_FROM
            return traced if is_backed else Verdict("general", faults=[Fault("unsourced", UNSOURCED)])
        return traced if traced.cites else Verdict("none")

    def _by_meaning(self, sentence: Sentence, found: Comparison, reading: Reading | None, traced: Verdict) -> Verdict:
        text, material = sentence.text, self.material
        typed = [material.edits[number] for number in sentence.cites if number in material.edits]
        shared, closest = share_in(text, [*found.lines, *typed]), closest_line(text, found.lines)
        is_supported = replace(reading, shared=shared).is_supported if reading else bool(traced.cites)
        is_told = (
            share_in(text, material.told) >= TOLD or (reading and is_supported) or (figures(text) and traced.cites)
        )
        if is_an_experience(text) and not is_told:
            return Verdict("own", faults=[Fault("experience", "it tells of an experience that you did not mention")])
        if shared >= TOLD and adds_a_cause(text, found.lines):
            return replace(traced, faults=[Fault("meaning", "its source gives no cause", closest, "doubt")])
        if is_supported:
            return traced
        if asserts_a_fact(text) and shared < TOLD:
            return Verdict("general", faults=[Fault("unsourced", UNSOURCED)])
        if reading and (specifics(text) or shared >= DRAWN_FROM or asserts_a_fact(text)):
            return replace(traced, faults=[Fault("meaning", UNSUPPORTED, closest, "doubt")])
        if reading and tells_an_event(text):
            return Verdict("general", faults=[Fault("unsourced", "no source tells of this", severity="doubt")])
        # Words in common are no reason to cite a joke.
        return Verdict("none")

    def _read(self, text: str, lines: Sequence[str]) -> Reading | None:
        if self.meaning.model is None:
            self.gap = "claim_model is off"
        if self.gap:
            return None
        try:
            return self.meaning.read(text, lines or ["Nothing is known."], only_recall=self.only_recall)
        except ServiceError as error:
            self.gap = str(error).rstrip(".")
            return None


def _is_imagined(fault: Fault, text: str, found: Comparison) -> bool:
    """Speech that is put in nobody's mouth, and that is like nothing in the sources."""
    if fault.kind != "quotation" or fault.missing is None:
        return False
    quotation = fault.missing.text
    shared = share_in(quotation, found.lines)
    is_like_one = shared >= DRAWN_FROM and (
        shared * len(roots_of(quotation)) > 2 or any(map(QUOTATION.search, found.lines))
    )
    return not (reports_speech(text) or is_like_one)
