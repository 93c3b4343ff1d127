"""The marks that speaking leaves in English. Code finds them; where one could be meant, a model has the last word."""

import re

from crew.checking.amounts import MONTHS
from crew.text.language import word_count

HESITATION = re.compile(r"(?i)(?:, )?\b(?:u+m+|u+h+m?|erm?)\b(?!-),?")
FILLER = r"(?:you know|i mean|like|okay|ok|all right|right|well|yeah|oh|anyway|basically)"
# Only where commas or a sentence's start set it apart.
OPENING_FILLER = re.compile(
    rf"(?i)(^|[.!?] )(?:(?:{FILLER}|so), |okay |(?:and |so )(?={FILLER}, ))+(?=[\w'’]+ [\w'’]+ \w)"
)
INNER_FILLER = re.compile(r"(?i), (?:you know|like|basically)(?=[,.])(?:,(?= (?!and|but|so|because|it|i\b)))?")
STUMBLE = re.compile(r"(?i)(?<![\w'’-])((?:[\w'’-]+ ){0,5}?[\w'’-]+)(?:,? |, it was )(?=\1(?![\w'’-]))")
NUMBER_WORDS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty|thirty|forty|fifty|sixty|seventy"
    "|eighty|ninety|hundred|thousand|million"
)
NUMBER = rf"(?:a )?[£$€]?(?:\d[\d,.:]*\d|\d|{NUMBER_WORDS})(?:(?:[ -]| and )(?:{NUMBER_WORDS}))*%?"
DATE = rf"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|{'|'.join(MONTHS)}"
CAUGHT = r",? (?:no|sorry|well|wait|actually|i mean|or rather|make that|tell a lie|u+h+|u+m+)\b"
CATCH = rf"(?:{CAUGHT})+(?:,? (?:it was|it's))?,? "
# "No, sorry, one was twenty" starts a new sentence, and corrects nothing to one.
A_SUBJECT = r"(?!one (?:was|is|of|had|has)\b)"
OWNED = r"(?:sorry|i mean|i beg your pardon|rather)"
# What may stand between the slip and its correction.
TAIL = rf"(?: (?!(?:{NUMBER_WORDS})\b)[a-z']+){{0,5}}?"
KINDS = ((NUMBER, TAIL), (DATE, ""), (r"(?<=[a-z,] )(?-i:[A-Z][a-z]+)", ""))
# "Two days, three, sorry", and "two days, no, three".
FORMS = (rf"[,.] (?P<right>{{0}}), {OWNED}\b", CATCH + r"(?:in |on |at )?" + A_SUBJECT + r"(?P<right>{0})")
SLIPS = [
    re.compile(
        rf"(?i)(?<![\w£$€-])(?P<wrong>{kind})\b(?P<tail>{tail}){form.replace('{0}', kind)}(?![\w-])"
        r"(?P<echo>, (?:it's |it was )?(?P=right)(?: did)?(?![\w'-]))?"
    )
    for kind, tail in KINDS
    for form in FORMS
]
SECOND_THOUGHT = re.compile(r"(?i), (?:no|sorry|or rather|scratch that|tell a lie)\b")
INTERRUPTION = re.compile(
    r"(?i)\b(?:oh|ooh|hang on|hold on|sorry|thanks|thank you|please|wait|never mind|excuse me|one sec\w*|hello|bye"
    r"|remind me|where did i|where's my|that's (?:the|my) \w+ going)\b"
)
# People pick a sentence up again by repeating its last words, which shows exactly where they had left it.
PICKED_UP = re.compile(r"(?i)(?<![\w'’])(?P<last>[\w'’]+ [\w'’]+), (?P<between>(?:\S+ ){2,15}?)(?=(?P=last)\b)")
# What someone in the story says sounds just like an interruption.
REPORTED = re.compile(r"(?i)\b(?:sa(?:id|ys?|ying)|ask(?:ed|s|ing)|goes|went|thought|(?:was|were) like),")
GREETING = r"hello|hi|(?:good )?(?:morning|afternoon|evening)(?: all)?"
SMALL_TALK = re.compile(
    rf"(?i)(?:(?:{FILLER}|yep|{GREETING}|cheers|thanks|thank you|ta|sorry(?: about that)?|bye|where was i)\b[,.!? ]*)+"
)
A_LENGTH = re.compile(r"(?i)(?:\w+,? ){0,2}(?:\d+|hundred|thousand) words(?:,? \w+){0,2}[.!]?")
RESUMING = re.compile(r"(?i)\b(?:never mind|anyway|where was i|sorry about that|sorry)\b[,?]? ")
LONGEST_SENTENCE = 32


def without_stumbles(text: str) -> str:
    """Only what cannot be meant: a hesitation, a filler between commas, or the same words twice."""
    text = " ".join(HESITATION.sub(lambda found: "," * (found[0][0] == "," and found[0][-1] == ","), text).split())
    text = STUMBLE.sub(lambda found: found[0] if _may_be_meant(found[1]) else "", INNER_FILLER.sub("", text))
    return OPENING_FILLER.sub(r"\1", text)


def without_slips(said: str, edited: str) -> str:
    """If the speaker only hesitates, it is a slip where the edit keeps one of the two. That is often the wrong one."""

    def corrected(slip: re.Match[str]) -> str:
        wrong, right = (re.escape(slip[part]) for part in ("wrong", "right"))
        is_owned = re.search(rf"(?i)\b(?:{OWNED}|no|it was)\b", slip[0]) or slip["echo"]
        if not is_owned and re.search(rf"(?i)\b{wrong}\W+(?:\w+\W+){{0,6}}{right}\b", edited):
            return slip[0]
        is_repeated = slip["tail"] and slip.string[slip.end() :].startswith(" " + slip["tail"].split()[0])
        return slip["right"] + ("" if is_repeated else slip["tail"])

    for pattern in SLIPS:
        said = pattern.sub(corrected, said)
    return said


def needs_an_editor(sentence: str) -> bool:
    is_punctuated = sentence.rstrip('"”’)')[-1:] in (".", "!", "?")
    has_a_slip = SECOND_THOUGHT.search(sentence) or any(pattern.search(sentence) for pattern in SLIPS)
    return bool(has_a_slip) or not is_punctuated or word_count(sentence) > LONGEST_SENTENCE


def _may_be_meant(words: str) -> bool:
    return words.lower() in ("had", "that", "very", "really", "so", "bye", "no") or bool(
        re.fullmatch(NUMBER, words.lower())
    )
