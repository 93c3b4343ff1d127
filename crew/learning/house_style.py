"""The part of the standing rules that code can hold. A model reads each rule once, and code applies what it found."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from crew.checking.specifics import specifics
from crew.team.staff import Job, Staff
from crew.text.forms import fill
from crew.text.language import quote_from
from memory.store import Store

READINGS = "readings of rules"
DATED = ["yesterday", "today", "tomorrow", "tonight", "this morning", "last night", "this week", "last week"]
SELF = ["as an AI", "language model", "AI assistant", "Masthead"]
MARKS = {
    "exclamation marks": ("!+", "."),
    "em dashes": (" ?— ?", ", "),
    "emoji": (" ?[\U0001f300-\U0001faff\u2600-\u27bf]\ufe0f?", ""),
}
# Rules in exactly these forms need no model.
FORMS = [
    'never (say|use) [the (word|phrase)] "{words:quoted}"{kind=banned words}',
    'always end with "{words:quoted}"{kind=exact closing words}',
    "(no|never use) (exclamation marks{kind=no exclamation marks}|em dashes{kind=no em dashes}|emoji{kind=no emoji})",
    "[write] timeless posts{kind=timeless}",
    "video embeds are ({words:number} px wide|full width){kind=video width}",
]

Kind = Literal[
    "banned words",
    "allowed words",
    "exact closing words",
    "kind of ending",
    "no exclamation marks",
    "no em dashes",
    "no emoji",
    "timeless",
    "never mention yourself",
    "video width",
    "only for some pieces",
    "other",
]


class Demand(BaseModel):
    kind: Kind
    # Copied from the rule.
    words: list[str]


class Reading(BaseModel):
    demands: list[Demand]


@dataclass
class HouseStyle:
    banned: list[str] = field(default_factory=list)
    # Patterns that can be replaced without a writer.
    substitutions: dict[str, str] = field(default_factory=dict)
    # Either exact words, or a description such as "a call to action".
    closing_text: str = ""
    closing_kind: str = ""
    embed_width: str = "100%"


@dataclass(frozen=True)
class RuleReadings:
    store: Store

    def style(self, rules: Iterable[str]) -> HouseStyle:
        """Later rules outrank earlier ones. One that has not been read yet still reaches the writer as it is."""
        style = HouseStyle()
        for rule in (rule for rule in rules if not self.is_limited(rule)):
            for demand in self.demands(rule) or ():
                _apply(demand, rule, style)
        return style

    def demands(self, rule: str) -> list[Demand] | None:
        """None if it has not been read yet."""
        for form in FORMS:
            if slots := fill(form, rule.rstrip(".")):
                return [Demand.model_validate({"kind": slots["kind"], "words": [slots.get("words", "")]})]
        stored = self.store.kept(READINGS, {}).get(_digest(rule))
        return None if stored is None else Reading.model_validate(stored).demands

    def read_new(self, rules: Iterable[str], staff: Staff, job: Job) -> None:
        for rule in (rule for rule in rules if self.demands(rule) is None):
            task = staff.prompts("rule", rule=rule)
            reading = staff.ask_for(Reading, job, task, 200, staff.prompts.examples("rule"))
            for demand in reading.demands:
                demand.words = list(filter(None, (quote_from(rule, words.strip('"“”‘’')) for words in demand.words)))
                if demand.kind == "banned words":
                    demand.words = _names_for(demand.words, rule)
            with self.store.transaction():
                self.store.keep(READINGS, self.store.kept(READINGS, {}) | {_digest(rule): reading.model_dump()})

    def forget(self, rules: Iterable[str]) -> None:
        gone = set(map(_digest, rules))
        self.store.keep(READINGS, {key: kept for key, kept in self.store.kept(READINGS, {}).items() if key not in gone})

    def clash(self, new: str, old: str) -> bool:
        """A post has one ending, and its players one width. Nor can the same thing be done always and never."""
        (new_start, _, new_rest), (old_start, _, old_rest) = new.lower().partition(" "), old.lower().partition(" ")
        if {new_start, old_start} == {"always", "never"} and new_rest == old_rest:
            return True
        slots = [{"exact closing words", "kind of ending"}, {"video width"}]
        ours, theirs = ({demand.kind for demand in self.demands(rule) or ()} for rule in (new, old))
        return len(theirs) == 1 and not self.is_limited(new) and any(ours & slot and theirs & slot for slot in slots)

    def is_of_a_known_kind(self, rule: str) -> bool:
        return any(demand.kind not in ("other", "only for some pieces") for demand in self.demands(rule) or ())

    def is_limited(self, rule: str) -> bool:
        """To a channel, say. Only a writer can tell where it applies."""
        return any(demand.kind == "only for some pieces" for demand in self.demands(rule) or ())

    def may_change(self, rule: str, text: str) -> bool:
        """False only if the rule does nothing but forbid words or marks, and the text has none of them."""
        only_forbids = ("banned words", *(f"no {mark}" for mark in MARKS))
        if any(demand.kind not in only_forbids for demand in self.demands(rule) or [Demand(kind="other", words=[])]):
            return True
        style = self.style([rule])
        has_a_word = any(phrase.lower() in text.lower() for phrase in style.banned)
        return has_a_word or any(re.search(pattern, text) for pattern in style.substitutions)

    def code_holds(self, rule: str) -> bool:
        """True if a draft can be brought under this rule without rewriting it."""
        needs_a_writer = ("banned words", "never mention yourself", "only for some pieces", "other")
        return all(
            demand.kind not in needs_a_writer for demand in self.demands(rule) or [Demand(kind="other", words=[])]
        )


def _names_for(banned: list[str], rule: str) -> list[str]:
    """A small model may see that a rule bans someone's name, and copy nothing, or the word "name" too."""
    names = banned or [found.text for found in specifics(rule) if found.kind == "name"]
    return [re.sub(r"['’]s name$", "", name) for name in names]


def _apply(demand: Demand, rule: str, style: HouseStyle) -> None:
    words = list(filter(None, demand.words))
    match demand.kind:
        case "banned words":
            _ban(words, style)
        case "allowed words":
            style.banned = [phrase for phrase in style.banned if phrase.lower() not in map(str.lower, words)]
        case "timeless":
            _ban(DATED, style)
        case "never mention yourself":
            _ban(SELF, style)
        case "exact closing words" if words:
            style.closing_text, style.closing_kind = words[0], ""
        case "kind of ending" if words:
            style.closing_text, style.closing_kind = "", words[0]
        case "video width":
            style.embed_width = _width("".join(words), rule)
        case kind if kind.removeprefix("no ") in MARKS:
            style.substitutions |= dict([MARKS[kind.removeprefix("no ")]])


def _ban(phrases: list[str], style: HouseStyle) -> None:
    style.banned = list({phrase.lower(): phrase for phrase in [*style.banned, *phrases]}.values())
    for phrase in (phrase for phrase in phrases if phrase.lower() in DATED):
        # These can go without a gap: "Yesterday I baked" becomes "I baked". With a capital it is a name: "USA Today".
        word = rf"(?:^{phrase.capitalize()}|\b{phrase.lower()})\b"
        style.substitutions[rf"(?<!\bof )(?<!\bthan )(?<!\bsince )(?<!\buntil ){word}(?!['’])(?! (is|was)\b),?"] = ""


def _width(size: str, rule: str) -> str:
    if digits := "".join(filter(str.isdecimal, size)):
        return f"{digits}px" if int(digits) > 100 and f"{digits}%" not in rule else f"{digits}%"
    return "50%" if size.lower().startswith("half") else "100%"


def _digest(rule: str) -> str:
    return hashlib.sha256(rule.encode()).hexdigest()[:16]
