"""What kind of sentence this is, as far as English wording shows. A large model has no need of this."""

import re

from crew.checking.specifics import ACTS, QUOTATION
from crew.text.language import content_roots, lemma, words

FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e)(?:['’](?:ve|d))?((?: \w+){1,3})")
NOT_A_CLAIM = re.compile(
    r"(?i)[?!]\W*$|^(?:\w+, )?(?:try|keep|make|use|start|avoid|be|take|give|ask|remember|consider|don['’]t|look)\b"
    r"|\b(?:you|your|should|might|perhaps|maybe|imagine|let['’]s|if"
    r"|I (?:think|believe|suspect|feel|doubt)|to me)\b"
)
CLAIMS = re.compile(
    r"""\b(?:stud(?:y|ies)|research(?:ers)?|scientists|experts|doctors|surveys?|statistics|according\ to|evidence|proven
        |cures?|prevents?|causes|reduces|increases|lowers|raises|boosts|doubles|contains|kills
        |(?:is|are)\ (?:linked|known|made)
        |(?:was|were)\ (?:\w+ly\ )?(?:founded|invented|built|born|discovered|banned|introduced|developed|named)
        |originat\w+|dates\ (?:back|from)|the\ (?:world['’]s|largest|oldest|biggest|fastest|leading)|the\ majority
        |(?:rose|fell|grew|dropped|doubled|tripled|halved|declined)|millions|billions)\b""",
    re.I | re.X,
)
SPEAKS = re.compile(
    r"(?i)\b(?:sa(?:id|ys)|told|tells|wr[oi]tes?|call(?:ed|s)|puts? it|according|asked|add(?:ed|s)|words)\b"
)
SUPPOSES = re.compile(r"(?i)\b(?:might|would|could|imagine|can hear|as if)\b")
IRREGULAR_PAST = frozenset(
    "was were had did went came took gave made said told got found won lost sold bought built ran began left".split()  # noqa: SIM905
)


def is_an_experience(text: str) -> bool:
    """ "I" or "we" with a verb in the past."""
    following = words(" ".join(FIRST_PERSON.findall(QUOTATION.sub("", text))))
    inflected = (w for w in following if w.islower() and lemma(w) != w and w not in ("am", "are", "could", "would"))
    past = (w == "was" or not w.endswith(("s", "ing", "er", "n't", "n’t", "don")) for w in inflected)
    return len(content_roots(text)) > 2 and any(past)


def asserts_a_fact(text: str) -> bool:
    """Without a figure or a name, only the wording can tell, so this finds the plain cases."""
    return bool(CLAIMS.search(text)) and not NOT_A_CLAIM.search(text)


def is_a_statement(text: str) -> bool:
    """Advice and questions can be neither true nor false."""
    return not NOT_A_CLAIM.search(text) and len(content_roots(text)) > 2


def is_attributed(text: str) -> bool:
    return bool(ACTS.search(text))


def tells_an_event(text: str) -> bool:
    """A statement in the past tense."""
    verbs = (word for word in words(QUOTATION.sub("", text)) if word.islower() and lemma(word) != word)
    return is_a_statement(text) and any(word.endswith("ed") or word in IRREGULAR_PAST for word in verbs)


def reports_speech(text: str) -> bool:
    around = QUOTATION.sub("", text)
    return bool(SPEAKS.search(around)) and not SUPPOSES.search(around)
