"""A sentence that the owner edits keeps its standing, apart from what the edit itself breaks or mends."""

from dataclasses import dataclass, replace

from crew.checking.local import LocalCheck
from crew.checking.sentences import Sentence
from crew.checking.verdicts import Fault, Verdict
from memory.records import Finding, SentenceKind

# These are found afresh each time.
BREACHES = ("banned", "link")
INVENTIONS = ("unsourced", "experience")


@dataclass(frozen=True)
class Earlier:
    """A sentence as it was, and what was concluded of it then."""

    sentence: Sentence
    kind: SentenceKind | None
    finding: Finding | None


def after_an_edit(sentence: Sentence, earlier: Earlier, local: LocalCheck, article: str) -> Verdict:
    finding = earlier.finding
    if finding and finding.kind in BREACHES:
        return local.verdict(sentence, article)
    faults = [Fault(finding.kind, finding.reason, finding.excerpt, finding.severity)] if finding else []
    kind = earlier.kind or ("sourced" if earlier.sentence.cites or finding else "none")
    is_same = sentence.text == earlier.sentence.text
    cites = earlier.sentence.cites if is_same else sentence.cites
    kept = Verdict(kind, cites, faults, bool(finding and finding.is_asked_for))
    if is_same:
        return kept
    before = local.verdict(earlier.sentence, article)
    now = local.verdict(sentence, article)
    known = {fault.reason for fault in before.faults}
    # A mere doubt is no news to the one who wrote the words.
    if brought := [fault for fault in now.faults if fault.reason not in known and fault.severity == "problem"]:
        return replace(now, faults=[*brought, *(() if before.faults else faults)])
    # An invention is still one with a word changed. Only what the edit can be seen to have mended goes.
    was_seen = (
        bool(before.faults)
        and finding is not None
        and finding.kind not in INVENTIONS
        and (now.kind != "none" or finding.kind != "meaning")
    )
    return now if finding and not now.faults and (was_seen or local.is_verbatim(sentence)) else kept
