"""Everything that `masthead serve` runs, in one event loop."""

import asyncio
import contextlib
import ctypes
import platform
import socket
import sys
from typing import Any

import uvicorn

from crew.text.recent import forget_recent
from cron.clock import start_clock
from integrations.errors import ServiceError
from integrations.files import unload_encodings
from masthead.app import App
from masthead.telegram.door import TelegramDoor
from masthead.web.door import WebDoor
from masthead.web.logins import ADDRESS
from masthead.web.site import build_site

DESK_DRAIN_SECONDS = 5


class _Http(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Signals are ours to handle: uvicorn would end the process before the rest had drained."""
        return contextlib.nullcontext()


class Server:
    def __init__(self, app: App, port: int) -> None:
        self._app = app
        self._telegram: TelegramDoor | None = None
        self._reported = ""
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise ServiceError(f"Port {port} cannot be used ({error}); choose another with --port.") from error
        # Without it a short page waits 40 ms behind its own headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        app.memory.store.keep(ADDRESS, self.url)

    async def run(self, stop: asyncio.Event) -> None:
        if "TELEGRAM_BOT_TOKEN" in self._app.team.environment:
            self._telegram = TelegramDoor(self._app, self.report)
            self._app.is_catching_up = self._telegram.poller.is_catching_up
        else:
            self.report("Telegram is off; set TELEGRAM_BOT_TOKEN in .env to turn it on.")
        desk = WebDoor(self._app, self.report)
        desk.workers.start()
        site = build_site(desk, self.health)
        http = _Http(uvicorn.Config(site, log_config=None, lifespan="off", timeout_graceful_shutdown=1))
        serving = asyncio.create_task(http.serve([self._socket]))
        self.report(f"Serving {self._app.home.path} at {self.url}")
        self.report(f"Log in to the desk: {self._app.team.logins.link()}")
        clock = start_clock(self._app.schedule, _give_memory_back)
        try:
            await (self._telegram.run(stop) if self._telegram else stop.wait())
        finally:
            clock.pause()
            http.should_exit = True
            await serving
            await asyncio.to_thread(desk.workers.stop, DESK_DRAIN_SECONDS)

    def health(self) -> dict[str, Any]:
        if self._telegram is None:
            return {"ok": True}
        poller = self._telegram.poller
        return {"ok": poller.healthy, "last_poll": poller.last_poll, "problem": self._redact(poller.problem)}

    def report(self, text: str) -> None:
        """To standard error, which a service manager keeps. A lasting problem is said once."""
        if text != self._reported:
            self._reported = text
            print(self._redact(text), file=sys.stderr, flush=True)

    def _redact(self, text: str) -> str:
        return self._app.team.redact(text)


def _give_memory_back() -> None:
    forget_recent()
    unload_encodings()
    # glibc keeps what each thread has freed until it is asked for it.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
