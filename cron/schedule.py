"""What is due, and running it once: across clock changes, restarts and several processes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from crew.config.yaml_files import suggestion
from crew.failures import explain
from crew.leases import lease
from crew.notices import Notices
from cron.integrity import Report
from cron.recipes import Recipe, recipe_name
from cron.runner import Runner, over_time
from cron.watch import Watch
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply
from memory.runs import Run

# Later than this, a run counts as missed.
GRACE = timedelta(minutes=10)
FAILED = ("failed", "interrupted", "paused")


@dataclass(frozen=True)
class Listed:
    name: str
    schedule: str
    next_run: str | None
    last_status: str | None
    detail: str


@dataclass(frozen=True)
class Schedule:
    memory: Memory
    watch: Watch
    runner: Runner
    notices: Notices
    zone: tzinfo

    def run_due(self, now: datetime | None = None) -> list[Run]:
        """After an outage each recipe runs once, for its latest slot, and in the order of those slots."""
        now = (now or datetime.now(self.zone)).astimezone(self.zone)
        self._close_interrupted()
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

    def run_now(self, name: str) -> Run:
        self._close_interrupted()
        report = self.watch.check()
        name = recipe_name(name)
        if problems := report.problems_of(name):
            raise InputError(str(problems[0]))
        if name not in report.recipes:
            raise InputError(f"There is no recipe {name}; {suggestion(name, report.recipes)}")
        if run := self._run(report.recipes[name], None):
            return run
        raise InputError(f"{name} is running already; wait for it to end.")

    def remind(self, now: datetime) -> None:
        for reminder in self.memory.runs.reminders():
            with self.memory.store.transaction():
                if reminder["due_at"] <= now.timestamp() and self.memory.runs.drop_reminder(reminder["id"]):
                    self.notices.post(Reply(f"Reminder: {reminder['text']}", "notice"))

    def listing(self) -> list[Listed]:
        self._close_interrupted()
        report, now, rows = self.watch.check(), datetime.now(self.zone), []
        for name in dict.fromkeys(map(recipe_name, self.watch.changes.files.recipes())):
            recipe, last = report.recipes.get(name), next(iter(self.memory.runs.history(name, 1)), None)
            schedule = recipe.definition.schedule if recipe else ""
            if problems := report.problems_of(name):
                rows.append(Listed(name, schedule, None, "paused", str(problems[0])))
            elif recipe:
                slot = next(recipe.slots(now), None) if recipe.definition.enabled else None
                rows.append(
                    Listed(
                        name,
                        schedule,
                        slot.isoformat() if slot else None,
                        last.status if last else None,
                        last.detail if last else "",
                    )
                )
        for reminder in self.memory.runs.reminders():
            due = datetime.fromtimestamp(reminder["due_at"], self.zone).isoformat(timespec="seconds")
            rows.append(Listed(f"reminder-{reminder['id']}", "once", due, None, reminder["text"]))
        return rows

    def _due_slot(self, recipe: Recipe, report: Report, now: datetime) -> datetime | None:
        if not recipe.definition.enabled or report.problems_of(recipe.name):
            return None
        since = self.memory.runs.owed_since(recipe.name, recipe.definition.schedule, now.timestamp())
        slot = next(recipe.slots(now + timedelta(seconds=1), reverse=True), None)
        last = self.memory.runs.last_scheduled(recipe.name)
        owed = slot and slot.timestamp() > since and (last is None or _follows(slot, last, recipe))
        return slot if owed else None

    def _close_interrupted(self) -> None:
        """A run holds its recipe's lease, so one whose lease is free was cut short."""
        for run in self.memory.runs.unfinished():
            with lease(self.memory.folder, f"recipe-{run.recipe}") as granted:
                if granted:
                    self._finish(run.recipe, run.id, "interrupted", "Masthead stopped while it ran.")

    def _run(self, recipe: Recipe, slot: datetime | None, *, skip: bool = False) -> Run | None:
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
                    self._attempt(recipe, run, (lambda: "") if skip else (lambda: self.runner.run(recipe)), skip)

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
            self._finish(recipe.name, claimed[0], "failed", over_time(recipe))
        return self.memory.runs.history(recipe.name, 1)[0] if claimed else None

    def _attempt(self, recipe: Recipe, run: int, work: Callable[[], str], skip: bool) -> None:
        try:
            detail = work()
        except Exception as error:
            self._finish(recipe.name, run, "failed", self.notices.redact(explain(error)))
        else:
            self._finish(recipe.name, run, "skipped" if skip else "ok", detail)

    def _finish(self, recipe: str, run: int, status: str, detail: str) -> None:
        with self.memory.store.transaction():
            before = [(earlier.status, earlier.detail) for earlier in self.memory.runs.history(recipe, 2)[1:]]
            # A recipe that fails every minute says so once. /jobs goes on showing it.
            if self.memory.runs.finish(run, status, detail) and status in FAILED and (status, detail) not in before:
                self.notices.post(Reply(f"The recipe {recipe} did not finish: {detail}", "notice"))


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
