"""masthead route and masthead read."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from integrations.documents import Document, read_document
from integrations.errors import MastheadError
from integrations.speech.transcriber import is_recording
from masthead.app import App
from masthead.commands import inputs
from masthead.home import Home
from masthead.output import Output
from memory.messages import Message


def route(home: Home, arguments: Namespace, output: Output) -> int:
    from crew.editorial.targets import in_focus

    with closing(App(home)) as app:
        coordinator = app.team.coordinator
        roster = coordinator.roster.current()
        if coordinator.roster.problem:
            raise MastheadError(coordinator.roster.problem)
        draft_open = in_focus(app.memory, Message("terminal")) is not None
        for text in inputs(arguments.text):
            try:
                choice = coordinator.router.route(text, roster, draft_open=draft_open)
                agent, reason = choice.agent.name, choice.reason
            except MastheadError as error:
                agent, reason = roster.holder("coordinate").name, str(error)
            output.result({"agent": agent, "reason": reason}, f"{agent}: {reason}")
    return 0


def read(home: Home, arguments: Namespace, output: Output) -> int:
    failed = False
    with closing(App(home)) as app:
        for place in inputs(arguments.place):
            try:
                document = _read(app, place)
                output.result(
                    {"title": document.title, "text": document.text}, f"# {document.title}\n\n{document.text}"
                )
            except MastheadError as error:
                if arguments.place != "-":
                    raise
                failed = True
                output.result({"title": "", "text": "", "error": str(error)}, str(error))
    return int(failed)


def _read(app: App, place: str) -> Document:
    if "://" in place:
        return app.team.pages.read(place)
    path = Path(place).expanduser()
    if is_recording(path):
        return Document(path.stem, app.team.coordinator.attachments.transcribe(path))
    return read_document(path)
