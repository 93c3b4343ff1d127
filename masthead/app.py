"""A running Masthead: one home's memory, and a team that follows its settings as they are edited."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable

from crew.team.progress import Progress
from cron.schedule import Schedule
from integrations.errors import MastheadError
from integrations.files import stamp_of
from masthead.environment import load_environment
from masthead.home import Home
from masthead.wiring import Team
from memory import Memory
from memory.messages import Message, Reply
from memory.records import WRITING


class App:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.memory = Memory(home.data)
        self.progress = Progress()
        # Whether messages of the owner's may be on their way in. Only a running Telegram door can tell.
        self.is_catching_up: Callable[[], bool] = lambda: False
        self._lock = threading.Lock()
        self._stamp = self._settings_stamp()
        self._team = self._build()
        self._log = _LogFile(self)
        logging.getLogger().addHandler(self._log)

    def close(self) -> None:
        logging.getLogger().removeHandler(self._log)
        with contextlib.suppress(OSError):
            self._log.close()
        self.team.registry.outside.close()
        self.memory.store.close()

    @property
    def team(self) -> Team:
        return self._team

    def accept(self, message: Message) -> int:
        return self.current_team(message.chat).coordinator.accept(message)

    def say(self, message: Message, show: Callable[[Reply], None]) -> list[Reply]:
        """One whole turn: returns when the work ends or needs the owner, with the replies to this message."""
        message_id = self.accept(message)
        self.catch_up(message.chat, show, message_id)
        return self.memory.conversation.replies_to(message_id)

    def catch_up(self, chat: str, show: Callable[[Reply], None], cause: int | None = None) -> None:
        """Answers what waits, finishes what was begun, and shows each reply as soon as it exists."""
        conversation, shown = self.memory.conversation, set()

        def deliver() -> None:
            # Another process in the same chat may have taken the replies to our own message.
            own = conversation.replies_to(cause) if cause else []
            for reply in sorted([*conversation.undelivered(chat), *own], key=lambda reply: reply.id):
                if reply.id not in shown:
                    shown.add(reply.id)
                    show(reply)
                    conversation.mark_delivered(reply)

        while conversation.is_waiting(cause) if cause else conversation.next_unanswered(chat):
            if not self.team.coordinator.answer_next(chat):
                # Another process is answering in this chat.
                time.sleep(0.02)
            deliver()
        self.finish_pieces(chat, cause, deliver)
        deliver()

    def finish_pieces(self, chat: str, cause: int | None = None, after_each: Callable[[], None] = lambda: None) -> None:
        """Waits for another process's work only if it is on a piece that message `cause` set going."""
        self.current_team().releaser.run_due(wait=True)
        after_each()
        tried: set[int] = set()
        # Looked for again each time, since a piece in several languages makes more of them.
        while pieces := [p for p in self.memory.pieces.in_state(*WRITING) if p.chat == chat and p.id not in tried]:
            piece = pieces[0]
            tried.add(piece.id)
            self.team.pipeline.run(piece.id, wait=cause is not None and piece.cause == cause)
            self.current_team().releaser.run_due(wait=True)
            after_each()

    def current_team(self, chat: str = "") -> Team:
        """It heeds the latest settings, such as a new never_publish line. A mistake in them is told to `chat`."""
        self._follow_settings(chat or self.team.notices.chat())
        return self.team

    def schedule(self) -> Schedule:
        return self.current_team().schedule

    def _settings_stamp(self) -> str:
        return stamp_of([self.home.settings, self.home.secrets, *sorted(self.home.path.glob("plugins/*.y*ml"))])

    def _follow_settings(self, chat: str) -> None:
        with self._lock:
            if (stamp := self._settings_stamp()) != self._stamp:
                self._stamp = stamp
                try:
                    self._team = self._build()
                    # The owner hears at once of any draft that a new never_publish line touches.
                    self._team.screening.sweep()
                except MastheadError as error:
                    self.memory.conversation.post(chat, Reply(f"{error} I am using the earlier settings.", "error"))

    def _build(self) -> Team:
        return Team(self.home, self.memory, load_environment(self.home), _notify, self.progress)


def _notify(text: str) -> None:
    print(text, file=sys.stderr)


class _LogFile(logging.FileHandler):
    """Warnings, ours and the libraries', go to the home's log with every secret blanked."""

    def __init__(self, app: App) -> None:
        super().__init__(app.home.data / "masthead.log", encoding="utf-8", delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(name)s %(levelname)s %(message)s"))
        self.setLevel(logging.WARNING)
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        # On a full disk, the owner is told that, and needs no traceback about the log as well.
        with contextlib.suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        pass

    def format(self, record: logging.LogRecord) -> str:
        return self._app.team.redact(super().format(record))
