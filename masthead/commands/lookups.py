"""masthead route, search and read."""

import math
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from integrations.documents import Document, read_document
from integrations.errors import MastheadError
from masthead.app import App
from masthead.commands import inputs
from masthead.home import Home
from masthead.output import Output
from memory.messages import Message
from memory.pieces import NO_END


def route(home: Home, arguments: Namespace, output: Output) -> int:
    from crew.chat.router import who_has_the_floor

    with closing(App(home)) as app:
        roster = app.team.roster.current()
        if app.team.roster.problem:
            raise MastheadError(app.team.roster.problem)
        floor = who_has_the_floor(app.memory.conversation, Message("terminal", id=NO_END))
        for text in inputs(arguments.text):
            try:
                if not text.strip():
                    raise MastheadError("an empty message")
                choice = app.team.router.route(text, roster, floor)
                agent, reason = choice.agent.name, choice.reason
            except MastheadError as error:
                agent, reason = roster.holder("coordinate").name, str(error)
            output.result({"agent": agent, "reason": reason}, f"{agent}: {reason}")
    return 0


def search(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        app.progress.watchers.append(output.progress)
        library = app.team.library
        # One query is answered soon, by words where need be. A batch waits until meaning can be searched too.
        for failure in library.refresh(seconds=math.inf) if arguments.query == "-" else library.refresh():
            print(failure, file=sys.stderr)
        if library.embedder and app.team.index.without_vectors():
            print("Some of it was searched by words alone; `masthead run source-refresh` ends that.", file=sys.stderr)
        for query in inputs(arguments.query):
            hits = library.search_for_the_owners_eyes(
                query, max(0, arguments.limit), arguments.source, str(arguments.since or "")
            )
            lines = [
                f"{hit.source}/{hit.place} ({hit.date}{', withheld' if hit.withheld else ''}): {hit.text}"
                for hit in hits
            ]
            output.result({"hits": hits}, "\n".join(lines) or "Nothing found.")
    return 0


def read(home: Home, arguments: Namespace, output: Output) -> int:
    failed = False
    with closing(App(home)) as app:
        for place in inputs(arguments.place):
            try:
                document = _read(app, place)
                about = {key: str(document.meta[key]) for key in ("author", "date") if document.meta.get(key)}
                about |= {key: document.meta[key] for key in document.meta.keys() & {"entries"}}
                title, text = app.team.redact(document.title), app.team.redact(document.text)
                output.result({"title": title, "text": text} | about, f"# {title}\n\n{text}")
            except MastheadError as error:
                if arguments.place != "-":
                    raise
                failed = True
                output.result({"title": "", "text": "", "error": str(error)}, str(error))
    return int(failed)


def _read(app: App, place: str) -> Document:
    if "://" in place:
        return app.team.web.pages.read(place)
    path = Path(place).expanduser()
    if app.team.transcriber.is_recording(path):
        return Document(path.stem, app.team.attachments.transcribe(path))
    return read_document(path)
