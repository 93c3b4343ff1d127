"""Exact forms of words, such as `go back [to version {number}]`. A form fits a whole text or not at all.

[x] is optional, (a|b) is a choice, {name} is a slot, and {name=value} sets a value where it stands. Letter case and
the style of quotation marks do not matter.
"""

from collections.abc import Mapping
from functools import lru_cache

import regex

from crew.text.times import MOMENT, RECURRENCE

WHOLE_NUMBER = r"\d{1,9}"
NUMBERS = rf"{WHOLE_NUMBER}(?:(?:,| and)? {WHOLE_NUMBER})*"
# What each slot takes. Any other takes any text.
SLOTS = {
    "piece": rf"#?{WHOLE_NUMBER}",
    "linked": rf"#?{WHOLE_NUMBER}",
    "findings": NUMBERS,
    "corrections": NUMBERS,
    "notes": NUMBERS,
    "drop_sources": NUMBERS,
    "when": MOMENT,
    "schedule": RECURRENCE,
    **dict.fromkeys(("version", "number", "send", "story", "reminder", "pixels"), WHOLE_NUMBER),
}
# A slot may be given one of these kinds, as in {slug:word}.
KINDS = {
    "word": r"[^\s,;]+",
    "number": WHOLE_NUMBER,
    "amount": r"\$?\d{1,6}(?:\.\d+)?",
    "address": r"(?:https?|webcal)://\S+",
    "quoted": r'[^"“”]*',
}
TOKEN = regex.compile(r"\{(?P<slot>\w+)(?::(?P<kind>\w+)|=(?P<value>[^}]*))?\}|(?P<word>[\w']+)|.")
SYMBOLS = {"[": "(?:", "]": ")?", "(": "(?:", ")": ")", "|": "|", " ": r"\s*+", '"': '["“”]'}

Names = Mapping[str, tuple[str, ...]]


def fill(form: str, text: str, names: Names | None = None) -> dict[str, str] | None:
    """The slots' values, or None if the form does not fit. `names` lists all that a kind of slot takes."""
    pattern, slots = _compiled(form, tuple((names or {}).items()))
    if not (found := pattern.fullmatch(text.strip())):
        return None
    taken = ((slot, value, found[f"slot{number}"]) for number, (slot, value) in enumerate(slots))
    return {slot: words if value is None else value for slot, value, words in taken if words is not None}


@lru_cache(maxsize=500)
def _compiled(
    form: str, names: tuple[tuple[str, tuple[str, ...]], ...]
) -> tuple[regex.Pattern[str], list[tuple[str, str | None]]]:
    kinds = dict(KINDS)
    for kind, choices in names:
        one = f"(?:{'|'.join(map(regex.escape, choices))})(?!\\w)"
        kinds |= {kind: one, f"{kind}s": f"{one}(?:(?:,| and|, and)? {one})*"}
    parts = []
    slots: list[tuple[str, str | None]] = []
    for token in TOKEN.finditer(form):
        if slot := token["slot"]:
            takes = kinds[token["kind"]] if token["kind"] else SLOTS.get(slot, r"\S.*?")
            is_text = token["kind"] == "quoted" or not (token["kind"] or slot in SLOTS)
            takes = "" if token["value"] is not None else takes if is_text else rf"(?<!\w)(?:{takes})(?!\w)"
            parts.append(f"(?P<slot{len(slots)}>{takes})")
            slots.append((slot, token["value"]))
        elif word := token["word"]:
            parts.append(r"(?<!\w)" + word.replace("'", "['’]") + r"(?!\w)")
        else:
            parts.append(SYMBOLS.get(token[0]) or regex.escape(token[0]))
    return regex.compile("".join(parts), regex.I | regex.S), slots
