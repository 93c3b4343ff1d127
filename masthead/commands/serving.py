"""masthead serve."""

import asyncio
import signal
from argparse import Namespace

from integrations.errors import MastheadError
from masthead.app import App
from masthead.home import Home
from masthead.output import Output
from masthead.server import Server
from memory.leases import lease


def serve(home: Home, arguments: Namespace, output: Output) -> int:
    with lease(home.data, "serve") as granted:
        if not granted:
            raise MastheadError(f"Another masthead serve is already running on {home.path}; stop it first.")
        asyncio.run(_until_signalled(Server(App(home), arguments.port)))
    return 0


async def _until_signalled(server: Server) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(number: int, _: object) -> None:
        # A second one ends it at once.
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)
    await server.run(stop)
