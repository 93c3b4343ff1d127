"""Commands that only tell the owner how things stand."""

from collections import Counter
from dataclasses import dataclass, replace

from crew.budget import Budget
from crew.commands import Call, Command
from crew.editorial.angles import present_angles
from crew.editorial.brief import Brief
from crew.editorial.presentation import present
from crew.editorial.targets import find_target
from crew.language import plural
from crew.roster import RosterFile
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply
from memory.records import OPEN, State

DEAREST_PIECES = 10


@dataclass(frozen=True)
class Overview:
    memory: Memory
    roster: RosterFile
    budget: Budget

    def commands(self) -> list[Command]:
        return [
            Command("drafts", "list the open drafts", lambda call: [Reply(open_drafts(self.memory))]),
            Command("show", "show a draft again, as in /show 3", self.show),
            Command("agents", "list the team", self.agents),
            Command("cost", "what has been spent", self.cost),
            Command("new", "start a fresh conversation; drafts are kept", self.new),
        ]

    def show(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, OPEN, guess=True, numbered=True).piece
        if piece.state == State.CHOOSING:
            angles = present_angles(piece, Brief(**piece.brief).angles, self.memory.pieces.excerpts(piece))
            return [replace(angles, piece=piece.id)]
        if not piece.version:
            raise InputError(f"{piece.label} has no draft yet; it is {piece.state}.")
        return [present(self.memory, piece)]

    def agents(self, call: Call) -> list[Reply]:
        roster = self.roster.current()
        lines = [
            f"- **@{agent.name}** ({agent.role}, priority {agent.priority}): {agent.goal} "
            f"Tools: {', '.join(agent.tools) or 'none'}."
            for agent in roster.agents
        ]
        return [Reply("\n\n".join(["\n".join(lines), *roster.notes]))]

    def cost(self, call: Call) -> list[Reply]:
        trace, budget = self.memory.trace, self.budget
        starts = [budget.midnight(days_ago) for days_ago in range(7)]
        totals = [0.0, *(trace.cost_since(start.timestamp()) for start in starts)]
        week = starts[-1].timestamp()
        dearest = Counter(trace.costs_by("piece", week)).most_common(DEAREST_PIECES)
        groups: dict[str, dict[str, float]] = {
            "day": {f"{start:%a %d %b}": totals[n + 1] - totals[n] for n, start in enumerate(starts)},
            "agent": trace.costs_by("agent", week),
            "piece": {self.memory.pieces[piece].label: cost for piece, cost in dearest},
        }
        parts = [f"Today: ${budget.spent_today():.3f} of ${budget.per_day:.2f}. In all: ${trace.cost_since(0):.3f}."]
        for name, costs in groups.items():
            if lines := [f"- {label}: ${cost:.3f}" for label, cost in costs.items() if cost > 1e-9]:
                parts.append("\n".join([f"**The last week by {name}**", "", *lines]))
        return [Reply("\n\n".join(parts))]

    def new(self, call: Call) -> list[Reply]:
        self.memory.conversation.start_afresh(call.message)
        return [Reply("A fresh conversation. Your drafts are kept; /drafts lists them.")]


def open_drafts(memory: Memory) -> str:
    lines = []
    for piece in memory.pieces.in_state(*OPEN):
        state = str(piece.state)
        if piece.state == State.WAITING:
            problems = memory.pieces.version(piece).problems
            state = f"version {piece.version} waits for you" + (
                f", with {plural(len(problems), 'problem')}" if problems else ""
            )
        lines.append(f"- {piece.label}: {state}")
    return "\n".join(lines) or "There are no open drafts."
