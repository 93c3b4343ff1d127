"""The schedule in chat: jobs, new recipes and reminders."""

import itertools
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import yaml
from cronsim import CronSimError
from pydantic import Field
from slugify import slugify

from crew.actions.action import ANYONE, COORDINATOR, WRITERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.approving import When
from crew.actions.situation import Situation
from crew.chat.router import Router, without_mention
from crew.config.home_files import RECIPES, ROSTER
from crew.config.yaml_editing import edit_yaml, key_of
from crew.team.roster import Roster, RosterFile
from crew.text.language import content_roots, coverage
from crew.text.times import read_moment, read_recurrence, spoken
from cron.recipes import parse_recipe, recipe_name
from cron.timetable import Timetable
from cron.watch import Watch
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply, button


@dataclass(frozen=True)
class Planner:
    """What these actions work with."""

    memory: Memory
    timetable: Timetable
    watch: Watch
    roster: RosterFile
    router: Router

    def now(self) -> datetime:
        return datetime.now(self.timetable.zone)


class ListJobs(Action):
    """List the recipes and reminders, when each is due, and how it last went."""

    name, effect, duties = "list_jobs", Effect.LOOKS, COORDINATOR
    commands = (Command("jobs", "the schedule, and how each job last went"),)
    menu = "asks about reminders or nightly jobs"

    def run(self, planner: Planner, call: Call) -> Result:
        return "\n".join(f"- {job}" for job in planner.timetable.listing()) or "There are no recipes."


class Remind(Action):
    """Remind the owner of something, once. If they gave no time, ask."""

    name, effect, duties = "remind", Effect.UNDOABLE, ANYONE
    commands = (
        Command(
            "remind",
            "set a reminder, as in /remind on Friday to call the printer",
            # Without that word between them, the unread end of a time could pass for the text.
            ("[me] {when} (to|that|about) {text}",),
        ),
    )
    menu = "wants to be reminded of something"
    asks = {"when": "the time", "text": "of what, in their words"}

    when: When
    text: str = Field(min_length=1, description="What to remind them of, in their words.")

    def run(self, planner: Planner, call: Call) -> Result:
        moment, text = read_moment(self.when, planner.now()), self.text.strip(" .")
        reminder = planner.memory.runs.add_reminder(text, moment.timestamp())
        cancel = button("Cancel it", "cancel_reminder", "cancel", "undo", reminder=reminder)
        return [
            Reply(
                f"I will remind you on {spoken(moment)}: {text}. `/unremind {reminder}` cancels it.", buttons=[cancel]
            )
        ]


class CancelReminder(Action):
    """Cancel a reminder, by its number."""

    name, effect, duties = "cancel_reminder", Effect.STOPS, ANYONE
    commands = (Command("unremind", forms=("{reminder}", "[{about}]")),)
    menu = "wants a reminder cancelled"
    asks = {"about": "one word for what it is about"}

    reminder: int | None = None
    about: Hidden[str] = ""

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(situation.reminders)

    def run(self, planner: Planner, call: Call) -> Result:
        found = [reminder for reminder in planner.memory.runs.reminders() if self.reminder in (None, reminder.id)]
        if len(found) > 1:
            found = [reminder for reminder in found if content_roots(self.about) & content_roots(reminder.text)]
        if len(found) != 1:
            raise InputError("Say which reminder, as in /unremind 3; /jobs lists them.")
        planner.memory.runs.drop_reminder(found[0].id)
        return f"Cancelled the reminder: {found[0].text}."


class AddRecipe(Action):
    """Propose something that repeats: a reminder, a list, a new piece, or any other task for an agent."""

    name, effect, duties = "add_recipe", Effect.PROPOSES, WRITERS
    commands = (
        Command(
            "every",
            "make a recipe, as in /every Monday at 8 list my open drafts",
            (
                "{schedule} [,] (list|send|show) [me] [my] [open] (drafts{kind=list_drafts}|posts{kind=list_posts})",
                "{schedule} [,] remind me [to|that|about] {task}{kind=remind}",
                "{schedule} [,] (write|draft) {task}{kind=write}",
                "{schedule} [,] {task}{kind=other}",
            ),
        ),
    )
    menu = "wants a task repeated every day, week or month"
    asks = {"schedule": "as in: every Monday at 08:00", "kind": "what kind of task", "task": "the task, in their words"}

    schedule: str = Field(
        description='Five fields of cron (L is the last day), or as in "every 2 weeks on Monday at 09:00".'
    )
    kind: Literal["remind", "list_drafts", "list_posts", "write", "other"]
    task: str = Field("", description="The reminder's text, what to write, or the task, in the owner's words.")
    agent: str = Field("", description="For another task: the agent with the tools for it, such as searching notes.")

    def run(self, planner: Planner, call: Call) -> Result:
        recurrence, files = read_recurrence(self.schedule), planner.watch.changes.files
        if not self.task and not self.kind.startswith("list"):
            raise InputError("Say when and what, as in: every Monday at 8 list my open drafts.")
        stem = slugify(self.kind if self.kind.startswith("list") else self.task, max_length=40, word_boundary=True)
        names = (f"{RECIPES}/{stem or 'recipe'}{f'-{n}' if n > 1 else ''}.yaml" for n in itertools.count(1))
        name = next(name for name in names if not files.read(name))
        recipe: dict[str, Any] = {"schedule": recurrence.cron}
        steps = {"steps": self._steps(planner.roster.current(), planner.router)}
        try:
            first = next(parse_recipe(name, _as_yaml(recipe | steps)).slots(planner.now()))
        except (CronSimError, StopIteration):
            raise InputError(f"“{self.schedule}” never comes round; give another schedule.") from None
        if recurrence.every_weeks > 1:
            recipe |= {"every_weeks": recurrence.every_weeks, "starting": first.date()}
        text = _as_yaml(recipe | steps)
        second = next(itertools.islice(parse_recipe(name, text).slots(planner.now()), 1, None))
        summary = f"A new recipe to {self._what()}, first due on {spoken(first)}, and next on {spoken(second)}"
        return [planner.watch.changes.propose(summary, {name: text}, call.message.id)]

    def _what(self) -> str:
        verbs = {"remind": "remind you:", "write": "write", "other": "do this:"}
        return f"{verbs[self.kind]} “{self.task}”" if self.kind in verbs else self.kind.replace("_", " your ")

    def _steps(self, roster: Roster, router: Router) -> list[dict[str, Any]]:
        # The owner's words must not turn into a template.
        task = self.task.replace("{", "{ ")
        if self.kind == "remind":
            return [_step("notify_owner", {"text": f"Reminder: {task}"}, roster)]
        if self.kind == "write":
            return [_step("start_piece", {"idea": task}, roster)]
        if self.kind == "other":
            agent = roster.find(self.agent.lstrip("@")) or router.route(task, roster).agent
            first = {"agent": agent.name, "prompt": without_mention(task)}
        else:
            first = _step(self.kind, {}, roster)
        return [first | {"as": "result"}, _step("notify_owner", {"text": "{{ result }}"}, roster)]


class SwitchRecipe(Action):
    """Propose stopping something that repeats, or starting it again. list_jobs has the names."""

    name, effect, duties = "switch_recipe", Effect.PROPOSES, WRITERS
    menu = "wants a repeating task stopped"
    asks = {"recipe": "the few words that name the task"}

    recipe: str
    on: bool = False

    def run(self, planner: Planner, call: Call) -> Result:
        files = planner.watch.changes.files
        likeness = {file: coverage(self.recipe, f"{recipe_name(file)} {files.read(file)}") for file in files.recipes()}
        named = [file for file in likeness if recipe_name(file) == self.recipe]
        fitting = named or [file for file in likeness if likeness[file] == max(likeness.values()) > 0]
        if len(fitting) != 1:
            raise InputError(f"Say which one, by its name: {', '.join(map(recipe_name, fitting or likeness))}.")
        [file] = fitting
        text = edit_yaml(files.read(file), lambda recipe: recipe.update({key_of(recipe, "enabled"): self.on}))
        summary = f"{'Start' if self.on else 'Stop'} the recipe {recipe_name(file)}"
        return [planner.watch.changes.propose(summary, {file: text}, call.message.id)]


class Check(Action):
    """Check the roster and the recipes, and offer any repair."""

    name, effect, duties, slow = "check", Effect.LOOKS, COORDINATOR, True
    commands = (Command("check", "check the roster and the recipes"),)

    def run(self, planner: Planner, call: Call) -> Result:
        report = planner.watch.check_in_full()
        notes = "".join(f"\n- {issue}" for issue in report.issues if issue.severity == "note")
        in_order = Reply(f"The roster and the recipes are in order.\n{notes}".strip())
        return planner.watch.tell(report, report.problems) or [in_order]


def _step(tool: str, arguments: dict[str, str], roster: Roster) -> dict[str, Any]:
    holder = next((agent for agent in roster.agents if tool in agent.tools), None)
    if holder is None:
        raise InputError(f"No agent has the tool {tool}; give it to one in {ROSTER} first.")
    return {"agent": holder.name, "tool": tool} | ({"with": arguments} if arguments else {})


def _as_yaml(recipe: dict[str, Any]) -> str:
    return yaml.safe_dump(recipe, sort_keys=False, allow_unicode=True, width=1000)


ACTIONS: list[type[Action]] = [ListJobs, Remind, CancelReminder, AddRecipe, SwitchRecipe, Check]
