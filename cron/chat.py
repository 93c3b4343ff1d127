"""The schedule in chat: /jobs, new recipes and reminders."""

import itertools
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import yaml
from slugify import slugify

from crew.commands import Call, Command
from crew.config.home_files import RECIPES, ROSTER
from crew.language import content_roots, word_count
from crew.roster import Roster
from crew.routing.intent import asks_for_a_piece
from crew.routing.router import Router, without_mention
from crew.times import REPEAT, spoken, take_moment, take_schedule
from cron.recipes import parse_recipe
from cron.schedule import Listed, Schedule
from integrations.errors import InputError
from memory.messages import Button, Reply

LONGEST_REQUEST_WORDS = 40
ASKS = re.compile(
    r"(?i)(list|send|show|tell|give|remind|search|find|look|check|summari[sz]e|sum up|write|draft|read)\b"
)


@dataclass(frozen=True)
class ScheduleChat:
    schedule: Schedule
    router: Router

    def commands(self) -> list[Command]:
        return [
            Command("jobs", "the schedule, and how each job last went", self.jobs),
            Command(
                "every", "make a recipe, as in: every Monday at 8 list my open drafts", self.every, _hears_a_recipe
            ),
            Command("remind", "as in: remind me on Friday to call the printer", self.remind, _hears_a_reminder),
            Command("unremind", "", self.unremind, re.compile(r"(?i)(?:cancel|delete) (?:my|the) reminder\b(.*)")),
        ]

    def jobs(self, call: Call) -> list[Reply]:
        return [Reply("\n".join(f"- {describe(job)}" for job in self.schedule.listing()) or "There are no recipes.")]

    def every(self, call: Call) -> list[Reply]:
        cron, task = take_schedule(call.argument if REPEAT.search(call.argument) else f"every {call.argument}")
        if not cron or not task:
            raise InputError("Say when and what, as in: every Monday at 8 list my open drafts.")
        changes, stem = self.schedule.watch.changes, slugify(task, max_length=40, word_boundary=True) or "recipe"
        names = (f"{RECIPES}/{stem}{f'-{n}' if n > 1 else ''}.yaml" for n in itertools.count(1))
        name = next(name for name in names if not changes.files.read(name))
        # The owner's words must not turn into a template.
        steps = self._steps(re.sub(r"\{(?=[{%#])", "{ ", task), self.schedule.runner.roster.current())
        text = yaml.safe_dump({"schedule": cron, "steps": steps}, sort_keys=False, allow_unicode=True, width=1000)
        first = next(parse_recipe(name, text).slots(datetime.now(self.schedule.zone)))
        return [changes.propose(f"A new recipe, first due on {spoken(first)}", {name: text}, call.message.id)]

    def remind(self, call: Call) -> list[Reply]:
        moment, rest = take_moment(call.argument.removeprefix("me "), datetime.now(self.schedule.zone))
        text = re.sub(r"(?i)^(to|that|about) ", "", rest).strip(" .") or "you asked me to remind you now"
        if moment is None:
            buttons = [Button(when, f"/remind -- {when} {rest}", [when.lower()]) for when in ("In an hour", "Tomorrow")]
            return [
                Reply(
                    "When? Answer **in an hour** or **tomorrow**, or ask again with a time.",
                    "question",
                    buttons=buttons,
                )
            ]
        reminder = self.schedule.memory.runs.add_reminder(text, moment.timestamp())
        cancel = Button("Cancel it", f"/unremind {reminder}", ["cancel", "undo"])
        return [
            Reply(
                f"I will remind you on {spoken(moment)}: {text}. `/unremind {reminder}` cancels it.", buttons=[cancel]
            )
        ]

    def unremind(self, call: Call) -> list[Reply]:
        runs = self.schedule.memory.runs
        by_number, words = call.argument.isdecimal(), content_roots(call.argument)
        found = [
            r
            for r in runs.reminders()
            if (str(r["id"]) == call.argument if by_number else words <= content_roots(r["text"]))
        ]
        if len(found) != 1:
            raise InputError("Say which reminder, as in /unremind 3; /jobs lists them.")
        runs.drop_reminder(found[0]["id"])
        return [Reply(f"Cancelled the reminder: {found[0]['text']}.")]

    def _steps(self, task: str, roster: Roster) -> list[dict[str, Any]]:
        def tool(name: str, arguments: dict[str, str]) -> dict[str, Any]:
            holder = next((agent for agent in roster.agents if name in agent.tools), None)
            if holder is None:
                raise InputError(f"No agent has the tool {name}; give it to one in {ROSTER} first.")
            return {"agent": holder.name, "tool": name} | ({"with": arguments} if arguments else {})

        if reminder := re.match(r"(?i)remind me (?:to |that |about )?(.+)", task):
            return [tool("notify_owner", {"text": f"Reminder: {reminder[1]}"})]
        if asks_for_a_piece(task):
            return [tool("start_piece", {"idea": task})]
        if listed := re.fullmatch(
            r"(?i)(?:list|send|show)(?: me)?(?: (?:my|the|all|open|waiting))* (drafts|posts)\W*", task
        ):
            first = tool(f"list_{listed[1].lower()}", {})
        else:
            first = {"agent": self.router.route(task, roster).agent.name, "prompt": without_mention(task)}
        return [first | {"as": "result"}, tool("notify_owner", {"text": "{{ result }}"})]


def describe(job: Listed) -> str:
    due = f"next {datetime.fromisoformat(job.next_run):%a %d %b %H:%M}" if job.next_run else "not scheduled"
    last = f"; {'' if job.last_status == 'paused' else 'last '}{job.last_status}" if job.last_status else ""
    return f"{job.name}: {due}{last}{f' ({job.detail})' if job.detail else ''}"


def _hears_a_recipe(text: str) -> str | None:
    """ "Every morning I walk the dog" is a note, and "find what I bake every Sunday" is a search."""
    repeat = REPEAT.search(text) if word_count(text) <= LONGEST_REQUEST_WORDS else None
    if not repeat or re.search(r"(?i)\b(about|why|how|who|that|where|I|we)\b", text[: repeat.start()]):
        return None
    return text if ASKS.match(take_schedule(text)[1].removeprefix("please ")) else None


def _hears_a_reminder(text: str) -> str | None:
    opening = r"(?:remind me|set a reminder)(?! (?:of|what|why|how|who|where|when)\b)"
    match = re.fullmatch(rf"(?is)((?:tomorrow|today|tonight|on|at|in|next)\b[\w :]{{0,25}}?,? )?{opening} (.+)", text)
    return f"{match[1] or ''}{match[2]}" if match and word_count(text) <= LONGEST_REQUEST_WORDS else None
