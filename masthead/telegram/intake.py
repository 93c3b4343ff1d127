"""Turns stored updates into messages for the coordinator, in order and once each."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from telegram import Bot
from telegram.constants import FileSizeLimit
from telegram.error import BadRequest, RetryAfter, TelegramError

from integrations.errors import InputError, MastheadError, ServiceError
from integrations.files import safe_name
from integrations.telegram.client import seconds_to_wait
from integrations.telegram.updates import Incoming
from masthead.app import App
from masthead.telegram import CHAT, back_off
from memory.messages import Message, Reply
from memory.telegram_log import TelegramLog

# Clients cut a long paste somewhat short of the limit, and send the parts a moment apart.
LONG_PART = 3000
GAP_SECONDS = 2.0
DOWNLOAD_TRIES = 7


@dataclass(frozen=True)
class Stored:
    id: int
    update: Incoming
    received_at: float


class Intake:
    def __init__(self, app: App, bot: Bot, on_accepted: Callable[[], None]) -> None:
        self._app, self._bot, self._on_accepted = app, bot, on_accepted
        self._log = TelegramLog(app.memory.store)
        self._acknowledging: set[asyncio.Task[None]] = set()

    async def take_waiting(self) -> float | None:
        """Returns how long to wait before trying again, if the rest of a message may still be on its way."""
        while rows := self._log.waiting():
            waiting = [Stored(row["id"], Incoming(**row["content"]), row["received_at"]) for row in rows]
            group = waiting[:1]
            while len(group) < len(waiting) and _continues(group[-1].update, waiting[len(group)].update):
                group.append(waiting[len(group)])
            last = group[-1]
            left = last.received_at + GAP_SECONDS - time.time()
            if last is waiting[-1] and left > 0 and (last.update.forwarded or len(last.update.text) >= LONG_PART):
                return left
            await self._take(group)
        return None

    async def _take(self, group: list[Stored]) -> None:
        outcome: Message | Reply
        try:
            outcome = await self._message(group)
        except MastheadError as error:
            outcome = Reply(str(error), "error")
        with self._app.memory.store.transaction():
            if isinstance(outcome, Message):
                self._app.accept(outcome)
            else:
                self._app.memory.conversation.post(CHAT, outcome)
            for stored in group:
                self._log.mark_taken(stored.id)
        self._on_accepted()

    async def _message(self, group: list[Stored]) -> Message:
        first, sent_at = group[0].update, group[0].received_at
        if first.edited:
            raise InputError("I do not act on an edited message; send the change as a new one.")
        if first.button:
            return self._press(first, sent_at)
        own, forwarded = (
            "\n".join(stored.update.text for stored in group if stored.update.forwarded == is_forward).strip()
            for is_forward in (False, True)
        )
        files = [await self._download(stored) for stored in group if stored.update.file_id]
        if not (own or forwarded or files):
            raise InputError("I can use text, links, recordings, photos and documents, and that was none of them.")
        return Message(
            CHAT,
            own,
            files,
            forwarded=forwarded,
            files_forwarded=group[-1].update.forwarded,
            reply_to=self._reply_id(first.reply_to),
            sent_at=sent_at,
        )

    def _reply_id(self, message: int | None) -> int | None:
        try:
            return None if message is None else self._log.reply_of(message)
        except KeyError:
            # Guessing could apply an approval to another draft.
            raise InputError(
                "I have no record of that message of mine; reply to its later copy, or use /show."
            ) from None

    def _press(self, press: Incoming, sent_at: float) -> Message:
        task = asyncio.create_task(self._acknowledge(press))
        self._acknowledging.add(task)
        task.add_done_callback(self._acknowledging.discard)
        numbers = re.fullmatch(r"(\d{1,15}):(\d)", press.button)
        reply = self._app.memory.conversation.reply(int(numbers[1])) if numbers else None
        if not numbers or not reply or int(numbers[2]) >= len(reply.buttons):
            raise InputError("That button is not one of mine any more; /drafts lists what is open.")
        button = reply.buttons[int(numbers[2])]
        return Message(CHAT, button.label, order=button.order, reply_to=reply.id, sent_at=sent_at)

    async def _acknowledge(self, press: Incoming) -> None:
        # This only stops the button's spinner, and Telegram refuses it for an old press.
        with contextlib.suppress(TelegramError):
            await self._bot.answer_callback_query(press.key)

    async def _download(self, stored: Stored) -> str:
        update = stored.update
        if update.file_size > FileSizeLimit.FILESIZE_DOWNLOAD:
            raise InputError(
                f"That file has {update.file_size / 1e6:.0f} MB, and Telegram lets a bot fetch only 20 MB; "
                "send it in parts, or as a voice note."
            )
        path = self._app.home.data / "tmp" / f"telegram-{stored.id}" / safe_name(update.file_name)
        path.parent.mkdir(parents=True, exist_ok=True)
        for failures in range(DOWNLOAD_TRIES):
            try:
                await (await self._bot.get_file(update.file_id)).download_to_drive(path)
            except BadRequest as error:
                raise InputError(f"Telegram will not give me that file ({error}); send a smaller one.") from error
            except TelegramError as error:
                await asyncio.sleep(seconds_to_wait(error) if isinstance(error, RetryAfter) else back_off(failures))
            else:
                return str(path)
        raise ServiceError("I could not fetch that file from Telegram; send it again.")


def _continues(earlier: Incoming, later: Incoming) -> bool:
    """The next part of a split paste, or a forward that follows its comment or another forward."""
    if abs(later.date - earlier.date) > GAP_SECONDS + 1 or later.button or later.edited:
        return False
    if later.forwarded:
        return earlier.forwarded or not (
            earlier.text.startswith("/") or earlier.file_id or earlier.reply_to or earlier.button
        )
    is_command = re.fullmatch(r"/\w+.{0,20}", later.text)
    return len(earlier.text) >= LONG_PART and not (earlier.forwarded or later.file_id or is_command)
