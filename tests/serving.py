"""`masthead serve` in a thread of the test's own process."""

import asyncio
import threading
from contextlib import contextmanager

from masthead.server import Server
from masthead.web.logins import LINKS
from tests.fakes.telegram import OWNER, TOKEN
from tests.owner import eventually


def add_bot(owner, telegram, owner_id=OWNER, token=TOKEN):
    owner.add_secrets(TELEGRAM_BOT_TOKEN=token, TELEGRAM_API_URL=telegram.url, TELEGRAM_OWNER_ID=owner_id)


@contextmanager
def serving(owner):
    server, loop, stop, failures = Server(owner.app, 0), asyncio.new_event_loop(), asyncio.Event(), []

    def run():
        try:
            loop.run_until_complete(server.run(stop))
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        eventually(lambda: failures or owner.app.memory.store.kept(LINKS))
        yield server
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(40)
        loop.close()
    assert not failures
