"""The standing rules that code can hold: banned words, a closing block and the width of embeds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|(?<!\w)['‘](.+?)['’](?!\w)")
FORBIDS = re.compile(r"(?i)\b(?:no|never|don['’]?t|do not|avoid|stop|ban|without)\b")
BARE_WORDS = re.compile(
    r"(?i)(?:\b(?:the (?:words?|phrases?)|say|saying)|^ use(?= \w+\W*$)) ((?:[\w-]+,? ){0,7}?[\w-]+)"
    r"(?: again| in \w+ \w+| any ?more)?\W*$"
)
CLOSING = re.compile(r"(?i)\b(?:end|close|finish|sign off)\b[\w ]* with:? (.+)")
EMBEDS = re.compile(r"(?i)\b(embed|video)s?\b.*\b(width|wide)\b")
DATED = ["yesterday", "today", "tomorrow", "tonight", "this morning", "last night", "this week", "last week"]
SELF = ["as an AI", "language model", "AI assistant", "Masthead"]
MARKS = {
    "exclamation": ("!+", "."),
    "em[ -]?dash": (" ?— ?", ", "),
    "emoji": (" ?[\U0001f300-\U0001faff\u2600-\u27bf]\ufe0f?", ""),
}


@dataclass
class HouseStyle:
    banned: list[str] = field(default_factory=list)
    # Patterns that can be replaced without a writer.
    substitutions: dict[str, str] = field(default_factory=dict)
    # Either exact words, or a description such as "a call to action".
    closing_text: str = ""
    closing_kind: str = ""
    embed_width: str = "100%"


def house_style(rules: Iterable[str]) -> HouseStyle:
    """Later rules outrank earlier ones."""
    style = HouseStyle()
    for rule in rules:
        quoted = ["".join(groups) for groups in QUOTED.findall(rule)]
        if EMBEDS.search(rule):
            size = re.search(r"(?i)(\d{2,4}) ?(%|percent|px|pixels)", rule)
            half = "50%" if "half" in rule.lower() else "100%"
            style.embed_width = size[1] + ("%" if size[2].lower() in ("%", "percent") else "px") if size else half
        elif (closing := CLOSING.search(rule)) and not FORBIDS.search(rule[: closing.start()]):
            exact = QUOTED.search(closing[1])
            style.closing_text = "".join(exact.groups("")) if exact else ""
            style.closing_kind = "" if exact else closing[1].rstrip(".")
        elif not FORBIDS.search(rule) and re.search(r"(?i)\b(may|can|fine|okay|allowed)\b", QUOTED.sub("", rule)):
            style.banned = [phrase for phrase in style.banned if phrase.lower() not in rule.lower()]
        elif not closing and not re.search(r"(?i)\b(start|begin|open|end)\b.* with\b", rule):
            _add_bans(style, rule, quoted)
    for phrase in style.banned:
        # These can go without a gap: "Yesterday I baked" becomes "I baked".
        if phrase.lower() in DATED:
            style.substitutions[
                rf"(?<!\bof )(?<!\bthan )(?<!\bsince )(?<!\buntil ){_unnamed(phrase)}(?!['’])(?! (is|was)\b),?"
            ] = ""
    return style


def _add_bans(style: HouseStyle, rule: str, quoted: list[str]) -> None:
    if re.search(r"(?i)\b(timeless|evergreen)\b", rule):
        style.banned += DATED
    for ban in re.finditer(
        rf"{FORBIDS.pattern}(.*?)(?=\b(?:instead|but|prefer|rather)\b|[;,] (?:say|use|write)\b|$)", rule
    ):
        style.banned += [phrase for phrase in quoted if phrase in ban[1]] or _bare_words(ban[1])
        if "yourself" in ban[1].lower():
            style.banned += SELF
        style.substitutions |= dict(pair for name, pair in MARKS.items() if re.search(name, ban[1], re.I))
    style.banned = list({phrase.lower(): phrase for phrase in style.banned}.values())


def code_holds(rule: str) -> bool:
    """True if a draft can be brought under this rule without rewriting it."""
    style = house_style([rule])
    return bool(style.substitutions or style.closing_text or style.closing_kind or EMBEDS.search(rule))


def _bare_words(ban: str) -> list[str]:
    """As in "the words delve or tapestry"."""
    listed = BARE_WORDS.search(ban)
    phrases = re.split(r",? (?:or|and) |, ", listed[1]) if listed else []
    return [phrase for phrase in phrases if len(phrase.split()) <= 3 and not re.search("|".join(MARKS), phrase)]


def _unnamed(phrase: str) -> str:
    """A capital in mid-sentence makes it part of a name, as in "USA Today"."""
    return rf"(?:^{phrase.capitalize()}|\b{phrase.lower()})\b"
