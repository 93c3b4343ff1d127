"""Sorts a dictation's sentences into material, instructions and asides, as far as code can be sure."""

import re
from dataclasses import dataclass, field

from text_to_num import alpha2digit

from crew.checking.sentences import sentences
from crew.language import URL, word_count
from crew.routing.intent import LEAD_IN, PIECE, REQUEST

FILLER = re.compile(
    r"""(?:,\ ?)?(?<!\d\ )\b(?:[Uu]+[mh]+m*|[Ee]rm|[Hh]mm+|[Mm]m-hmm)\b(?!-)[,.]?
      | ,\ ?(?:you\ know|like|I\ mean|er),
      | (?:(?<=[.!?]\ )|^)(?:(?:Okay|OK|Alright|All\ right|Right|Well|You\ know|I\ mean|Yeah|Oh),\ |Okay\ )+
        (?:so\b,?\ )?
      | \b[a-z]{1,2}-\ (?!and\ |or\ )  # a false start
      | \[(?:inaudible|crosstalk|music|laughs?|laughter)[^\]\n]{0,20}\] | ^\[\d\d?:\d\d(?::\d\d)?\] | ^Speaker\ \w+:""",
    re.M | re.X,
)
# Only little words: "Bora Bora" and "fifty fifty" are meant.
STUTTER = re.compile(r"\b(i|the|a|an|and|but|to|of|we|you|it|my|they|if|for|with)(?:[,-]? \1\b(?!['’-]))+", re.I)
OPENING = r"(?:^|(?<=[,;:—] ))(?:(?:oh|and|also|sorry|wait|so|by the way)\b[ ,]*)*"
RESUMES = r"\b(?:anyway|okay so|back to|back on the record|so yeah|where was I)\b"
ASIDE = re.compile(
    rf"{OPENING}(?:(?:please )?remind me\b(?! of| why| how)|note to self\b|(?:hang|hold) on(?=[,.!]| a sec|$)"
    rf"|where was I\b|is this (?:thing )?(?:on|recording)\b|ignore that(?=[,.!]|$)).*?(?:(?={RESUMES})|$)",
    re.I,
)
# Without punctuation there is no telling where it ends, so it is taken to be a verb and its object.
RUN_ON_ERRAND = re.compile(
    r"\b(?:oh )?(?:and )?(?<!always )(?<!they )(?<!that )remind me to \w+(?: (?:up|the|a|an|my|some))* \w+", re.I
)
WITHHOLDS = re.compile(
    rf"{OPENING}(?:(?:this|that|the)(?: (?:next|last))?(?: bit| part)?(?: is|['’]s| was) )?(?:strictly )?"
    rf"(?:off the record|not for (?:the {PIECE}|publication)|between (?:us|you and me)(?=[,.:])"
    r"|(?:don['’]t|do not) (?:put|include|print|publish) (?:this|that)\b(?: in)?)",
    re.I,
)
STYLE = (
    r"(?:short|long|brief|friendly|warm|casual|formal|informal|funny|light|serious|personal|simple|punchy|snappy|plain"
    r"|technical|conversational|professional|upbeat|practical|chatty|concise|accessible|sound|read|[\d,]+[ ]words)"
)
INSTRUCTION = re.compile(
    rf"""{LEAD_IN}(?:
        (?:(?:keep|make|write)\ (?:it|this|the\ (?:{PIECE}|tone))|(?:the\ {PIECE}|the\ tone)\ (?:should|needs\ to)\ be)
            \ (?:(?:fairly|quite|very|really|pretty|nice\ and|to|in|about|around|under|roughly|a\ bit)\ )*{STYLE}\b
            (?!\ (?:overnight|for\ \d|in\ the|until))
      | (?:write|aim|pitch)\ (?:it|this)\ (?:for|at|in|as|like)\b | (?:title|call)\ (?:it|this)\ ["“]
      | (?:end|finish|close)(?:\ it)?\ with\ a\ (?:call\ to\ action|question|summary)
      | (?:tone|audience|length): | the\ (?:tone|audience)\ (?:for\ this\ )?(?:should|is\ (?=\w+\W*$))
      | (?:this|it)(?:\ one)?(?:\ is|['’]s)\ (?:for\ (?:people|readers|anyone|beginners)|aimed\ at)\b
      | (?:use|check|pull\ from|draw\ on)\ my\ notes | (?:don['’]t|do\ not)\ (?:mention|name)\b
      | no\ (?:jargon|headings|bullet) | just\ write\ it | (?:write\ (?:it|this)\ |also\ )(?:also\ )?in\ (?-i:[A-Z])
      | (?:aim\ for\ |it\ should\ be\ )?(?:about|around|under|roughly|max\w*|no\ more\ than)?\ ?[\d,]+\ words\b
            (?=\W*$|,|\ (?:max|or|please|and))
    )""",
    re.I | re.X,
)
SUBJECT = re.compile(
    r"(?:\b(?:about|on)\s+(?![\d,]+[ -]words?)|:\s+)(?P<subject>.+)"
    r"|\b(?:saying|announcing|explaining|arguing|that says)\s+(?:that\s+)?(?P<statement>.+)",
    re.I | re.S,
)
MANNER = re.compile(
    r"(?:,|\sand|\sin|\sbut)\s(?=(?:keep|make) it|(?:about |under |around )?[\d,]+ words|for \w+ readers)", re.I
)
LONGEST_SENTENCE = 60
# Past this, what follows "write about" is already the material.
LONGEST_SUBJECT = 14
MOST_WITHHELD_SENTENCES = 6


@dataclass
class Sorted:
    points: list[str] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    subject: str = ""


def sort_sentences(said: str) -> Sorted:
    found = Sorted()
    kept = _without_asides(_spoken_sentences(said, found.asides), found.asides)
    for number, sentence in enumerate(kept):
        request = REQUEST.match(sentence)
        about = SUBJECT.search(sentence, request.end()) if request else None
        # "Do a review every Friday" is advice. A request names a subject, or says little else.
        at_an_end = number < 2 or number >= len(kept) - 2
        if request and at_an_end and (about or word_count(sentence[request.end() :]) < 6 or number == 0):
            subject = MANNER.split(about["subject"] or about["statement"])[0] if about else ""
            found.instructions.append(sentence.replace(subject, "…") if subject else sentence)
            if about and (about["statement"] or word_count(subject) > LONGEST_SUBJECT):
                found.points.append(subject)
            else:
                found.subject = f"{found.subject} {URL.sub('', subject)}".strip(" .?")
        elif INSTRUCTION.match(alpha2digit(sentence, "en")):
            found.instructions.append(sentence)
        elif word_count(URL.sub("", sentence)):
            found.points.append(sentence if URL.match(sentence) else sentence[0].upper() + sentence[1:])
    return found


def _without_asides(spoken: list[str], asides: list[str]) -> list[str]:
    kept: list[str] = []
    while spoken:
        sentence = spoken.pop(0)
        if marker := WITHHOLDS.search(sentence):
            asides += _withheld(sentence, marker, kept, spoken)
        elif aside := ASIDE.search(sentence):
            asides.append(aside[0].strip())
            # "…to buy milk. And eggs."
            while (
                spoken
                and re.match(r"(?i)(and|also)\b(?! (I|we|then|it|that|so)\b)", spoken[0])
                and word_count(spoken[0]) < 6
            ):
                asides.append(spoken.pop(0))
            if word_count(rest := f"{sentence[: aside.start()]}{sentence[aside.end() :]}".strip(" ,")) > 3:
                kept.append(rest)
        else:
            kept.append(sentence)
    return [re.sub(r"(?i)^anyway, (so,? )?", "", sentence) for sentence in kept]


def _withheld(sentence: str, marker: re.Match[str], before: list[str], after: list[str]) -> list[str]:
    """Takes what "off the record" covers out of the sentences around it."""
    if re.search(r"(?i)\b(that|last)\b", marker[0]):
        return [before.pop(), sentence] if before and not marker.start() else [sentence]
    ahead = after[:MOST_WITHHELD_SENTENCES]
    alone = word_count(sentence) - word_count(marker[0]) < 3
    count = next((n for n, text in enumerate(ahead) if re.match(rf"(?i)\W*(\w+\W+)?{RESUMES}", text)), int(alone))
    covered, after[:count] = after[:count], []
    return [sentence, *covered]


def _spoken_sentences(said: str, asides: list[str]) -> list[str]:
    # Transcripts are often wrapped in mid-sentence.
    text = re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", re.sub(r"[ \t]+", " ", said))
    text = re.sub(r" +", " ", STUTTER.sub(r"\1", FILLER.sub("", FILLER.sub("", text))))
    text = re.sub(r"(?<=[.!?] )[a-z](?![a-z]*[A-Z:]|[a-z]*\.\w)", lambda letter: letter[0].upper(), text)
    found = []
    for sentence in sentences(text):
        if word_count(sentence.text) > 20 and not re.search(r"[,;]", sentence.text):
            asides += RUN_ON_ERRAND.findall(sentence.text)
            found += _at_breaths(RUN_ON_ERRAND.sub("", sentence.text))
        else:
            found += _at_breaths(sentence.text) if word_count(sentence.text) > LONGEST_SENTENCE else [sentence.text]
    return [sentence.strip(" ,") for sentence in found if sentence.strip(" ,")]


def _at_breaths(text: str) -> list[str]:
    """Dictation without full stops is cut where speakers tend to draw breath."""
    if text.endswith((".", "!", "?")) and word_count(text) <= LONGEST_SENTENCE:
        return [text]
    parts = [""]
    for clause in re.split(r" (?=(?:anyway|and then|but|so|also|note to self|keep it|make it|okay)\b)", text):
        if word_count(parts[-1]) < 4:
            parts[-1] = f"{parts[-1]} {clause}".strip()
        else:
            parts.append(clause)
    return parts
