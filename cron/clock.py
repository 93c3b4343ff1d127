"""Keeps the schedule going while Masthead runs."""

from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from cron.schedule import Schedule


def start_clock(schedule: Callable[[], Schedule], afterwards: Callable[[], None]) -> BackgroundScheduler:
    """Looks each minute, and once at the start to catch up. Which slots have run is the store's to say.

    Add no job to it: that would wait for as long as the recipes that are running.
    """

    def tick() -> None:
        schedule().run_due()
        afterwards()

    # Jobs run in the scheduler's own daemon thread: a pool's threads would keep the process from ending.
    clock = BackgroundScheduler(timezone=UTC, executors={"default": DebugExecutor()})
    clock.add_job(tick, "cron", second=0, next_run_time=datetime.now(UTC), coalesce=True, misfire_grace_time=None)
    clock.start()
    return clock
