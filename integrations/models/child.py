"""Runs a local model in a child process that ends when unused. Nothing else gives all of its memory back."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from integrations.errors import ServiceError

IDLE_SECONDS = 60.0

T = TypeVar("T")


class Child:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._used = 0.0

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function` is one of a module's own. What it caches lasts for as long as the child does."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            try:
                pickle.dump((function, arguments), self._process.stdin)
                self._process.stdin.flush()
                result: T = pickle.load(self._process.stdout)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._stop()
                raise ServiceError("A local model stopped, perhaps for lack of memory; try again.") from error
            except KeyboardInterrupt:
                self._stop()
                raise
            self._used = time.monotonic()
        if isinstance(result, Exception):
            raise result
        return result

    def _start(self) -> None:
        # In a session of its own, so that Ctrl-C reaches only us.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        threading.Thread(target=self._stop_when_idle, args=[self._process], daemon=True).start()

    def _stop_when_idle(self, process: object) -> None:
        while self._process is process:
            time.sleep(IDLE_SECONDS / 10)
            with self._lock:
                if self._process is process and time.monotonic() - self._used > IDLE_SECONDS:
                    self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        with contextlib.suppress(OSError), process:
            process.kill()


def _end_with(parent: int) -> None:
    """In the middle of a job too, and after a kill -9."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _serve() -> None:
    # On Windows a virtual environment's launcher stands in between, and the end of the input has to do.
    if os.name == "posix":
        threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    answers = os.fdopen(os.dup(1), "wb")
    # What a library prints must not land among the answers.
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                result = function(*arguments)
            except Exception as error:
                result = error
            answers.write(pickle.dumps(result))
            answers.flush()


if __name__ == "__main__":
    _serve()
