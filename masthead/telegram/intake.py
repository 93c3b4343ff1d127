"""Turns stored updates into messages for the coordinator, in order and once each."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from telegram import Bot
from telegram.constants import FileSizeLimit
from telegram.error import BadRequest, RetryAfter, TelegramError

from integrations.errors import InputError, MastheadError, ServiceError
from integrations.files import safe_name
from integrations.telegram.client import seconds_to_wait
from integrations.telegram.updates import Earlier, File, Incoming
from masthead.app import App
from masthead.telegram import CHAT, back_off, update_key
from memory.messages import Message, Reply
from memory.store import typed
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

    async def take_waiting(self, heard_until: float) -> None:
        """Leaves a message whose rest may be on its way. The clock cannot tell that, after a crash or an outage."""
        while rows := self._log.waiting():
            waiting = [Stored(row["id"], typed(Incoming, row["content"]), row["received_at"]) for row in rows]
            group = waiting[:1]
            while len(group) < len(waiting) and _continues(group[-1].update, waiting[len(group)].update):
                group.append(waiting[len(group)])
            last = group[-1]
            if last is waiting[-1] and _may_go_on(last.update) and heard_until < last.received_at + GAP_SECONDS:
                return
            await self._take(group)

    async def _take(self, group: list[Stored]) -> None:
        outcome: Message | Reply
        try:
            outcome = await self._message(group)
        except MastheadError as error:
            outcome = Reply(str(error), "error")
        # Before the store is held: a worker that is applying new settings needs it, and we would wait for each other.
        coordinator = self._app.current_team(CHAT).coordinator
        with self._app.memory.store.transaction():
            message = coordinator.accept(outcome) if isinstance(outcome, Message) else None
            refusal = self._app.memory.conversation.post(CHAT, outcome) if isinstance(outcome, Reply) else None
            for stored in group:
                self._log.mark_taken(stored.id, stored.update.topic, message, refusal)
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
        files = [file for stored in group for file in stored.update.files]
        if not (own or forwarded or files):
            raise InputError("I can use text, links, recordings, photos and documents, and that was none of them.")
        message = Message(
            CHAT,
            own,
            await self._download_all(files, f"telegram-{group[0].id}"),
            forwarded=forwarded,
            files_forwarded=group[-1].update.forwarded,
            reply_to=self._reply_id(first, sent_at),
            quote=first.quote,
            sent_at=sent_at,
        )
        return await self._with_earlier(message, first.earlier, group[0]) if first.earlier else message

    async def _with_earlier(self, message: Message, earlier: Earlier, stored: Stored) -> Message:
        """The inbox's copy is best: it is joined, transcribed, and without what the owner has had forgotten."""
        conversation = self._app.memory.conversation
        kept = conversation.message(self._log.message_made_of(update_key(self._bot.id, earlier.key)))
        # One that was answered and is still unread had a file that could not be read.
        if kept and (conversation.is_waiting(kept.id) or not kept.is_unread):
            return replace(message, follows=kept.id)
        if earlier.files:
            if message.attachments and message.files_forwarded != earlier.forwarded:
                raise InputError("I cannot keep your file apart from someone else's there; send each on its own.")
            paths = await self._download_all(earlier.files, f"telegram-{stored.id}-earlier")
            message = replace(message, attachments=[*message.attachments, *paths], files_forwarded=earlier.forwarded)
        if earlier.forwarded:
            return replace(message, forwarded=f"{earlier.text}\n\n{message.forwarded}".strip())
        return replace(message, attached=earlier.text)

    def _reply_id(self, update: Incoming, sent_at: float) -> int | None:
        if update.reply_to is None:
            # A plain "yes" in a topic is to what stands above it there.
            return self._log.left_off_at(update.topic, sent_at)
        try:
            return self._log.reply_of(update.reply_to)
        except KeyError:
            # Guessing could apply an approval to another draft.
            raise InputError(
                "I have no record of that message of mine; reply to its latest copy in its own topic, or use /show."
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

    async def _download_all(self, files: Sequence[File], folder: str) -> list[str]:
        """Each into a folder of its own, since their names may be the same."""
        return [await self._download(file, f"{folder}-{number}") for number, file in enumerate(files)]

    async def _download(self, file: File, folder: str) -> str:
        if file.size > FileSizeLimit.FILESIZE_DOWNLOAD:
            raise InputError(
                f"That file has {file.size / 1e6:.0f} MB, and Telegram lets a bot fetch only 20 MB; "
                "send it in parts, or as a voice note."
            )
        path = self._app.home.data / "tmp" / folder / safe_name(file.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        for failures in range(DOWNLOAD_TRIES):
            try:
                await (await self._bot.get_file(file.id)).download_to_drive(path)
            except BadRequest as error:
                raise InputError(f"Telegram will not give me that file ({error}); send a smaller one.") from error
            except TelegramError as error:
                await asyncio.sleep(seconds_to_wait(error) if isinstance(error, RetryAfter) else back_off(failures))
            else:
                return str(path)
        raise ServiceError("I could not fetch that file from Telegram; send it again.")


def _may_go_on(update: Incoming) -> bool:
    return bool(update.album) or update.forwarded or len(update.text) >= LONG_PART


def _continues(earlier: Incoming, later: Incoming) -> bool:
    """The next part of an album or a split paste, or a forward that follows its comment or another forward."""
    if later.album and later.album == earlier.album:
        return True
    if abs(later.date - earlier.date) > GAP_SECONDS + 1 or later.button or later.edited or later.topic != earlier.topic:
        return False
    if later.forwarded:
        return earlier.forwarded or not (
            earlier.text.startswith("/") or earlier.files or earlier.reply_to or earlier.button
        )
    is_command = re.fullmatch(r"/\w+.{0,20}", later.text)
    return len(earlier.text) >= LONG_PART and not (earlier.forwarded or later.files or is_command)
