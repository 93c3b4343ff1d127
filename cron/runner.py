"""Runs a recipe's steps, each as its agent and under that agent's grants."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo

from crew.actions.action import Call, Seen
from crew.actions.executor import Executor
from crew.chat.turn import LargeTurns
from crew.editorial.screening import Screening
from crew.team.notices import Notices
from crew.team.roster import RosterFile
from crew.team.staff import Job
from cron.recipes import Recipe, Step, filled
from integrations.errors import MastheadError
from memory.messages import Message, Order, Origin
from memory.records import Excerpt


@dataclass(frozen=True)
class Runner:
    roster: RosterFile
    executor: Executor
    turns: LargeTurns
    screening: Screening
    notices: Notices
    zone: tzinfo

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
            except MastheadError as error:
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
        job, arguments = Job(agent, recipe, on_text=keep_time), filled(step.arguments, results)
        message = Message(self.notices.chat(), filled(step.prompt, results))
        # A tool's arguments are as the owner designed them. In a prompt, only the recipe's own text is theirs.
        seen = Seen(step.prompt or " ".join(map(str, arguments.values())), read, private=[message.text])
        call = Call(message, Origin.UNATTENDED, job, recipe=recipe, seen=seen)
        if step.prompt:
            result = self.turns.for_a_recipe(call, job)
        else:
            action = self.executor.registry.build(Order(step.tool or step.upkeep, arguments))
            result = self.executor.execute(action, call).text
        self.executor.post_what_was_kept(call)
        return result


def over_time(recipe: Recipe) -> str:
    return f"it passed its limit of {recipe.definition.time_limit:g} seconds; raise time_limit in {recipe.file.name}."
