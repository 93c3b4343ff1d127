"""Recipes in chat: making one, trying it, changing it and deleting it."""

import itertools
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any, Literal

import yaml
from cronsim import CronSimError
from pydantic import Field
from slugify import slugify

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Result
from crew.actions.outside import CallOutside
from crew.chat.router import without_mention
from crew.config.changes import apply_buttons
from crew.config.home_files import RECIPES, ROSTER
from crew.config.yaml_editing import edit_yaml, key_of
from crew.team.failures import explain
from crew.text.language import coverage, shorten
from crew.text.times import read_recurrence, spoken
from cron.actions import Planner
from cron.recipes import parse_recipe, recipe_name
from cron.runner import Place
from integrations.errors import InputError, MastheadError
from memory import Memory
from memory.messages import Reply, button, yes_and_no

SCHEDULE = (
    "Five fields of cron, where L is the last day of the month, 5L its last Friday and 1#2 its second Monday. "
    'Or as in "every 2 weeks on Monday at 09:00".'
)
STARTING = Field(None, description="The first day on which it may run, if they name one.")
TASK = "The reminder's text, what to write, or the whole task, in the owner's words and without its schedule."
Kind = Literal["remind", "list_drafts", "list_posts", "write", "pitch", "other"]


class AddRecipe(Action):
    """Propose something that repeats: a reminder, a list, a new piece, ideas pitched from new notes, or any other task
    for an agent, whose answer is sent to the owner. They are offered a trial run."""

    name, effect, duties = "add_recipe", Effect.PROPOSES, (*WRITERS, "research")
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

    schedule: str = Field(description=SCHEDULE)
    kind: Kind
    task: str = Field("", description=TASK)
    agent: str = Field("", description="For another task: the agent with the tools for it. To write: the writer.")
    needs: list[str] = Field([], description="For another task: the agent's outside tools that it depends on.")
    called: str = Field("", description="A name for it, of two or three words.")
    starting: date | None = STARTING

    def run(self, planner: Planner, call: Call) -> Result:
        files, is_fixed = planner.watch.changes.as_proposed(call.message.id), self.kind.startswith(("list", "pitch"))
        if not (self.task or is_fixed):
            raise InputError("Say when and what, as in: every Monday at 8 list my open drafts.")
        stem = slugify(self.called or (self.kind if is_fixed else self.task), max_length=40, word_boundary=True)
        names = (f"{RECIPES}/{stem or 'recipe'}{f'-{n}' if n > 1 else ''}.yaml" for n in itertools.count(1))
        name = next(name for name in names if not files.read(name))
        timing = _timing(self.schedule, self.starting, planner.now())
        text = _as_yaml({**timing, "steps": self._steps(planner)})
        # Its first run is owed even if Masthead is closed before the schedule is next looked at.
        planner.watch.changes.memory.runs.owed_since(recipe_name(name), timing["schedule"], planner.now().timestamp())
        return _proposal(f"A new recipe to {self._what()}", name, text, planner, call)

    def _what(self) -> str:
        if self.kind == "pitch":
            return "pitch ideas from the notes that are new since its last run" + (self.task and f": “{self.task}”")
        verbs = {"remind": "remind you:", "write": "write", "other": "do this:"}
        return f"{verbs[self.kind]} “{self.task}”" if self.kind in verbs else self.kind.replace("_", " your ")

    def _steps(self, planner: Planner) -> list[dict[str, Any]]:
        task, roster = _as_plain_text(self.task), planner.roster.current()
        if self.kind == "remind":
            return [_step("notify_owner", {"text": f"Reminder: {task}"}, planner)]
        if self.kind == "write":
            writer = roster.find(self.agent.lstrip("@"))
            by = {"writer": writer.name} if writer and writer != roster.holder("write") else {}
            return [_step("start_piece", {"idea": task, **by}, planner)]
        if self.kind == "pitch":
            return [_step("pitch_from_notes", {"since": "{{ last_run }}"} | ({"wish": task} if task else {}), planner)]
        if self.kind == "other":
            agent = roster.find(self.agent.lstrip("@")) or planner.router.route(task, roster).agent
            return [
                {"agent": agent.name, "prompt": without_mention(task)} | ({"needs": self.needs} if self.needs else {})
            ]
        listing = _step(self.kind, {}, planner) | {"as": "result"}
        return [listing, _step("notify_owner", {"text": "{{ result }}"}, planner)]


class RecipeAction(Action):
    duties = (*WRITERS, "research")
    asks = {"recipe": "the few words that name the task"}

    recipe: str = Field(description="Its name, which list_jobs has.")

    def file(self, planner: Planner) -> str:
        files = planner.watch.changes.files
        likeness = {file: coverage(self.recipe, f"{recipe_name(file)} {files.read(file)}") for file in files.recipes()}
        named = [file for file in likeness if recipe_name(file) == self.recipe]
        fitting = named or [file for file in likeness if likeness[file] == max(likeness.values()) > 0]
        if len(fitting) != 1:
            raise InputError(f"Say which one, by its name: {', '.join(map(recipe_name, fitting or likeness))}.")
        return fitting[0]


class ChangeRecipe(RecipeAction):
    """Propose a new schedule, task or agent for a recipe. Give only what changes. A new task replaces the old one."""

    name, effect = "change_recipe", Effect.PROPOSES
    menu = "wants a repeating task moved to another day or time"
    asks = RecipeAction.asks | {"schedule": "as in: every Monday at 08:00"}

    schedule: str = ""
    starting: date | None = STARTING
    task: str = ""
    agent: str = ""

    def run(self, planner: Planner, call: Call) -> Result:
        file = self.file(planner)
        text = planner.watch.changes.as_proposed(call.message.id).read(file)
        parse_recipe(file, text)
        text = edit_yaml(text, lambda recipe: self._change(recipe, planner))
        return _proposal(f"Change the recipe {recipe_name(file)}", file, text, planner, call)

    def _change(self, recipe: Any, planner: Planner) -> None:
        if self.schedule:
            for key in ("every_weeks", "starting"):
                recipe.pop(key_of(recipe, key), None)
            timing = _timing(self.schedule, self.starting, planner.now())
            recipe.update({key_of(recipe, key): value for key, value in timing.items()})
        elif self.starting:
            recipe[key_of(recipe, "starting")] = self.starting
        if not (self.task or self.agent):
            return
        steps, task = recipe[key_of(recipe, "steps")], _as_plain_text(self.task)
        prompts = [step for step in steps if key_of(step, "prompt") in step]
        step = prompts[0] if len(prompts) == 1 else steps[0]
        arguments = step.get(key_of(step, "with"), {})
        if len(prompts) != 1 and (steps[1:] or key_of(step, "upkeep") in step):
            raise InputError("That recipe has steps of its own, so change what it does in its file.")
        if self.agent:
            step[key_of(step, "agent")] = self.agent.lower().lstrip("@")
        if task and "text" in arguments:
            arguments["text"] = f"Reminder: {task}"
        elif task and arguments.keys() & {"idea", "since"}:
            arguments["idea" if "idea" in arguments else "wish"] = task
        elif task:
            for key in ("tool", "with"):
                step.pop(key_of(step, key), None)
            step[key_of(step, "prompt")] = task


class SwitchRecipe(RecipeAction):
    """Propose pausing a recipe, or starting it again."""

    name, effect = "switch_recipe", Effect.PROPOSES
    menu = "wants a repeating task stopped"

    on: bool = False

    def run(self, planner: Planner, call: Call) -> Result:
        file, changes = self.file(planner), planner.watch.changes
        text = changes.as_proposed(call.message.id).read(file)
        text = edit_yaml(text, lambda recipe: recipe.update({key_of(recipe, "enabled"): self.on}))
        summary = f"{'Start' if self.on else 'Stop'} the recipe {recipe_name(file)}"
        return [changes.propose(summary, {file: text}, call.message.id)]


class DeleteRecipe(RecipeAction):
    """Propose deleting a recipe for good."""

    name, effect = "delete_recipe", Effect.PROPOSES
    menu = "wants a repeating task deleted for good"

    def run(self, planner: Planner, call: Call) -> Result:
        file = self.file(planner)
        return [planner.watch.changes.propose(f"Delete the recipe {recipe_name(file)}", {file: ""}, call.message.id)]


class RunRecipe(RecipeAction):
    """Run a saved recipe now."""

    name, effect, slow = "run_recipe", Effect.UNDOABLE, True
    commands = (Command("run", "run a recipe now, as in /run backup", ("{recipe}",)),)
    menu = "wants a repeating task run right now"

    def run(self, planner: Planner, call: Call) -> Result:
        done = planner.schedule().run_now(self.file(planner), call.message)
        return [Reply(f"Ran {done.recipe}: {done.status}. {done.detail}".strip(), "notice")]


class TryRecipe(Action):
    """Runs a recipe that has only been proposed. Nothing is saved, and the question is put again."""

    name, effect, slow = "try_recipe", Effect.UNDOABLE, True

    change: int
    file: str

    def run(self, planner: Planner, call: Call) -> Result:
        change = planner.memory.changes.find(self.change)
        if change is None or change.state != "proposed":
            raise InputError("That proposal is no longer open; /run runs a saved recipe.")
        text = next(edit.after for edit in change.edits if edit.file == self.file)
        recipe = parse_recipe(self.file, text)
        try:
            outcome = planner.schedule().runner.run(recipe, call.message)
        except MastheadError as error:
            outcome = f"failed at {planner.desk.staff.redact(explain(error))}"
        ended = f", and it {outcome.rstrip('.')}" if outcome else ""
        text = f"That was a trial run{ended}. Save the recipe? Answer **yes** or **no**."
        return [Reply(text, "question", buttons=apply_buttons(change))]


class GoOnWithRecipe(Action):
    """The owner's yes to a call that a run has stopped at."""

    name, effect, slow = "go_on_with_recipe", Effect.IRREVERSIBLE, True

    wanted: CallOutside
    place: Place

    def still_applies(self, memory: Memory) -> bool:
        return self.wanted.still_applies(memory)

    def confirmation(self, planner: Planner, call: Call) -> list[Reply]:
        [question] = self.wanted.confirmation(planner.desk, call)
        return [replace(question, buttons=yes_and_no("Call it", self.order(), "No"))]

    def run(self, planner: Planner, call: Call) -> Result:
        if planner.desk.library.withheld_now(self.place.notes):
            raise InputError("That run drew on a note that is withheld now, so it ends here.")
        recipe, result = parse_recipe(self.place.file, self.place.text), self.wanted.result(planner.desk)
        place = replace(self.place, answered=[*self.place.answered, (self.wanted.called, result)])
        outcome = planner.schedule().runner.run(recipe, call.message, place)
        return [Reply(f"Called {self.wanted.called}, and {recipe.name} {outcome or 'has finished'}.", "notice")]


def _timing(schedule: str, starting: date | None, now: datetime) -> dict[str, Any]:
    recurrence = read_recurrence(schedule)
    timing: dict[str, Any] = {"schedule": recurrence.cron}
    start = max(now, datetime.combine(starting, time(), now.tzinfo)) if starting else now
    try:
        first = next(parse_recipe("", _as_yaml(timing | {"steps": [{"upkeep": "none"}]})).slots(start))
    except (CronSimError, StopIteration):
        raise InputError(f"“{schedule}” never comes round; give another schedule.") from None
    if recurrence.every_weeks > 1:
        return timing | {"every_weeks": recurrence.every_weeks, "starting": first.date()}
    return timing | ({"starting": starting} if starting else {})


def _proposal(summary: str, file: str, text: str, planner: Planner, call: Call) -> Result:
    slots = [spoken(slot) for slot in itertools.islice(parse_recipe(file, text).slots(planner.now()), 2)]
    due = ", first due on {}, and next on {}".format(*slots) if len(slots) == 2 else ""
    question = planner.watch.changes.propose(shorten(summary, 400) + due, {file: text}, call.message.id)
    if not question.buttons:
        return [question]
    trial = button("Try it first", "try_recipe", "try it", "try", file=file, **question.buttons[0].order.arguments)
    text = f"{question.text} **Try it** runs it once without saving."
    return [replace(question, text=text, buttons=[*question.buttons, trial])]


def _step(tool: str, arguments: dict[str, str], planner: Planner) -> dict[str, Any]:
    needed = planner.desk.registry.grant_for(tool)
    holder = next((agent for agent in planner.roster.current().agents if needed in agent.tools), None)
    if holder is None:
        raise InputError(f"No agent has the tool {needed}; give it to one in {ROSTER} first.")
    return {"agent": holder.name, "tool": tool} | ({"with": arguments} if arguments else {})


def _as_plain_text(words: str) -> str:
    """The owner's words must not turn into a template."""
    return words.replace("{", "{ ")


def _as_yaml(recipe: dict[str, Any]) -> str:
    return yaml.safe_dump(recipe, sort_keys=False, allow_unicode=True, width=1000)


ACTIONS: list[type[Action]] = [
    AddRecipe,
    ChangeRecipe,
    SwitchRecipe,
    DeleteRecipe,
    RunRecipe,
    TryRecipe,
    GoOnWithRecipe,
]
