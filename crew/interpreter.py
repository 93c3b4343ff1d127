"""Finds the command in a message: typed out, as a set phrase, or as the answer to a question."""

import re
from collections.abc import Iterable
from dataclasses import replace

from crew.commands import Call, Command, parse_command
from crew.editorial import phrases
from crew.editorial.targets import in_focus, replied_to
from crew.routing import intent
from crew.routing.router import MENTION
from integrations.errors import InputError
from memory import Memory
from memory.messages import Message
from memory.records import State

# Without a draft in view, "I said no" or "that's right" is only conversation.
NEED_A_DRAFT = ("said", "confirm", "revise", "check_approval")
LONGEST_PHRASE = 600


def with_choice(memory: Memory, message: Message) -> Message:
    """A typed answer to the question just asked stands for its button's command."""
    last = replied_to(memory, message) or memory.conversation.last_seen(message)
    answer = phrases.yes_or_no(message.text).replace("ok", "yes") or phrases.normal(message.text)
    for button in last.buttons if last and not (message.attached or message.forwarded) else ():
        if answer in button.answers:
            return replace(message, text=button.command)
    return message


def interpret(memory: Memory, message: Message, commands: Iterable[Command]) -> Call | None:
    if (
        message.photo
        and not intent.is_material(message.said, spoken=True)
        and not intent.asks_for_a_piece(message.text)
    ):
        return Call(message, "photo", message.text)
    if call := parse_command(message.text, message):
        if call.name == "approve" and (message.attachments or message.attached or message.forwarded):
            raise InputError("Nothing was published. Send the file on its own, and approve the version that it makes.")
        return call
    if message.attached or message.forwarded:
        return _heard(message, (command for command in commands if command.takes_files))
    last = replied_to(memory, message) or memory.conversation.last_seen(message)
    assent = phrases.yes_or_no(message.text)
    call = parse_command(phrases.as_command(message.text), message)
    if call and (call.name not in NEED_A_DRAFT or in_focus(memory, message)):
        # "Approve", said to "Publish #3?", is about #3.
        asked = last and last.kind == "question" and last.version and not call.piece
        return replace(call, piece=last.piece, version=call.version or last.version) if last and asked else call
    if last and last.kind == "draft" and last.version != 1 and phrases.normal(message.text) == "undo":
        return Call(message, "back", piece=last.piece)
    if call := _heard(message, commands):
        return call
    if last is None or last.version is None:
        return None
    if assent and last.kind != "draft":
        return Call(message, "hold")
    if assent:
        return Call(message, {"yes": "approve", "ok": "check_approval", "no": "revise"}[assent])
    addressed = message.reply_to is not None or (last.kind == "question" and not last.buttons)
    elsewhere = MENTION.match(message.text) or intent.asks_for_a_piece(message.text) or intent.is_question(message.text)
    if addressed and not elsewhere and last.piece and memory.pieces[last.piece].state != State.ASKING:
        return Call(message, "revise", message.text, last.piece, last.version)
    return None


def _heard(message: Message, commands: Iterable[Command]) -> Call | None:
    plain = re.sub(f"(?i)^{intent.LEAD_IN}", "", message.text.strip())
    for command in (command for command in commands if len(plain) <= LONGEST_PHRASE or command.takes_long_text):
        if (argument := command.heard_in(plain)) is not None:
            return Call(message, command.name, argument)
    return None
