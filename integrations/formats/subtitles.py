"""WebVTT and SRT as a transcript.

pysubs2 is not used: it takes a cue's id for speech, and a line with two word timings for a new cue.
"""

import re
from html import unescape
from itertools import groupby, pairwise

from integrations.formats.transcripts import Turn, as_text

TIMING = re.compile(r"(?m)^[ \t]*\d[\d:.,]+ *--> *\d[\d:.,]+.*\n?")
# A cue's id stands after a blank line. SRT's number is known also without one.
NEXT_ID = re.compile(r"(?m)(?:^[ \t]*\n.*\S.*|^[ \t]*\d+[ \t]*)\n\Z")
NOT_A_CUE = re.compile(r"(?m)^[ \t]*\n(?:NOTE|STYLE|REGION)\s")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")
STYLING = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}")
# As Zoom and Otter write a speaker: "Name: words" or "[Name]: words".
LABEL = re.compile(r"(?:- |>> )?\[?(?P<name>[^\W\d][^:!?\[\]]{0,50}?)\]?: +(?P<words>.+)")

Cue = list[Turn]


def read_subtitles(text: str) -> str:
    bodies = TIMING.split(text)[1:]
    bodies = [*(NEXT_ID.sub("", body) for body in bodies[:-1]), *bodies[-1:]]
    cues = _cues([NOT_A_CUE.split(body)[0] for body in bodies])
    if not any(line.speaker for cue in cues for line in cue):
        cues = _with_labels_read(cues)
    by_speaker = groupby(_each_line_once(cues), key=lambda line: line.speaker)
    return as_text([Turn(speaker, " ".join(line.words for line in lines)) for speaker, lines in by_speaker])


def _cues(bodies: list[str]) -> list[Cue]:
    """The lines of each. A voice speaks until it is closed or another begins."""
    cues, speaker = [], ""
    for body in bodies:
        cue = []
        first, *rest = VOICE.split(body)
        for voice, said in [(speaker, first), *zip(rest[::2], rest[1::2], strict=True)]:
            speaker = unescape(voice or "").strip()
            lines = (" ".join(unescape(line).split()) for line in STYLING.sub("", said).split("\n"))
            cue += [Turn(speaker, line) for line in lines if line]
        cues.append(cue)
    return [cue for cue in cues if cue]


def _labelled_names(cues: list[Cue]) -> set[str]:
    """Either nearly every cue opens with a name, or each change of speaker does, from the start."""
    labels = [label for cue in cues for line in cue if (label := LABEL.fullmatch(line.words))]
    openings = [LABEL.fullmatch(cue[0].words) for cue in cues]
    capitalised = {label["name"] for label in labels if _is_capitalised(label["name"])}
    if sum(map(bool, openings)) > max(1, len(cues) * 0.8):
        return capitalised | {label["name"] for label in openings if label}
    starts_with_one = any(label and label["name"] in capitalised for label in openings[:3])
    return capitalised if starts_with_one and len(capitalised) > 1 else set()


def _with_labels_read(cues: list[Cue]) -> list[Cue]:
    names = _labelled_names(cues)
    speaker, labelled = "", []
    for cue in cues:
        lines = []
        for _, words in cue:
            if (label := LABEL.fullmatch(words)) and label["name"] in names:
                speaker, words = label["name"], label["words"]
            lines.append(Turn(speaker, words))
        labelled.append(lines)
    return labelled


def _is_capitalised(name: str) -> bool:
    return not any(word[0].islower() for word in name.split())


def _each_line_once(cues: list[Cue]) -> list[Turn]:
    """Rolling captions show a line again above the next. In any others, a line that comes twice was said twice."""
    repeated = [0, *(_repeated_lines(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    moves_up = any(0 < count < len(cue) for count, cue in zip(repeated, cues, strict=True))
    is_rolling = moves_up and sum(map(bool, repeated)) >= len(cues) / 2
    return [line for count, cue in zip(repeated, cues, strict=True) for line in cue[count if is_rolling else 0 :]]


def _repeated_lines(before: Cue, cue: Cue) -> int:
    counts = range(min(len(before), len(cue)), 0, -1)
    return next((count for count in counts if before[-count:] == cue[:count]), 0)
