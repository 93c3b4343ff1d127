"""A correction in the owner's own words becomes a standing rule or a fact, at once and with undo."""

import re
from dataclasses import dataclass
from typing import Any

from crew.commands import Call, Command
from crew.config.changes import Changes, diff, undo_button
from crew.config.home_files import FACTS, PERSONA, ROSTER
from crew.config.yaml_editing import edit_yaml, key_of
from crew.language import plural, word_count
from crew.learning.knowledge import PERSONA_CHARACTERS, Knowledge, backstory_rules
from crew.learning.lines import NEW_RULE, as_line, read_lines, supersedes, with_line, without_lines
from crew.roster import Agent, RosterFile, parse_roster
from crew.routing.intent import asks_for_a_piece
from crew.routing.router import MENTION, without_mention
from integrations.errors import InputError
from memory.messages import Button, Reply
from memory.records import State

LONGEST_LINE_WORDS = 45
BACKSTORY_CHARACTERS = 450
STANDING = r"(?:from now on|in (?:the )?future|going forward|as a rule|(?:new )?rule(?=:))"
DOES = (
    r"(?:use|using|say|saying|write|mention|end|start|open|close|finish|begin|include|add|call|put|link|cite|keep|make"
    r"|sign|spell|address|refer|tag|check|search|look|reply|answer|give|show|embed|ask|avoid|prefer|quote|list)"
)
RULE = re.compile(
    rf"""{STANDING}\b[,:]?\ \w.+
      | (?:don['’]?t\ |do\ not\ )?{DOES}\b.+,?
        \ (?:from\ now\ on|in\ future|any\ ?more|in\ (?:every|any|all|my)\ (?:my\ )?posts?)\W*
      | (?:(?:you\ should\ )?(?:always|never)|don['’]t\ ever|stop)\ {DOES}\b(?!\ up\b).+
      | (?:don['’]?t|do\ not)\ (?:use|say)\ the\ (?:words?|phrases?)\ .+
      | no\ more\ (?:exclamation|emoji|em[ -]?dash|["“'‘]).*
      | write\ (?:timeless|evergreen|\w+er|short|long|simple|plain|friendly|formal)\ (?:posts|articles)(?:[:,].*|\W*)
      | (?:all\ |my\ |video\ |blog\ )*(?:posts|articles|embeds|videos|titles|headlines|slugs|tags)
        \ (?:are\ (?:always|never|full|half|\d+\w*)|should|must)\b.+
      | I\ (?:really\ )?(?:hate|dislike|can['’]t\ stand)\ (?!(?:the|this|that|writing|editing)\b)
        [^,.;]*\b(?:posts|articles|titles|headlines)\b[^.]*\.?
      | I\ prefer\ .*\b(?:spelling|english|sentences|paragraphs|posts|headings|titles)\b.*""",
    re.I | re.X | re.S,
)
BY_THE_WAY = re.compile(r"(?i)^(?:(?:thanks|thank you|by the way|btw)\b[\s,.!]*)+")
REMEMBER = re.compile(r"(?:remember|keep in mind)(?: that|:|,)? (?!when\b|how\b|the time\b)(.+[^?])", re.I | re.S)
# Rules on these subjects concern one duty alone. All others are the owner's voice, and go to the persona.
DUTY_SUBJECTS = {
    "publish": r"\b(embeds?|tags?|slugs?|categor(y|ies)|front matter|featured image)\b",
    "research": r"\b(search\w*|research\w*|look\w* up|wikipedia)\b",
}


@dataclass(frozen=True)
class Corrections:
    knowledge: Knowledge
    changes: Changes
    roster: RosterFile

    def commands(self) -> list[Command]:
        known = re.compile(r"what (?:do you (?:know|remember) about me|are (?:my|the|your) rules)\??()")
        return [
            Command("rule", "make a standing rule, as in /rule never say “delve”", self.rule, _hears_a_rule),
            Command("remember", "keep a fact about you", self.remember, _hears_a_fact),
            Command("me", "what the team knows about you", self.about_me, known),
        ]

    def rule(self, call: Call) -> list[Reply]:
        words = re.sub(
            rf"(?i)^{STANDING}\b[,:]? |,? from now on\W*$", "", BY_THE_WAY.sub("", without_mention(call.argument))
        )
        rule, roster = _short_line(words), self.roster.current()
        mention = MENTION.match(call.argument)
        duty = next((duty for duty, subject in DUTY_SUBJECTS.items() if re.search(subject, rule, re.I)), None)
        agent = roster.find(mention[1]) if mention else roster.holder(duty) if duty else None
        texts = self._placed(rule, agent)
        replies = self._apply(f"New rule “{rule}”", texts, call)
        pieces = self.changes.memory.pieces.in_state(State.WAITING, State.PUBLISHED)
        if pieces and replies[0].buttons and duty != "research":
            redraft = Button("Redraft", f"/redraft -- {rule}", ["yes", "redraft"])
            question = f"Redraft your {plural(len(pieces), 'piece')} under it, each for your approval?"
            buttons = [redraft, Button("No", "/decline", ["no"]), *replies[0].buttons]
            return [Reply(f"{replies[0].text}\n\n{question}", "question", buttons=buttons)]
        return replies

    def remember(self, call: Call) -> list[Reply]:
        if _hears_a_rule(words := call.argument.removeprefix("to ")):
            return self.rule(Call(call.message, "rule", words))
        fact, text = _short_line(call.argument), self.changes.files.read(FACTS)
        text = without_lines(text, [old for old in read_lines(text) if old != fact and supersedes(fact, old)])
        return self._apply(
            f"New fact “{fact}”", {FACTS: text if fact in read_lines(text) else with_line(text, fact)}, call
        )

    def about_me(self, call: Call) -> list[Reply]:
        lists = {
            f"**Your rules** ({PERSONA})": self.knowledge.rules(),
            f"**For single agents** ({ROSTER})": self.agents_rules(),
            f"**Facts** ({FACTS})": self.knowledge.facts(),
        }
        parts = [f"{title}\n\n" + "\n".join(f"- {line}" for line in lines) for title, lines in lists.items() if lines]
        return [Reply("\n\n".join(parts) or "Nothing yet. Say “remember that…”, or give a rule: “never use emoji”.")]

    def agents_rules(self) -> list[str]:
        """The rules that were put into backstories from chat, and are still there."""
        stories = " ".join(agent.backstory for agent in self.roster.current().everyone.values())
        made = (NEW_RULE.fullmatch(change.summary) for change in self.changes.memory.changes.applied_after(0))
        return list(dict.fromkeys(match[1] for match in made if match and match[1] in stories))

    def roster_without(self, rules: list[str]) -> dict[str, str]:
        text = before = self.changes.files.read(ROSTER)
        for agent in self.roster.current().everyone.values():
            if (story := " ".join(part for part in backstory_rules(agent.backstory) if part not in rules)) != " ".join(
                backstory_rules(agent.backstory)
            ):
                text = _with_backstory(text, agent.name, story)
        return {ROSTER: text} if text != before else {}

    def _placed(self, rule: str, agent: Agent | None) -> dict[str, str]:
        """The files with the rule in its place, and without any that it replaces."""
        persona, roster_text = self.changes.files.read(PERSONA), self.changes.files.read(ROSTER)
        persona = without_lines(persona, [old for old in read_lines(persona) if old != rule and supersedes(rule, old)])
        if agent:
            agent = parse_roster(roster_text, self.roster.tools).everyone[agent.name]
            kept = [old for old in backstory_rules(agent.backstory) if not supersedes(rule, old)]
            has_room = len(" ".join([*kept, rule])) <= BACKSTORY_CHARACTERS
            if (story := " ".join([*kept, rule] if has_room else kept).strip()) != agent.backstory:
                roster_text = _with_backstory(roster_text, agent.name, story)
            if has_room:
                return {PERSONA: persona, ROSTER: roster_text}
        if rule not in read_lines(persona):
            persona = with_line(persona, rule)
        if len(persona) > PERSONA_CHARACTERS:
            raise InputError(
                f"The persona is full at {PERSONA_CHARACTERS:,} characters; forget a rule, or shorten {PERSONA}."
            )
        return {PERSONA: persona, ROSTER: roster_text}

    def _apply(self, summary: str, texts: dict[str, str], call: Call) -> list[Reply]:
        texts = {name: text for name, text in texts.items() if text != self.changes.files.read(name)}
        if not texts:
            return [Reply("I have that already.")]
        change = self.changes.apply(summary, texts, "in chat", call.message.id)
        return [Reply(f"Noted.\n\n{diff(change.edits)}\n\n/undo takes it back.", buttons=[undo_button(change)])]


def _hears_a_rule(text: str) -> str | None:
    words = BY_THE_WAY.sub("", without_mention(text))
    # A longer text, or one about "this" draft, is material or feedback.
    one_off = re.search(r"(?i)\b(this|the) (draft|piece|one|version|section|paragraph)\b|\?$", words)
    return (
        text
        if word_count(words) <= LONGEST_LINE_WORDS
        and RULE.fullmatch(words)
        and not one_off
        and not asks_for_a_piece(words)
        else None
    )


def _hears_a_fact(text: str) -> str | None:
    match = REMEMBER.fullmatch(text) if word_count(text) <= LONGEST_LINE_WORDS else None
    errand = match and match[1].startswith("to ") and not _hears_a_rule(match[1][3:])
    return match[1] if match and not errand else None


def _short_line(words: str) -> str:
    if not 1 < word_count(words) <= LONGEST_LINE_WORDS:
        raise InputError(f"Say it in 2 to {LONGEST_LINE_WORDS} words, one thing at a time.")
    return as_line(words)


def _with_backstory(roster: str, name: str, story: str) -> str:
    def change(data: Any) -> None:
        entry = data[key_of(data, name)]
        entry[key_of(entry, "backstory")] = story

    return edit_yaml(roster, change)
