"""What is due, and running it once: across clock changes, restarts and several processes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from crew.config.yaml_files import suggestion
from crew.team.failures import explain
from crew.team.notices import Notices
from cron.integrity import Report
from cron.recipes import Recipe, recipe_name
from cron.runner import Runner, over_time
from cron.timetable import Timetable
from cron.watch import Watch
from integrations.errors import InputError
from memory import Memory
from memory.leases import lease
from memory.messages import Message, Reply, button
from memory.runs import Run

# Later than this, a run counts as missed.
GRACE = timedelta(minutes=10)


@dataclass(frozen=True)
class Schedule:
    memory: Memory
    watch: Watch
    timetable: Timetable
    runner: Runner
    notices: Notices
    zone: tzinfo

    def run_due(self, now: datetime | None = None) -> list[Run]:
        """After an outage each recipe runs once, for its latest slot, and in the order of those slots."""
        now = (now or datetime.now(self.zone)).astimezone(self.zone)
        self.timetable.close_interrupted()
        self.remind(now)
        for reply in self.watch.news():
            self.notices.post(reply)
        report = self.watch.check()
        due = [(slot, recipe) for recipe in report.recipes.values() if (slot := self._due_slot(recipe, report, now))]
        runs = []
        for slot, recipe in sorted(due, key=lambda pair: pair[0].timestamp()):
            late = now.timestamp() - slot.timestamp() > GRACE.total_seconds()
            runs.append(self._run(recipe, slot, skip=late and recipe.definition.missed == "skip"))
        return [run for run in runs if run]

    def run_now(self, name: str, asked_by: Message | None = None) -> Run:
        self.timetable.close_interrupted()
        report = self.watch.check()
        name = recipe_name(name)
        if problems := report.problems_of(name):
            raise InputError(str(problems[0]))
        if name not in report.recipes:
            raise InputError(f"There is no recipe {name}; {suggestion(name, report.recipes)}")
        if run := self._run(report.recipes[name], None, asked_by=asked_by):
            return run
        raise InputError(f"{name} is running already; wait for it to end.")

    def remind(self, now: datetime) -> None:
        for reminder in self.memory.runs.reminders():
            with self.memory.store.transaction():
                if reminder.due_at <= now.timestamp() and self.memory.runs.drop_reminder(reminder.id):
                    pick_up = [button("Pick it up", "retry", piece=reminder.piece)] if reminder.piece else []
                    self.notices.post(Reply(f"Reminder: {reminder.text}", "notice", buttons=pick_up))

    def _due_slot(self, recipe: Recipe, report: Report, now: datetime) -> datetime | None:
        if not recipe.definition.enabled or report.problems_of(recipe.name):
            return None
        since = self.memory.runs.owed_since(recipe.name, recipe.definition.schedule, now.timestamp())
        slot = next(recipe.slots(now + timedelta(seconds=1), reverse=True), None)
        last = self.memory.runs.last_scheduled(recipe.name)
        owed = slot and slot.timestamp() > since and (last is None or _follows(slot, last, recipe))
        return slot if owed else None

    def _run(
        self, recipe: Recipe, slot: datetime | None, *, skip: bool = False, asked_by: Message | None = None
    ) -> Run | None:
        """In a thread of its own, so that a step that hangs cannot hold up the other recipes."""
        claimed: list[int] = []
        failures: list[Exception] = []

        def work() -> None:
            with lease(self.memory.folder, f"recipe-{recipe.name}") as granted:
                if not granted:
                    return
                key, due_at = (_key(slot), slot.timestamp()) if slot else (None, None)
                if run := self.memory.runs.claim(recipe.name, key, due_at):
                    claimed.append(run)
                    self._attempt(
                        recipe, run, (lambda: "") if skip else (lambda: self.runner.run(recipe, asked_by)), skip
                    )

        def work_or_fail() -> None:
            try:
                work()
            except Exception as error:
                # Only a failing store gets this far.
                failures.append(error)

        thread = threading.Thread(target=work_or_fail, daemon=True)
        thread.start()
        thread.join(recipe.definition.time_limit + 1)
        if failures:
            raise failures[0]
        if thread.is_alive() and claimed:
            self.timetable.finish(recipe.name, claimed[0], "failed", over_time(recipe))
        return self.memory.runs.history(recipe.name, 1)[0] if claimed else None

    def _attempt(self, recipe: Recipe, run: int, work: Callable[[], str], skip: bool) -> None:
        try:
            detail = work()
        except Exception as error:
            self.timetable.finish(recipe.name, run, "failed", self.notices.redact(explain(error)))
        else:
            self.timetable.finish(recipe.name, run, "skipped" if skip else "ok", detail)


def _key(slot: datetime) -> str:
    """Local time, so that the 02:30 which comes twice in autumn is one slot."""
    return f"{slot:%Y-%m-%dT%H:%M} {slot.tzinfo}"


def _follows(slot: datetime, last: Run, recipe: Recipe) -> bool:
    """After a move to the west, the day's 09:00 does not run again, while an hourly recipe goes on."""
    assert last.slot and last.due_at is not None
    (local, _, zone), (last_local, _, last_zone) = _key(slot).partition(" "), last.slot.partition(" ")
    if zone == last_zone:
        return local > last_local
    elapsed = slot.timestamp() - last.due_at
    previous = next(recipe.slots(slot, reverse=True), slot)
    return elapsed > 0 and (local > last_local or elapsed >= slot.timestamp() - previous.timestamp())
