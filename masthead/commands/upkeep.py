"""masthead check, jobs, run and restore."""

import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from crew.config.yaml_files import ConfigError
from cron import restoring
from cron.backups import Backups
from cron.timetable import FAILED
from integrations.errors import InputError
from masthead.app import App
from masthead.home import Home
from masthead.live_check import try_services
from masthead.output import Output
from masthead.terminal import CHAT as TERMINAL
from memory.leases import lease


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
        report = watch.check_in_full()
        for issue in report.issues:
            output.result(asdict(issue), f"{issue.severity}: {issue}")
        if not output.as_json and watch.repairs(report):
            print("Send /check in the chat to see the repair.")
        elif not output.as_json and not report.problems:
            print("The roster, recipes and settings are in order.")
        tried = list(try_services(app.team)) if arguments.live else []
    for service in tried:
        output.result(asdict(service) | {"severity": "note" if service.works else "problem"}, str(service))
    return int(bool(report.problems) or not all(service.works for service in tried))


def jobs(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        for job in app.team.timetable.listing():
            output.result(asdict(job) | {"history": app.memory.runs.history(job.name, 10)}, str(job))
    return 0


def run(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        schedule, before = app.team.schedule, app.memory.conversation.newest_reply()
        # First, since a recipe may take long.
        app.team.releaser.run_due(wait=True)
        runs = [schedule.run_now(arguments.recipe)] if arguments.recipe else schedule.run_due()
        app.finish_pieces(schedule.notices.chat())
        news = app.memory.conversation.news_after(before)
        if sys.stdout.isatty() and not output.as_json:
            for reply in (reply for reply in app.memory.conversation.undelivered(TERMINAL) if reply in news):
                app.memory.conversation.mark_delivered(reply)
        next_runs = {job.name: job.next_run for job in app.team.timetable.listing()}
    for done in runs:
        fields = {"name": done.recipe, "next_run": next_runs.get(done.recipe), "last_status": done.status}
        output.result(fields | {"detail": done.detail}, f"{done.recipe}: {done.status}. {done.detail}".strip())
    # Unless this is a terminal, they wait in the chat too, since nobody may be reading.
    for reply in () if output.as_json else news:
        print(f"\n{reply.text}")
    return int(any(done.status in FAILED for done in runs))


def restore(home: Home, arguments: Namespace, output: Output) -> int:
    home.data.mkdir(parents=True, exist_ok=True)
    with lease(home.data, "serve") as granted:
        if not granted:
            raise InputError("masthead serve is running on this home; stop it first.")
        chosen = Path(arguments.file) if arguments.file else Backups(home.path).latest()
        done = restoring.restore(home.path, chosen)
    lines = [f"Restored {chosen}. What it replaced is in {done.previous}.", *(f"- {line}" for line in done.changes)]
    output.result({"restored": str(chosen), "previous": str(done.previous), "changes": done.changes}, "\n".join(lines))
    return 0
