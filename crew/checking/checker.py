"""Checks every sentence against what was read: exactly where code can, then for its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crew.checking.citing import evidence_of, nearest
from crew.checking.evidence import best_evidence, evidence_sentences
from crew.checking.exact import Fault, faults, foreign_addresses, is_corrected, made_up, mismatches
from crew.checking.kinds import asserts_a_fact, is_a_statement, is_an_experience
from crew.checking.meaning import Claim, Meaning, Reading
from crew.checking.sentences import Sentence, plain, sentences
from crew.checking.specifics import mix_ups, specifics
from crew.team.staff import Job, Staff
from crew.text.language import shorten
from integrations.errors import ServiceError
from memory.records import Excerpt, Finding

UNSOURCED = "it states a fact that no source gives"
REASONS = {"contradicted": "its source says otherwise", "unsupported": "its source may not say this"}


@dataclass
class Review:
    findings: list[Finding] = field(default_factory=list)
    # How many sentences state a fact, and how many of those are traced to a source with no finding.
    facts: int = 0
    traced: int = 0
    # Those that cite nothing and state no fact that could be checked.
    own: int = 0
    # Why meaning was not checked everywhere, if it was not.
    gap: str = ""


@dataclass(frozen=True)
class Checker:
    meaning: Meaning

    def review(
        self,
        title: str,
        body: str,
        excerpts: Sequence[Excerpt],
        *,
        banned: Sequence[str] = (),
        language: str = "en",
        judge_new: bool = True,
        second_opinion: tuple[Staff, Job] | None = None,
    ) -> Review:
        review, claims = Review(), {}
        settled = {excerpt.text for excerpt in excerpts if excerpt.kind == "confirmed"}
        everything = [Sentence(0, 0, title, is_heading=True), *sentences(body)]
        for sentence in (sentence for sentence in everything if sentence.text not in settled):
            cited = [excerpt for excerpt in excerpts if excerpt.number in sentence.cites]
            evidence = _evidence_for(sentence.text, cited or nearest(sentence.text, excerpts)[:3])
            wrong = list(faults(sentence, excerpts, banned, language))
            factual = _is_factual(sentence, language)
            review.facts += bool(factual or wrong)
            review.own += not (factual or wrong or sentence.cites or sentence.is_heading)
            if wrong:
                shown = shorten(evidence, 300) if cited else ""
                review.findings.append(_problem(sentence.text, wrong, shown))
            elif (
                factual
                and sentence.text.lower().strip(".") not in evidence.lower()
                and not is_corrected(sentence, excerpts)
            ):
                claims[sentence] = Claim(sentence.text, evidence)
        readings = self._readings(list(claims.values()), language, judge_new, second_opinion, review)
        for sentence, claim in claims.items():
            verdict = readings[claim].verdict if claim in readings else None
            if not sentence.cites and verdict != "supported" and asserts_a_fact(sentence.text):
                review.findings.append(Finding("problem", sentence.text, UNSOURCED, kind="unsourced"))
            elif verdict in REASONS:
                review.findings.append(_finding(claim, verdict))
        review.findings.sort(key=lambda finding: finding.severity != "problem")
        review.traced = review.facts - len(review.findings)
        # Code blocks hold no sentences, yet a link in one is still a link.
        flagged = " ".join([*settled, *(finding.sentence for finding in review.findings)])
        review.findings += [
            Finding("problem", a, made_up(a), kind="link")
            for a in foreign_addresses(plain(body), excerpts)
            if a not in flagged
        ]
        return review

    def verify(self, text: str, sources: Sequence[str]) -> Finding | None:
        """One claim against given evidence, with local models only."""
        claim = Claim(text, _evidence_for(text, [Excerpt("note", source) for source in sources]))
        if not claim.evidence:
            return Finding("problem", text, UNSOURCED, kind="unsourced")
        if wrong := mismatches(text, "\n".join(sources)) or [
            Fault("figure", reason) for reason in mix_ups(text, claim.evidence)
        ]:
            return _problem(text, wrong, shorten(claim.evidence, 300))
        reading = self.meaning.read([claim]).get(claim)
        if reading is None:
            return Finding("doubt", text, "its meaning was not checked, because claim_model is off", kind="meaning")
        return None if reading.verdict == "supported" else _finding(claim, reading.verdict)

    def _readings(
        self, claims: list[Claim], language: str, judge_new: bool, asked: tuple[Staff, Job] | None, review: Review
    ) -> dict[Claim, Reading]:
        readings, cause = {}, "claim_model is off" if language == "en" else "the local model reads only English"
        try:
            readings = self.meaning.read(claims, judge_new=judge_new) if language == "en" else {}
        except ServiceError as error:
            cause = str(error).rstrip(".")
        unsure = [claim for claim in claims if language != "en" or (claim in readings and readings[claim].borderline)]
        readings |= self.meaning.second_opinions(unsure, asked)
        if any(claim not in readings for claim in claims) and (judge_new or not self.meaning.model):
            review.gap = f"Meaning was not checked: {cause}."
        return readings


def _is_factual(sentence: Sentence, language: str) -> bool:
    text = sentence.text
    if sentence.is_heading or language != "en":
        return asserts_a_fact(text) if sentence.is_heading else bool(sentence.cites)
    tells = asserts_a_fact(text) or is_an_experience(text) or any(specific.figure for specific in specifics(text))
    return bool(tells or ((sentence.cites or specifics(text)) and is_a_statement(text)))


def _evidence_for(text: str, excerpts: Sequence[Excerpt]) -> str:
    candidates = evidence_sentences([evidence_of(excerpt, with_address=False) for excerpt in excerpts])
    return best_evidence(text, candidates)


def _problem(sentence: str, wrong: Sequence[Fault], excerpt: str) -> Finding:
    return Finding("problem", sentence, "; ".join(fault.reason for fault in wrong), excerpt, wrong[0].kind)


def _finding(claim: Claim, verdict: str) -> Finding:
    closest = best_evidence(claim.text, evidence_sentences([claim.evidence]), most_words=25)
    return Finding(
        "problem" if verdict == "contradicted" else "doubt",
        claim.text,
        REASONS[verdict],
        shorten(closest, 300),
        "meaning",
    )
