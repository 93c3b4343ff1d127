"""Changing the roster in chat. Each request becomes a diff that waits for the owner's yes."""

import re
from dataclasses import dataclass
from typing import Any

from crew.commands import Call, Command
from crew.config.changes import Changes
from crew.config.home_files import ROSTER
from crew.config.yaml_editing import edit_yaml, key_of
from crew.config.yaml_files import suggestion
from crew.language import content_roots, content_words, root
from crew.roster import Agent, Roster, RosterFile, parse_roster
from integrations.errors import InputError
from memory.messages import Reply

# As keywords, these would draw messages on any subject.
VAGUE = "questions answers requests matters things topics help work"
SUCCESSORS = "successors of agents"
FORMS = (
    "add agent NAME that DOES, remove agent NAME, merge A and B into C, rename A to B, disable A, enable A, "
    "move TOOL to A, give A the tool TOOL, take TOOL from A, add keyword WORD to A, remove keyword WORD from A, "
    "set priority of A to N"
)


def _agent(group: str) -> str:
    return rf"(?:the )?(?:agent )?@?(?P<{group}>[\w-]+)(?: agent)?"


TOOL = r"(?:the )?(?:tool )?(?P<tool>[a-z]+_\w+)(?: tool)?"
REQUESTS = [
    ("add", r"(?:add|create|hire) (?:an? )?(?:new )?(?:agent (?:called |named )?(?P<new>[\w-]+)|(?P<new2>[\w-]+) agent)"
            r"(?:(?:[:,]| that| who| to| for) (?P<does>.+))?"),
    ("remove", rf"(?:remove|delete|fire) {_agent('agent')}(?: from the (?:team|roster))?"),
    ("merge", rf"merge (?P<sources>.+?) into {_agent('agent')}"),
    ("rename", rf"rename {_agent('agent')} (?:to|as) (?P<new>[\w-]+)"),
    ("switch", rf"(?P<verb>disable|enable|turn off|turn on) {_agent('agent')}"),
    ("move", rf"move {TOOL}(?: from {_agent('giver')})? to {_agent('agent')}"),
    ("grant", rf"(?:give|grant) {_agent('agent')} {TOOL}"),
    ("grant", rf"(?:give|grant|add) {TOOL} to {_agent('agent')}"),
    ("revoke", rf"(?:take|remove|revoke) {TOOL}(?: away)? from {_agent('agent')}"),
    ("keywords", rf"(?P<verb>add|remove) (?:the )?keywords? (?P<words>.+) (?:to|from) {_agent('agent')}"),
    ("priority", rf"(?:set|change) (?:the )?priority (?:of|for) {_agent('agent')} to (?P<number>-?\d{{1,6}})"),
    ("priority", rf"(?:set|change|give) {_agent('agent')}(?:['’]s)? priority (?:to )?(?P<number>-?\d{{1,6}})"),
]  # fmt: skip


@dataclass(frozen=True)
class Reorganising:
    roster: RosterFile
    changes: Changes

    def commands(self) -> list[Command]:
        return [Command("team", "change the team, as in /team rename writer to scribe", self.team, self._hears)]

    def _hears(self, text: str) -> str | None:
        """Only if it names an agent: "merge the first two sections into one" is about a draft."""
        request = _parse(text)
        named = request and (request[0] == "add" or request[1]["agent"].lower() in self.roster.current().everyone)
        return text if named else None

    def team(self, call: Call) -> list[Reply]:
        request = _parse(call.argument)
        if request is None:
            raise InputError(f"Say one of: {FORMS}.")
        action, values = request
        text = self.changes.files.read(ROSTER)
        roster = parse_roster(text, self.roster.tools)
        successors: dict[str, str] = {}
        text = edit_yaml(text, lambda data: getattr(_Editor(roster, data, successors), action)(values))
        parse_roster(text, self.roster.tools)
        store = self.changes.memory.store
        store.keep(SUCCESSORS, store.kept(SUCCESSORS, {}) | successors)
        summary = call.argument[0].upper() + call.argument[1:].rstrip(".")
        return [self.changes.propose(summary, {ROSTER: text}, call.message.id)]


def _parse(text: str) -> tuple[str, dict[str, str]] | None:
    for action, pattern in REQUESTS:
        if match := re.fullmatch(pattern, text.strip().rstrip("."), re.I):
            return action, match.groupdict("")
    return None


@dataclass(frozen=True)
class _Editor:
    roster: Roster
    data: Any
    # Who takes over from an agent that is gone, for the repair of recipes.
    successors: dict[str, str]

    def add(self, request: dict[str, str]) -> None:
        name = self._unused(request["new"] or request["new2"])
        does = request["does"].strip() or f"help with {name} matters"
        self.data[name] = {"role": name.capitalize(), "goal": f"{does[0].upper()}{does[1:]}."}
        keywords = [
            word.lower() for word in content_words(request["does"])[1:] if root(word) not in content_roots(VAGUE)
        ]
        self.data[name]["intent_keywords"] = _inline([name, *keywords[-2:]])
        self.data.yaml_set_comment_before_after_key(name, before="\n")

    def remove(self, request: dict[str, str]) -> None:
        self._delete(self._find(request["agent"]))

    def merge(self, request: dict[str, str]) -> None:
        target = self._find(request["agent"])
        names = re.findall(r"[\w-]+", re.sub(r"(?i)\b(and|the|agents?)\b(?!-)", " ", request["sources"]))
        sources = [agent for agent in map(self._find, dict.fromkeys(names)) if agent.name != target.name]
        for field in ("duties", "intent_keywords", "tools", "examples"):
            self._set_list(target, field, [item for agent in (target, *sources) for item in getattr(agent, field)])
        stories = dict.fromkeys(agent.backstory for agent in (target, *sources) if agent.backstory)
        if len(stories) > bool(target.backstory):
            self._set(target, "backstory", " ".join(stories))
        for source in sources:
            self._delete(source)
            self.successors[source.name] = target.name

    def rename(self, request: dict[str, str]) -> None:
        agent, new = self._find(request["agent"]), self._unused(request["new"])
        key = key_of(self.data, agent.name)
        self.data.insert(list(self.data).index(key), new, self.data.pop(key))
        self.successors[agent.name] = new

    def switch(self, request: dict[str, str]) -> None:
        self._set(self._find(request["agent"]), "enabled", request["verb"].lower() in ("enable", "turn on"))

    def move(self, request: dict[str, str]) -> None:
        givers = [self._find(request["giver"])] if request["giver"] else self.roster.everyone.values()
        for giver in givers:
            if giver.name != self._find(request["agent"]).name:
                self.revoke(request | {"agent": giver.name})
        self.grant(request)

    def grant(self, request: dict[str, str]) -> None:
        agent = self._find(request["agent"])
        self._set_list(agent, "tools", [*agent.tools, request["tool"].lower()])

    def revoke(self, request: dict[str, str]) -> None:
        agent = self._find(request["agent"])
        self._set_list(agent, "tools", [tool for tool in agent.tools if tool != request["tool"].lower()])

    def keywords(self, request: dict[str, str]) -> None:
        agent = self._find(request["agent"])
        named = [word for part in re.split(r",| and ", request["words"].lower()) if (word := part.strip(" \"'“”‘’"))]
        kept = [word for word in agent.intent_keywords if word not in named]
        self._set_list(
            agent, "intent_keywords", kept if request["verb"].lower() == "remove" else agent.intent_keywords + named
        )

    def priority(self, request: dict[str, str]) -> None:
        self._set(self._find(request["agent"]), "priority", int(request["number"]))

    def _find(self, name: str) -> Agent:
        if name.lower() not in self.roster.everyone:
            raise InputError(f"There is no agent {name}; {suggestion(name, self.roster.everyone)}")
        return self.roster.everyone[name.lower()]

    def _unused(self, name: str) -> str:
        if name.lower() in self.roster.everyone:
            raise InputError(f"There is already an agent named {name}; choose another name.")
        return name.lower()

    def _set(self, agent: Agent, field: str, value: Any) -> None:
        entry = self.data[key_of(self.data, agent.name)]
        entry[key_of(entry, field)] = value

    def _set_list(self, agent: Agent, field: str, items: list[str]) -> None:
        items, old = list(dict.fromkeys(items)), getattr(agent, field)
        entry = self.data[key_of(self.data, agent.name)]
        written = entry.get(key_of(entry, field))
        if items == old:
            return
        # A list under an anchor is shared, so this agent gets one of its own.
        if not isinstance(written, list) or written.anchor.value:  # type: ignore[attr-defined]
            self._set(agent, field, _inline(items))
            return
        # In place, so that comments on the other items stay.
        for position in reversed([n for n, item in enumerate(old) if item not in items]):
            del written[position]
        written.extend(item for item in items if item not in old)

    def _delete(self, agent: Agent) -> None:
        del self.data[key_of(self.data, agent.name)]


def _inline(items: list[str]) -> Any:
    from ruamel.yaml.comments import CommentedSeq

    sequence = CommentedSeq(dict.fromkeys(items))
    sequence.fa.set_flow_style()
    return sequence
