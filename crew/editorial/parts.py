"""Which part of a draft the owner means: "the second section", "the intro", "the bit about flour"."""

import re

from crew.checking.sentences import sections, split_heading
from crew.editorial.tidying import without_empty_sections
from crew.language import ORDINALS, coverage, plural
from integrations.errors import InputError

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
PLACE = (
    rf"(?:the )?(?:(?P<ordinal>{'|'.join(ORDINALS)}|last|final|\d+(?:st|nd|rd|th)) (?P<unit>section|paragraph)"
    rf"|(?P<counted>section|paragraph) (?P<number>\d+|{'|'.join(NUMBERS)})\b)"
)


def parts_meant(body: str, feedback: str) -> list[str]:
    """The parts that the feedback is about. None, if it is about the whole."""
    parts = sections(body)
    named = [_part_at(body, place) for place in re.finditer(PLACE, feedback, re.I)]
    if re.search(r"(?i)\b(intro\w*|opening|beginning|lede|hook|(start|open) with)\b", feedback):
        named.append(parts[0])
    if re.search(r"(?i)\b(ending|conclusion|closing|the end|(end|close|finish) with|call to action)\b", feedback):
        named.append(parts[-1])
    if not named and (subject := re.search(r"(?i)\b(?:(?:part|bit|section) (?:about|on)|add|mention)\b(.+)", feedback)):
        named.append(max(reversed(parts), key=lambda part: coverage(subject[1], part)))
    return list(dict.fromkeys(named))


def without_parts(body: str, places: list[re.Match[str]]) -> str:
    for part in [_part_at(body, place) for place in places]:
        body = re.sub(rf"{re.escape(part)}\n*", "", body, count=1)
    if places and not (body := without_empty_sections(body)):
        raise InputError("That would leave nothing of the draft; say “reject” to give it up.")
    return body


def _part_at(body: str, place: re.Match[str]) -> str:
    unit = (place["unit"] or place["counted"]).lower()
    parts = [part for part in sections(body) if split_heading(part)[0]]
    if len(parts) < 2:
        parts = sections(body)
    if unit == "paragraph" or len(parts) < 2:
        parts = [text for block in body.split("\n\n") if (text := split_heading(block.strip())[1])]
    name = (place["ordinal"] or place["number"]).lower()
    counts = {word: n for names in (ORDINALS, NUMBERS) for n, word in enumerate(names, 1)}
    number = len(parts) if name in ("last", "final") else counts.get(name) or int(name.rstrip("stndrh"))
    if not 1 <= number <= len(parts):
        raise InputError(f"The draft has {plural(len(parts), unit)}, so there is no {unit} {number}.")
    return parts[number - 1]
