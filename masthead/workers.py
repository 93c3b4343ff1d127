"""Background threads that keep a chat responsive while long work goes on."""

import threading
import time
from collections.abc import Callable

from crew.team.failures import explain
from masthead.app import App
from memory.records import WRITING

# Work left by another process, which cannot wake us, is noticed within this long.
POLL_SECONDS = 2.0
QUEUED_POLL_SECONDS = 0.25
# Trying again can cost a model call.
REST_AFTER_A_FAILURE_SECONDS = 30.0


class Workers:
    """Lanes, so that an answer never waits for a draft, a release for either, or a command for a slow answer."""

    def __init__(self, app: App, chat: str, on_change: Callable[[], None], on_failure: Callable[[str], None]) -> None:
        self._app, self._chat = app, chat
        self._on_change, self._on_failure = on_change, on_failure
        lanes = [self._answer, self._answer, self._write, self._send]
        self._alarms = [threading.Event() for _ in lanes]
        self._stops = [threading.Event() for _ in lanes]
        # Daemons, because whatever they leave unfinished is stored and taken up at the next start.
        self._threads = [
            threading.Thread(target=self._loop, args=pair, daemon=True)
            for pair in zip(lanes, self._alarms, self._stops, strict=True)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    def stop(self, seconds: float) -> None:
        """Lets the lanes finish the work that they have, for up to `seconds`."""
        deadline = time.monotonic() + seconds
        # In order, since an answer can give the later lanes more to do.
        for stop, thread in zip(self._stops, self._threads, strict=True):
            stop.set()
            self.wake()
            thread.join(max(0, deadline - time.monotonic()))

    def _loop(self, lane: Callable[[], bool], alarm: threading.Event, stop: threading.Event) -> None:
        reported = ""
        while True:
            alarm.clear()
            stopping = stop.is_set()
            try:
                worked, reported = lane(), ""
                self._on_change()
            except Exception as error:
                # Only a failing store gets this far, so the reply cannot be stored either.
                worked, failure = False, explain(error)
                if failure != reported:
                    self._on_failure(reported := failure)
            if worked:
                self.wake()
            elif stopping:
                return
            else:
                alarm.wait(self._seconds_to_rest(failed=bool(reported)))

    def _seconds_to_rest(self, *, failed: bool) -> float:
        if failed:
            return REST_AFTER_A_FAILURE_SECONDS
        is_behind_another = len(self._app.memory.conversation.unanswered(self._chat, 2)) > 1
        return QUEUED_POLL_SECONDS if is_behind_another else POLL_SECONDS

    def _answer(self) -> bool:
        return self._app.team.coordinator.answer_next(self._chat)

    def _send(self) -> bool:
        return self._app.current_team().releaser.run_due(is_catching_up=self._app.is_catching_up())

    def _write(self) -> bool:
        # A recipe's piece may belong to a chat that nobody has open.
        pieces = (p for p in self._app.memory.pieces.in_state(*WRITING) if p.chat == self._chat or p.recipe)
        # Its message may yet ask for more, and all of that should make one version.
        ready = (piece for piece in pieces if not self._app.memory.conversation.is_waiting(piece.cause))
        return any(self._app.current_team().pipeline.run(piece.id) for piece in ready)
