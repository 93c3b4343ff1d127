"""masthead check, jobs, run and restore."""

from argparse import Namespace
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from crew.config.yaml_files import ConfigError
from crew.leases import lease
from cron.backups import Backups
from cron.chat import describe
from cron.schedule import FAILED
from integrations.errors import InputError
from masthead.app import App
from masthead.home import Home
from masthead.output import Output
from memory import Memory


def check(home: Home, arguments: Namespace, output: Output) -> int:
    try:
        app = App(home)
    except ConfigError as error:
        fields = {
            "severity": "problem",
            "file": str(error).partition(",")[0],
            "line": error.line,
            "message": str(error),
        }
        output.result(fields, f"problem: {error}")
        return 1
    with closing(app):
        watch = app.team.watch
        report = watch.check()
        for issue in report.issues:
            output.result(asdict(issue), f"{issue.severity}: {issue}")
        if not output.as_json and watch.repairs(report):
            print("Send /check in the chat to see the repair.")
        elif not output.as_json and not report.problems:
            print("The roster, recipes and settings are in order.")
    return int(bool(report.problems))


def jobs(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        for job in app.team.schedule.listing():
            output.result(asdict(job) | {"history": app.memory.runs.history(job.name, 10)}, describe(job))
    return 0


def run(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        schedule = app.team.schedule
        runs = [schedule.run_now(arguments.recipe)] if arguments.recipe else schedule.run_due()
        app.finish_pieces(schedule.notices.chat())
        next_runs = {job.name: job.next_run for job in schedule.listing()}
    for done in runs:
        fields = {"name": done.recipe, "next_run": next_runs.get(done.recipe), "last_status": done.status}
        output.result(fields | {"detail": done.detail}, f"{done.recipe}: {done.status}. {done.detail}".strip())
    return int(any(done.status in FAILED for done in runs))


def restore(home: Home, arguments: Namespace, output: Output) -> int:
    home.data.mkdir(parents=True, exist_ok=True)
    with lease(home.data, "serve") as granted:
        if not granted:
            raise InputError("masthead serve is running on this home; stop it first.")
        backups = Backups(home.path)
        chosen = Path(arguments.file) if arguments.file else backups.latest()
        previous = backups.restore(chosen)
    text, memory = f"Restored {chosen}. What it replaced is in {previous}.", Memory(home.data)
    with closing(memory.store):
        if memory.releases.in_state("uncertain"):
            text += " What was still to be sent now waits for your word; /sends lists it."
    output.result({"restored": str(chosen), "previous": str(previous)}, text)
    return 0
