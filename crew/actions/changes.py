"""Changes to the team and the owner's files: proposed as a diff, applied on a yes, and undone on request."""

from datetime import datetime

from pydantic import Field

from crew.actions.action import COORDINATOR, WRITERS, Action, Call, Command, Effect, Listed, Result
from crew.actions.desk import Desk
from crew.config.changes import BY_HAND, undo_button
from crew.config.home_files import ROSTER
from crew.team.reorganising import SUCCESSORS, Step, reorganised
from integrations.errors import InputError
from memory import Memory
from memory.change_log import Change
from memory.messages import Reply, yes_and_no

AGENT = "[the] [agent] [@]{agent:agent} [agent]"
TOOL = "[the] [tool] {values:tool}"
# These are set phrases too, since each names an agent.
TEAM_FORMS = (
    f"(remove|delete) {AGENT}{{step=remove}}",
    f"merge {{values:agents}} into {AGENT}{{step=merge}}",
    f"rename {AGENT} to {{values:word}}{{step=rename}}",
    f"(enable{{step=enable}}|disable{{step=disable}}) {AGENT}",
    f"move {TOOL} to {AGENT}{{step=move_tool}}",
    f"give {AGENT} {TOOL}{{step=grant_tool}}",
    f"take {TOOL} from {AGENT}{{step=revoke_tool}}",
    f"add [the] keyword {{values:word}} to {AGENT}{{step=add_keywords}}",
    f"remove [the] keyword {{values:word}} from {AGENT}{{step=remove_keywords}}",
    f"set [the] priority of {AGENT} to {{values:number}}{{step=set_priority}}",
)
OTHER_TEAM_FORMS = (
    "add [an] agent [called|named] {agent:word} [(that|who|to) {goal}]{step=add}",
    f"add [the] (keyword|keywords) {{values}} to {AGENT}{{step=add_keywords}}",
    f"remove [the] (keyword|keywords) {{values}} from {AGENT}{{step=remove_keywords}}",
)


class ChangeTeam(Action):
    """Propose one change to Masthead's team of agents. `values` are: for add, a few routing keywords; for merge, the
    agents merged into `agent`; else the new name, the tools, the keywords or the priority."""

    name, tool, effect, duties = "change_team", "propose_change", Effect.PROPOSES, COORDINATOR
    commands = (Command("team", "change the team, as in /team rename writer to scribe", TEAM_FORMS + OTHER_TEAM_FORMS),)
    menu = "wants an agent of the team added, removed, renamed or changed"
    asks = {
        "step": "what to do",
        "agent": "the agent's name",
        "values": "its new name, or the tools, keywords or priority, or []",
        "goal": "what a new agent does, or empty",
    }

    step: Step
    agent: str
    values: Listed[str] = []
    goal: str = Field("", description="What a new agent does.")
    tools: Listed[str] = Field([], description="A new agent's tools, such as search_notes or search_web.")

    def run(self, desk: Desk, call: Call) -> Result:
        values = [self.goal or f"help with {self.agent} matters", *self.values] if self.step == "add" else self.values
        text, successors = reorganised(
            desk.changes.as_proposed(call.message.id).read(ROSTER), desk.roster.tools, self.step, self.agent, values
        )
        if self.step == "add" and self.tools:
            text, _ = reorganised(text, desk.roster.tools, "grant_tool", self.agent, self.tools)
        desk.memory.store.keep(SUCCESSORS, desk.memory.store.kept(SUCCESSORS, {}) | successors)
        summary = f"{self.step.replace('_', ' ').capitalize()} {'for ' * ('_' in self.step)}{self.agent}"
        if self.values and self.step != "add":
            summary += f" ({', '.join(self.values)})"
        return [desk.changes.propose(summary, {ROSTER: text}, call.message.id)]


class ApplyChange(Action):
    name, effect = "apply_change", Effect.FINAL

    change: int

    def still_applies(self, memory: Memory) -> bool:
        change = memory.changes.find(self.change)
        if change is None or change.state != "proposed":
            return False
        # A proposal that was amended, and applied in its new form, is no longer open.
        later = memory.changes.applied_after(change.id)
        return not {edit.file for other in later for edit in other.edits} & {edit.file for edit in change.edits}

    def run(self, desk: Desk, call: Call) -> Result:
        change = _numbered(self.change, desk.memory)
        if change.state != "proposed":
            return f"That change was {change.state} already."
        desk.changes.accept(change)
        return [Reply(f"Done: {change.summary}.", buttons=[undo_button(change)])]


class Undo(Action):
    """Undo the last change to the rules, facts, team, settings or recipes, or the one of that number. For a draft, use
    go_back."""

    name, effect, duties = "undo", Effect.FINAL, WRITERS
    commands = (Command("undo", "undo the last change to the team, persona or facts", ("[{change:number}]",)),)
    menu = "wants the last rule, fact or setting undone"

    change: int | None = None

    def confirmation(self, desk: Desk, call: Call) -> list[Reply] | None:
        if (change := self._change(desk)) is None:
            return None
        buttons = yes_and_no("Undo", self.order(change=change.id), "Keep")
        return [Reply(f"Undo “{change.summary}”? Answer **yes** or **no**.", "question", buttons=buttons)]

    def run(self, desk: Desk, call: Call) -> Result:
        change = self._change(desk)
        return [desk.changes.undo(change)] if change else "There is nothing to undo. For a draft, say **go back**."

    def _change(self, desk: Desk) -> Change | None:
        desk.changes.record_hand_edits()
        # An edit by hand is undone only when it is named.
        ours = (change for change in desk.memory.changes.latest(100, "applied") if change.origin != BY_HAND)
        change = next(ours, None) if self.change is None else _numbered(self.change, desk.memory)
        return change if change and change.state == "applied" else None


class ListChanges(Action):
    """List the latest changes to the rules, facts, team, settings and recipes, with their numbers."""

    name, effect, duties = "list_changes", Effect.LOOKS, COORDINATOR
    commands = (Command("history", "list those changes"),)

    def run(self, desk: Desk, call: Call) -> Result:
        desk.changes.record_hand_edits()
        lines = []
        for change in desk.memory.changes.latest(20, "applied", "undone"):
            origin = f"{change.origin} from message {change.message}" if change.message else change.origin
            line = (
                f"- {change.id}, {datetime.fromtimestamp(change.at, desk.zone):%d %b %H:%M}, {origin}: {change.summary}"
            )
            lines.append(f"{line} (undone)" if change.state == "undone" else line)
        return "\n".join([*lines, "", "`/undo N` undoes one."]) if lines else "Nothing has been changed yet."


def _numbered(number: int, memory: Memory) -> Change:
    if change := memory.changes.find(number):
        return change
    raise InputError("Give the number of a change; /history lists them.")


ACTIONS: list[type[Action]] = [ChangeTeam, ApplyChange, Undo, ListChanges]
