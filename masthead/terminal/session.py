"""The interactive chat. The prompt appears at once, and the team loads behind it."""

import importlib
import shutil
import sqlite3
import textwrap
import threading
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from integrations.errors import MastheadError
from masthead.home import Home
from masthead.output import CONTROL, Output
from masthead.terminal import CHAT, say_what_waits, typed_message
from masthead.terminal.first_run import offer_a_key
from memory.messages import Message

if TYPE_CHECKING:
    from masthead.app import App
    from masthead.workers import Workers

STREAMED_LINES = 10
HINT = "Type, paste, or drop a file here. Ctrl-C stops the writing; Ctrl-D leaves."


class Session:
    def __init__(self, home: Home, output: Output) -> None:
        self._home, self._output = home, output
        self._doing = ""
        self._printing = threading.Lock()
        self._prompt: PromptSession[str] = PromptSession("> ", bottom_toolbar=lambda: self._doing or HINT)
        self._loaded: Future[tuple[App, Workers]] = Future()
        self._loader: threading.Thread | None = None

    def run(self, files: list[str]) -> int:
        offer_a_key(self._home)
        with patch_stdout(raw=True):
            while (line := self._read(files)) is not None:
                if line:
                    self._send(line)
            app, workers = self._loaded.result()
            workers.stop(1)
            self._deliver(app)
            say_what_waits(self._home, app.memory, self._output)
        return 0

    def _read(self, files: list[str]) -> str | None:
        """The next line, or None to leave."""
        try:
            line = self._prompt.prompt(pre_run=partial(self._start_loading, files)).strip()
        except EOFError:
            return None
        except KeyboardInterrupt:
            return "/cancel" if self._doing else "" if self._prompt.default_buffer.text else None
        return None if line in ("/quit", "/exit") else line

    def _send(self, line: str) -> None:
        app, workers = self._loaded.result()
        if line.split()[0] == "/edit":
            from masthead.terminal.editor import edit_by_hand

            message = edit_by_hand(app.memory, line, self._output)
        else:
            message = typed_message(line)
        if message:
            try:
                app.accept(message)
            except (sqlite3.OperationalError, MastheadError) as error:
                from crew.team.failures import explain

                print(f"{explain(error)} The up arrow brings your message back.")
            workers.wake()

    def _start_loading(self, files: list[str]) -> None:
        if self._loader is None:
            # A moment's delay lets the prompt be drawn before the imports compete with it.
            self._loader = threading.Timer(0.05, self._load, [files])
            self._loader.daemon = True
            self._loader.start()

    def _load(self, files: list[str]) -> None:
        try:
            from cron.clock import start_clock
            from masthead.app import App
            from masthead.workers import Workers

            app = App(self._home)
            app.progress.watchers.append(self._progress)
            if files:
                app.accept(Message(CHAT, attachments=files))
            workers = Workers(app, CHAT, partial(self._deliver, app), print)
            workers.start()
            start_clock(app.schedule, workers.wake)
        except Exception as error:
            self._loaded.set_exception(error)
            if loop := self._prompt.app.loop:
                loop.call_soon_threadsafe(partial(self._prompt.app.exit, exception=EOFError))
            return
        self._loaded.set_result((app, workers))
        importlib.import_module("crew.team.crewai_runner")

    def _progress(self, chat: str, doing: str) -> None:
        doing, _, so_far = doing.partition("\n")
        lines = textwrap.wrap(CONTROL.sub("", so_far), shutil.get_terminal_size().columns - 1)[-STREAMED_LINES:]
        self._doing = doing and "\n".join([*lines, f"{doing}…"])
        self._prompt.app.invalidate()

    def _deliver(self, app: "App") -> None:
        with self._printing:
            for reply in app.memory.conversation.undelivered(CHAT):
                self._output.reply(reply)
                app.memory.conversation.mark_delivered(reply)
