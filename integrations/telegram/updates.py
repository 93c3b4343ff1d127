"""What an update says, in plain values that can be stored."""

from dataclasses import dataclass

from telegram import Message, MessageEntity, Update
from telegram.constants import ChatType

KINDS = ["message", "edited_message", "callback_query"]


@dataclass(frozen=True)
class Incoming:
    # The same for a redelivery. Update ids will not do: they start afresh after an idle week.
    key: str
    sender: int
    text: str = ""
    forwarded: bool = False
    edited: bool = False
    file_id: str = ""
    file_name: str = ""
    file_size: int = 0
    # The id of the bot's message that this answers, or whose button was pressed.
    reply_to: int | None = None
    button: str = ""
    date: float = 0.0


def read_update(update: Update) -> Incoming | None:
    """None for anything that is not a person in a private chat."""
    if (press := update.callback_query) and press.message and press.message.chat.type == ChatType.PRIVATE:
        return Incoming(press.id, press.from_user.id, reply_to=press.message.message_id, button=press.data or "?")
    message = update.message or update.edited_message
    if not message or not message.from_user or message.chat.type != ChatType.PRIVATE or message.pinned_message:
        return None
    key, sender = f"{message.chat.id}:{message.message_id}", message.from_user.id
    if update.edited_message:
        return Incoming(f"{key}:edited", sender, edited=True) if message.text or message.caption else None
    file = (
        message.voice
        or message.audio
        or message.video_note
        or message.video
        or message.document
        or (message.photo or [None])[-1]
    )
    answered = message.reply_to_message
    return Incoming(
        key,
        sender,
        _text(message),
        forwarded=message.forward_origin is not None,
        file_id=file.file_id if file else "",
        file_name=(getattr(file, "file_name", None) or "recording") if file else "",
        file_size=(file.file_size or 0) if file else 0,
        reply_to=answered.message_id if answered and answered.from_user and answered.from_user.is_bot else None,
        date=message.date.timestamp(),
    )


def _text(message: Message) -> str:
    """With hidden links written out, and quotations marked, so that a quoted "approve" stays a quotation."""
    text = (message.text or message.caption or "").encode("utf-16-le")
    insertions = []
    for entity in message.entities or message.caption_entities:
        if entity.type == MessageEntity.TEXT_LINK:
            insertions.append((entity.offset + entity.length, f" ({entity.url})"))
        elif entity.type in (MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE):
            insertions.append((entity.offset, "> "))
    for offset, insertion in sorted(insertions, reverse=True):
        text = text[: 2 * offset] + insertion.encode("utf-16-le") + text[2 * offset :]
    return text.decode("utf-16-le")
