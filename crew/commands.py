"""Commands: what code does for a message, with no model call. Buttons and set phrases come down to these."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from memory.messages import Button, Message, Reply

# "/approve #3.2 anyway" is about version 2 of piece 3. After "--" comes text, even if it looks like a number.
SYNTAX = re.compile(
    r"/(?P<name>\w+)(?:@\w+)?(?:\s+#(?P<piece>\d{1,9})?(?:\.(?P<version>\d{1,9}))?(?=\s|$))?(?:\s+(?:--\s)?(?P<rest>.*))?",
    re.S,
)


@dataclass(frozen=True)
class Call:
    message: Message
    name: str
    argument: str = ""
    piece: int | None = None
    version: int | None = None
    # The agent that the message was routed to, if it was.
    agent: str = ""

    def about(self, piece: int, version: int = 0) -> str:
        """The same command, aimed at one piece."""
        return f"/{self.name} #{piece}{f'.{version}' if version else ''} -- {self.argument}"


@dataclass(frozen=True)
class Command:
    name: str
    # Shown by /help. A command without it is reached only through buttons and phrases.
    help: str
    run: Callable[[Call], list[Reply]]
    # Knows the command in plain words, and gives its argument. A pattern gives its first group.
    hears: re.Pattern[str] | Callable[[str], str | None] | None = None
    # It calls a model or the network, so it runs before the transaction that stores its replies.
    slow: bool = False
    # It may be heard in a message with an attachment.
    takes_files: bool = False
    # It may be heard in a message that is too long for a set phrase.
    takes_long_text: bool = False

    def heard_in(self, text: str) -> str | None:
        if isinstance(self.hears, re.Pattern):
            match = self.hears.fullmatch(text) or self.hears.fullmatch(text.lower().rstrip(".!"))
            return match[1] if match else None
        return self.hears(text) if self.hears else None


class Ask(Exception):
    """Ends a command with a question for the owner, and undoes whatever it had begun."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def parse_command(text: str, message: Message) -> Call | None:
    match = SYNTAX.fullmatch(text.strip())
    if not match:
        return None
    piece, version = (int(match[part]) if match[part] else None for part in ("piece", "version"))
    return Call(
        message,
        match["name"].lower(),
        (match["rest"] or "").strip().removeprefix("--").strip(),
        piece,
        version,
    )


def yes_and_no(yes_label: str, command: str, no_label: str, otherwise: str = "/decline") -> list[Button]:
    """The buttons of a question that can also be answered by typing "yes" or "no"."""
    return [Button(yes_label, command, ["yes"]), Button(no_label, otherwise, ["no"])]
