"""Gives every sentence a kind, its sources and any finding. It changes no word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from crew.checking.addresses import foreign_addresses
from crew.checking.citing import proposed
from crew.checking.exact import breaches, closest_line, compare, made_up
from crew.checking.judge import Judge
from crew.checking.local import CONTRADICTED, UNSOURCED, UNSUPPORTED, LocalCheck
from crew.checking.meaning import Meaning
from crew.checking.sentences import Sentence, plain, rewrite, sentences, with_marks
from crew.checking.specifics import specifics
from crew.checking.standing import Earlier, after_an_edit
from crew.checking.verdicts import Fault, Material, Verdict
from crew.team.staff import Job, Staff
from memory.records import Excerpt, Finding


@dataclass
class Review:
    # With the citations that the check bore out.
    body: str
    # By sentence.
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    # Why meaning was not checked everywhere, if it was not.
    gap: str = ""


@dataclass(frozen=True)
class Checker:
    meaning: Meaning

    def review(
        self,
        body: str,
        material: Material,
        headlines: Sequence[str] = (),
        *,
        judge: tuple[Staff, Job] | None = None,
        earlier: Mapping[str, Earlier] | None = None,
        only_recall: bool = False,
    ) -> Review:
        """`headlines` are titles and the description. `earlier` is given if only the owner has changed the text.

        A large model's ruling stands in for the local one. With `only_recall`, no model runs at all.
        """
        written = sentences(body)
        in_the_body = [replace(s, cites=proposed(s, material.evidence)) if not s.is_heading else s for s in written]
        article = [*(Sentence(0, 0, text, is_heading=True) for text in headlines if text), *in_the_body]
        prose = "\n".join(sentence.text for sentence in written if not sentence.is_heading)
        settled = {excerpt.text: excerpt.number for excerpt in material.excerpts if excerpt.kind == "confirmed"}
        unsettled = list({s.text: s for s in article if s.text not in settled}.values())
        verdicts = Judge(self.meaning.caches, material, *judge).verdicts(article, unsettled, prose) if judge else {}
        local = LocalCheck(self.meaning, material, only_recall)
        review = Review(body)
        for sentence in unsettled:
            text, backing = sentence.text, prose if sentence.is_heading else ""
            if earlier and text in earlier:
                verdict = after_an_edit(sentence, earlier[text], local, backing)
            else:
                verdict = verdicts.get(text) or local.verdict(sentence, backing)
            verdict = replace(verdict, faults=[*breaches(sentence, material), *verdict.faults])
            review.verdicts[text] = verdict = _with_what_was_asked(verdict, sentence, material)
            review.findings += filter(None, [verdict.finding(text)])
        review.verdicts |= {s.text: Verdict("own", s.cites) for s in written if s.text in settled}
        review.findings.sort(key=lambda finding: finding.severity != "problem")
        # Code blocks hold no sentences, yet a link in one is still a link.
        flagged = " ".join([*settled, *(finding.sentence for finding in review.findings)])
        unflagged = (address for address in foreign_addresses(plain(body), material.excerpts) if address not in flagged)
        review.findings += [Finding("problem", address, made_up(address), kind="link") for address in unflagged]
        cites = {s: tuple(review.verdicts[s.text].cites) for s in written if not s.is_heading}
        review.body = rewrite(body, {s: with_marks(s.text, new) for s, new in cites.items() if new != s.cites})
        review.gap = local.gap and f"Meaning was not checked: {local.gap}."
        return review

    def verify(self, text: str, sources: Sequence[str], *, is_heading: bool = False) -> Finding | None:
        """One claim against given evidence, with local models only."""
        material = Material([Excerpt("note", source, number=number) for number, source in enumerate(sources)])
        found = compare(Sentence(0, 0, text, tuple(range(len(sources))), is_heading), material)
        closest = closest_line(text, found.lines)
        if not found.lines:
            faults = [Fault("unsourced", UNSOURCED)]
        elif found.faults:
            faults = found.faults
        elif not (reading := self.meaning.read(text, found.lines)):
            faults = [Fault("meaning", "its meaning was not checked, because claim_model is off", severity="doubt")]
        elif reading.is_contradicted and not found.is_derived:
            faults = [Fault("meaning", CONTRADICTED, closest)]
        else:
            faults = (
                [] if reading.is_supported or found.is_derived else [Fault("meaning", UNSUPPORTED, closest, "doubt")]
            )
        return Verdict("sourced", faults=faults).finding(text)


def _with_what_was_asked(verdict: Verdict, sentence: Sentence, material: Material) -> Verdict:
    """A name that only the owner's request has shows as much, whatever a model says."""
    if not (verdict.faults and material.asked):
        return verdict
    names = (found for found in specifics(sentence.text, language=material.language) if found.kind == "name")
    is_named = any(name.occurs_in(material.asked) and not name.occurs_in(material.evidence.whole) for name in names)
    is_banned = any(fault.kind == "banned" for fault in verdict.faults)
    return replace(verdict, is_asked_for=(verdict.is_asked_for or is_named) and not is_banned)
