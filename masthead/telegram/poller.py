"""Fetches updates and stores the owner's. python-telegram-bot's own poller acknowledges before anything is stored."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from integrations.telegram.client import seconds_to_wait
from integrations.telegram.updates import KINDS, read_update
from masthead.app import App
from masthead.telegram import CHAT, back_off, update_key
from masthead.telegram.pairing import Pairing
from masthead.telegram.sender import Sender
from memory.messages import Reply
from memory.telegram_log import TelegramLog

POLL_SECONDS = 25
# While an update waits for the rest of its message.
SHORT_POLL_SECONDS = 1
BATCH = 100
# So many failures in a row, which take about a minute.
OUTAGE = 9
RIVAL = "Another program is polling this Telegram bot, and may take your messages; stop it, or give it its own bot."


class Poller:
    def __init__(self, app: App, bot: Bot, pairing: Pairing, sender: Sender, report: Callable[[str], None]) -> None:
        self._app, self._bot, self._pairing, self._sender, self._report = app, bot, pairing, sender, report
        self._log = TelegramLog(app.memory.store)
        self._offset: int | None = None
        self._failures = 0
        self._introduced = self._warned_of_rival = False
        self.last_poll: float | None = None
        # Everything that reached Telegram before this moment is stored.
        self.heard_until = 0.0
        self.problem = "Telegram has not answered yet."

    @property
    def healthy(self) -> bool:
        return not self.problem and time.time() - (self.last_poll or 0) < 3 * POLL_SECONDS

    def is_catching_up(self) -> bool:
        """Whether messages may be on their way in, as after a start or a sleep. Not in a lasting outage."""
        is_behind = time.time() - self.heard_until > 3 * POLL_SECONDS and self._failures < OUTAGE
        return is_behind or bool(self._log.waiting())

    async def run(self, on_stored: Callable[[], None]) -> None:
        while True:
            try:
                await self._poll()
                if self._failures:
                    self._report("Telegram answers again.")
                self._failures, self.problem, self.last_poll = 0, "", time.time()
                on_stored()
            except InvalidToken:
                raise
            except RetryAfter as error:
                await asyncio.sleep(seconds_to_wait(error))
            except TelegramError as error:
                self._sender.caught_up.clear()
                self._note(error)
                on_stored()
                self._failures += 1
                await asyncio.sleep(back_off(self._failures))

    async def _poll(self) -> None:
        if not self._introduced:
            await self._introduce()
        self._pairing.renew()
        patience = SHORT_POLL_SECONDS if self._log.waiting() else POLL_SECONDS
        wait = patience if self._sender.caught_up.is_set() else 0
        updates = await self._bot.get_updates(self._offset, BATCH, wait, KINDS)
        answered_at = time.time()
        if updates:
            async with self._sender.sending:
                self._store(updates)
        # Not kept once it has done its work: after an idle week, ids start again from anywhere.
        self._offset = updates[-1].update_id + 1 if updates else None
        if len(updates) < BATCH:
            self.heard_until = answered_at
            self._sender.caught_up.set()

    async def _introduce(self) -> None:
        await self._bot.initialize()
        # A webhook left by another program would make every poll fail.
        await self._bot.delete_webhook()
        commands = [command for _, command in self._app.team.registry.commands.values()]
        await self._bot.set_my_commands([("help", "what you can say"), *((c.name, c.help) for c in commands if c.help)])
        self._introduced = True
        self._report("Listening on Telegram.")

    def _store(self, updates: Sequence[Update]) -> None:
        with self._app.memory.store.transaction():
            for incoming in filter(None, (read_update(update, self._bot.id) for update in updates)):
                if incoming.sender == self._pairing.owner:
                    content = asdict(incoming.redacted(self._app.team.redact))
                    self._log.receive(update_key(self._bot.id, incoming.key), content)
                elif self._pairing.tries(incoming.sender, incoming.text):
                    self._app.memory.conversation.post(CHAT, Reply("Paired. Send a voice note, an idea or a link."))

    def _note(self, error: TelegramError) -> None:
        self.problem = f"Telegram cannot be reached ({error}); trying again."
        if isinstance(error, Conflict) and "webhook" in error.message.lower():
            self.problem, self._introduced = "A webhook was set on this Telegram bot; removing it.", False
        elif isinstance(error, Conflict):
            self.problem = RIVAL
            if not self._warned_of_rival:
                self._warned_of_rival = True
                self._app.memory.conversation.post(CHAT, Reply(RIVAL, "error"))
        self._report(self.problem)
