"""Runs a recipe's steps, each as its agent and under that agent's grants."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo

from pydantic import ValidationError

from crew.agent_turn import AgentTurns
from crew.editorial.assignments import Assignments
from crew.editorial.screening import Screening
from crew.notices import Notices
from crew.roster import RosterFile
from crew.staff import Job
from crew.tools import RunCommand, Use
from cron.recipes import Recipe, Step, filled
from integrations.errors import MastheadError
from memory.messages import Message
from memory.records import Excerpt

# Returns a few words on what it did, or nothing if there was nothing to do.
Chore = Callable[[Job], str]


@dataclass(frozen=True)
class Runner:
    roster: RosterFile
    turns: AgentTurns
    assignments: Assignments
    chores: Mapping[str, Chore]
    notices: Notices
    zone: tzinfo
    screening: Screening

    def run(self, recipe: Recipe) -> str:
        """Returns what is worth noting in the history. A failed step raises."""
        deadline = time.monotonic() + recipe.definition.time_limit

        def keep_time(_: str) -> None:
            if time.monotonic() > deadline:
                raise MastheadError(over_time(recipe))

        results, result = {"today": f"{datetime.now(self.zone):%A %d %B %Y}"}, ""
        read: list[Excerpt] = []
        for number, step in enumerate(recipe.definition.steps, 1):
            try:
                keep_time("")
                self.screening.sweep()
                results[step.result] = result = self._step(step, results, read, recipe.name, keep_time)
            except (MastheadError, ValidationError) as error:
                raise MastheadError(f"step {number}: {error}") from error
            if step.stop_if_empty and not result.strip():
                return f"stopped at step {number}, which found nothing"
        return result if step.upkeep else ""

    def _step(
        self, step: Step, results: dict[str, str], read: list[Excerpt], recipe: str, keep_time: Callable[[str], None]
    ) -> str:
        roster = self.roster.current()
        agent = roster.find(step.agent) if step.agent else roster.holder("coordinate")
        if agent is None:
            raise MastheadError(f"the agent {step.agent} has left the roster; run masthead check.")
        job = Job(agent, recipe, on_text=keep_time)
        if step.upkeep:
            return self.chores[step.upkeep](job)
        # A tool's arguments are as the owner designed them. In a prompt, only the recipe's own text is theirs.
        arguments = filled(step.arguments, results)
        message = Message(self.notices.chat(), filled(step.prompt, results))
        use = Use(
            agent, message, step.prompt or " ".join(map(str, arguments.values())), read=read, private=[message.text]
        )
        try:
            if step.tool:
                return self.turns.use_tool(step.tool, use, arguments, job)
            reply = self.turns.answer(job, use)
        except RunCommand as command:
            if command.name != "write":
                raise MastheadError(f"a recipe cannot use /{command.name}; do that in chat.") from None
            with self.assignments.memory.store.transaction():
                [started] = self.assignments.start(
                    Message(message.chat, command.argument), recipe=recipe, notes=use.notes
                )
            return started.text
        if use.failures:
            raise MastheadError(use.failures[0])
        return reply.text


def over_time(recipe: Recipe) -> str:
    return f"it passed its limit of {recipe.definition.time_limit:g} seconds; raise time_limit in {recipe.file.name}."
