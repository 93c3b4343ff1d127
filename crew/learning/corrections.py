"""A correction in the owner's own words becomes a standing rule or a fact, at once and with undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crew.config.changes import Changes
from crew.config.home_files import FACTS, PERSONA, ROSTER
from crew.config.yaml_editing import edit_yaml, key_of
from crew.learning.knowledge import PERSONA_CHARACTERS, Knowledge, backstory_rules
from crew.learning.lines import as_line, read_lines, with_line, without_lines
from crew.team.roster import Agent, RosterFile, parse_roster
from crew.text.language import word_count
from integrations.errors import InputError
from memory.change_log import Change, ChangeKind

LONGEST_LINE_WORDS = 45
BACKSTORY_CHARACTERS = 450


@dataclass(frozen=True)
class Corrections:
    knowledge: Knowledge
    changes: Changes
    roster: RosterFile

    def add_rule(self, rule: str, agent: Agent | None, replaces: Sequence[str], message: int) -> Change | None:
        """None if it is there already. A rule on the width of players is the publisher's."""
        if any(demand.kind == "video width" for demand in self.knowledge.readings.demands(rule) or ()):
            agent = agent or self.roster.current().holder("publish")
        clashing = (old for old in self.known() if self.knowledge.readings.clash(rule, old))
        replaced = [old for old in (*replaces, *clashing) if old != rule]
        return self._apply("rule", rule, self._placed(rule, agent, replaced), message)

    def add_fact(self, fact: str, replaces: Sequence[str], message: int, kept: Sequence[str] = ()) -> Change | None:
        """`kept` are the parts of the replaced facts that still hold."""
        text = without_lines(self.changes.files.read(FACTS), [old for old in replaces if old != fact])
        for line in (*kept, fact):
            text = text if line in read_lines(text) else with_line(text, line)
        return self._apply("fact", fact, {FACTS: text}, message)

    def drop_rule(self, rule: str, message: int) -> Change:
        texts = {PERSONA: without_lines(self.changes.files.read(PERSONA), [rule]), ROSTER: self.roster_without([rule])}
        texts = {name: text for name, text in texts.items() if text != self.changes.files.read(name)}
        return self.changes.apply(f"Dropped the rule “{rule}”", texts, "in chat", message, "edit", "")

    def known(self) -> list[str]:
        return [*self.knowledge.rules(), *self.knowledge.facts(), *self.agents_rules()]

    def agents_rules(self) -> list[str]:
        """The rules that were put into backstories from chat, and are still there."""
        stories = " ".join(agent.backstory for agent in self.roster.current().everyone.values())
        made = (change.line for change in self.changes.memory.changes.applied_after(0) if change.kind == "rule")
        return list(dict.fromkeys(line for line in made if line in stories))

    def roster_without(self, rules: Sequence[str]) -> str:
        text = self.changes.files.read(ROSTER)
        for agent in self.roster.current().everyone.values():
            sentences = backstory_rules(agent.backstory)
            if (kept := [sentence for sentence in sentences if sentence not in rules]) != sentences:
                text = _with_backstory(text, agent.name, " ".join(kept))
        return text

    def _placed(self, rule: str, agent: Agent | None, replaced: list[str]) -> dict[str, str]:
        """The files with the rule in its place, and without those that it replaces."""
        persona, roster = without_lines(self.changes.files.read(PERSONA), replaced), self.roster_without(replaced)
        if agent:
            story = parse_roster(roster, self.roster.tools).everyone[agent.name].backstory
            if rule in story:
                return {PERSONA: persona, ROSTER: roster}
            if len(story := f"{story} {rule}".strip()) <= BACKSTORY_CHARACTERS:
                return {PERSONA: persona, ROSTER: _with_backstory(roster, agent.name, story)}
        if rule not in read_lines(persona):
            persona = with_line(persona, rule)
        if len(persona) > PERSONA_CHARACTERS:
            raise InputError(
                f"The persona is full at {PERSONA_CHARACTERS:,} characters; forget a rule, or shorten {PERSONA}."
            )
        return {PERSONA: persona, ROSTER: roster}

    def _apply(self, kind: ChangeKind, line: str, texts: dict[str, str], message: int) -> Change | None:
        texts = {name: text for name, text in texts.items() if text != self.changes.files.read(name)}
        return self.changes.apply(f"New {kind} “{line}”", texts, "in chat", message, kind, line) if texts else None


def short_line(words: str) -> str:
    if not 1 < word_count(words) <= LONGEST_LINE_WORDS:
        raise InputError(f"Say it in 2 to {LONGEST_LINE_WORDS} words, one thing at a time.")
    return as_line(words)


def _with_backstory(roster: str, name: str, story: str) -> str:
    def change(data: Any) -> None:
        entry = data[key_of(data, name)]
        entry[key_of(entry, "backstory")] = story

    return edit_yaml(roster, change)
