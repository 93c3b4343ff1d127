"""Separates what to say from how to say it, and from what was never meant for the article."""

import re

from pydantic import BaseModel, Field
from text_to_num import alpha2digit

from crew.editorial.sentences import sentences
from crew.language import URL, content_roots, coverage, word_count
from crew.prompting import examples, prompt
from crew.routing.intent import LEAD_IN, PIECE, REQUEST
from crew.staff import Job, Staff

FILLER = re.compile(
    r"""(?:,\s*)?\b(?:[Uu]+[mh]+m*|[Ee]rm|[Hh]mm+|[Mm]m-hmm)\b(?!-)[,.]?
      | ,\s*(?:you\ know|like|I\ mean|er),
      | (?:(?<=[.!?]\ )|^)(?:(?:Okay|OK|Alright|All\ right|Right|Anyway|Well|You\ know|I\ mean|Yeah|Oh),\ |Okay\ )+
        (?:so\b,?\ )?
      | \b[a-z]{1,2}-\ (?!and\ |or\ )  # a false start
      | \[(?:inaudible|crosstalk|music|laughs?|laughter)[^\]]*\] | ^\[\d\d?:\d\d(?::\d\d)?\] | ^Speaker\ \w+:""",
    re.M | re.X,
)
STUTTER = re.compile(r"\b(?!(?:had|that|very|really|no|so)\b)([a-z]+)(?:[,-]? \1\b(?!['’-]))+", re.I)
ASIDE = re.compile(
    r"(?:\b(?:oh|and|also|sorry|wait|by the way)\b[ ,]*)*"
    r"(?:(?<!they )(?<!that )(?<!to )\bremind me\b(?! of| that| why| how)|\bnote to self\b|\boff the record\b"
    r"|\b(?:hang|hold) on\b(?=,|\.| a sec)|\bwhere was I\b|\bis this (?:thing )?(?:on|recording)\b|\bignore that\b"
    r"|\bnot for the (?:post|article|blog)\b|\bdon['’]t (?:put|include) (?:this|that)\b)"
    r".*?(?:(?=\b(?:anyway|okay so|back to|so yeah)\b)|$)",
    re.I,
)
INSTRUCTION = re.compile(
    rf"""{LEAD_IN}(?:
        (?:keep|make)\ (?:it|this|the\ (?:{PIECE}|tone))\b(?!\ (?:in|out|from|away|through|to\ the)\b)
      | (?:write|aim|pitch|title|call|end|finish)\ (?:it|this)\b | aim\ for\b.*\bwords
      | (?:the\ )?(?:tone|audience|readers?|length)\ ?(?::|(?:is|are|should)\b)
      | (?:it|this|the\ {PIECE})\ (?:should|needs\ to)\ (?:be|sound|read)\b
      | (?:this|it)(?:\ one)?(?:\ is|['’]s)\ (?:for\ (?:people|readers|anyone|beginners)|aimed\ at)\b
      | (?:use|check|pull\ from|draw\ on)\ my\ notes | don['’]t\ (?:mention|name)\b | no\ (?:jargon|headings|bullet)
      | (?:about|around|under|roughly|max\w*|no\ more\ than)?\ ?[\d,]+\ words\b
    )""",
    re.I | re.X,
)
ERRAND = re.compile(
    r"(?i)\bI (have to|need to|must|gotta) ((pick up|buy|call|ring|book|email)\b|.*\b(tomorrow|later|tonight)\W*$)"
)
MAY_BE_LEFT_OUT = re.compile(
    r"(?i)\b(I (have|need|must|should|ought|gotta|got) |I['’]ve got to|forget|tomorrow|sorry|excuse me|one sec|doorbell"
    r"|that['’]s (it|all)|the (post|piece|article|tone|title)|readers|audience|words)"
)
SUBJECT = re.compile(r"\b(?:about|on)\s+(?![\d,]+[ -]words?)(.+)|:\s+(.+)", re.I | re.S)
MANNER = re.compile(
    r"(?:,|\s+and|\s+in|\s+but)\s+(?=(?:keep|make) it|(?:about |under |around )?[\d,]+ words|for \w+ readers)",
    re.I,
)
# "Keep it short" is a ceiling, and no reason to pad.
CEILING = re.compile(
    r"(?i)^(?!.*\bwords?\b).*\b(short|brief|quick)\b|\b(under|at most|no more than|max\w*) [\w ,-]+words"
)
SHORTEST_STORY = 40
LONGEST_SENTENCE = 60
# Past this, what follows “write about” is already the material.
LONGEST_SUBJECT = 14


class Brief(BaseModel):
    title: str
    # What the owner said that it should be about, if they did.
    subject: str
    # The owner's own sentences, in order, less fillers.
    points: list[str]
    instructions: list[str]
    asides: list[str]
    queries: list[str]
    words: int | None

    @property
    def manner(self) -> str:
        """Tone and audience alone: length and subject are for the whole piece, not for each part of it."""
        parts = []
        for instruction in self.instructions:
            text = alpha2digit(re.sub(f"(?i)^{LEAD_IN}", "", instruction), "en").replace(self.subject, "")
            text = re.sub(r"(?i)[, ]*(aim for|about|around|under|roughly)? ?[\d,]+[ -]words?", "", text)
            if content_roots(re.sub(rf"(?i)\b({PIECE}|write|draft|keep|turn|short)\b", "", text)):
                parts.append(re.sub(r" (about|on) \W*$", ".", text))
        return " ".join(parts)


class Reading(BaseModel):
    title: str
    queries: list[str] = Field(max_length=3)
    instructions: list[int] = Field(max_length=12)
    asides: list[int] = Field(max_length=12)


def make_brief(said: str, staff: Staff, job: Job) -> Brief:
    """Code takes what it is sure of. The model then points at sentences, and so cannot alter them."""
    brief = sort_sentences(said)
    if not brief.points and not brief.subject:
        return brief
    task = prompt("brief", brief=brief)
    small = staff.model(job).small
    reading = staff.ask_for(Reading, job, task, max_tokens=250, history=examples("brief"))
    points = []
    for number, point in enumerate(brief.points, 1):
        marked = number in reading.asides + reading.instructions
        if small:
            # A small model marks the heart of a story and misses errands, so the sentence must look the part.
            rest = " ".join([reading.title, *brief.points[: number - 1], *brief.points[number:]])
            marked = bool((MAY_BE_LEFT_OUT if marked else ERRAND).search(point)) and coverage(point, rest) <= 0.25
        if not marked or len(brief.points) < 3:
            points.append(point)
        else:
            (brief.instructions if number in reading.instructions else brief.asides).append(point)
    title = reading.title.strip(' "“”#.')
    return brief.model_copy(update={"title": title, "points": points or brief.points, "queries": reading.queries})


def sort_sentences(said: str) -> Brief:
    points: list[str] = []
    subjects: list[str] = []
    instructions, asides = [], []
    for sentence in _spoken_sentences(said):
        if aside := ASIDE.search(sentence):
            asides.append(aside[0].strip())
            sentence = f"{sentence[: aside.start()]}{sentence[aside.end() :]}".strip(" ,")
            if word_count(sentence) < 4:
                continue
        if request := REQUEST.match(sentence):
            about = SUBJECT.search(sentence, request.end())
            subject = MANNER.split(about[1] or about[2])[0] if about else ""
            (points if word_count(subject) > LONGEST_SUBJECT else subjects).append(subject)
            instructions.append(sentence)
        elif INSTRUCTION.match(alpha2digit(sentence, "en")):
            instructions.append(sentence)
        else:
            points.append(sentence[0].upper() + sentence[1:] if not URL.match(sentence) else sentence)
    points = [point for point in points if word_count(URL.sub("", point))]
    length, told = asked_length(" ".join(instructions)), word_count(" ".join(points))
    if length and told > SHORTEST_STORY and CEILING.search(" ".join(instructions)):
        length = min(length, round(told * 1.2))
    subject = URL.sub("", " ".join(subjects)).strip(" .?")
    return Brief(
        title="",
        subject=subject,
        points=points,
        instructions=instructions,
        asides=asides,
        queries=[],
        words=length,
    )


def asked_length(instructions: str) -> int | None:
    if count := re.search(r"(\d[\d,]+)[ -]?words?\b", alpha2digit(instructions, "en")):
        return min(5000, max(30, int(count[1].replace(",", ""))))
    if re.search(r"(?i)\b(short|brief|quick)\b", instructions):
        return 200
    return 900 if re.search(r"(?i)(?<!too )\b(long|in-depth|detailed)\b", instructions) else None


def _spoken_sentences(said: str) -> list[str]:
    # Transcripts are often wrapped in mid-sentence.
    text = re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", said)
    text = re.sub(r" {2,}", " ", STUTTER.sub(r"\1", FILLER.sub("", FILLER.sub("", text))))
    found = []
    for sentence in sentences(re.sub(r"(?<=[.!?] )[a-z](?![a-z]*[A-Z:.])", lambda letter: letter[0].upper(), text)):
        found += _unpunctuated(sentence.text) if word_count(sentence.text) > LONGEST_SENTENCE else [sentence.text]
    return [sentence for sentence in found if sentence.strip(" ,")]


def _unpunctuated(text: str) -> list[str]:
    """Dictation without full stops is cut where speakers tend to draw breath."""
    breath = r"\s+(?=(?:anyway|and then|but|so|oh and|also|remind me|keep it|make it|okay)\b)"
    parts = [""]
    for clause in re.split(breath, text):
        if word_count(parts[-1]) < 4:
            parts[-1] = f"{parts[-1]} {clause}".strip()
        else:
            parts.append(clause)
    return parts
