"""masthead chat, say and submit: three ways into the same conversation."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from integrations.errors import InputError
from integrations.files import readable_name
from masthead.commands import inputs
from masthead.home import Home
from masthead.output import Output
from masthead.terminal import CHAT, typed_message
from memory.messages import Message, Order


def chat(home: Home, arguments: Namespace, output: Output) -> int:
    first = [_existing(arguments.file)] if arguments.file else []
    print(f"Masthead, at home in {home.path}. /help lists the commands.", file=sys.stderr)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from masthead.terminal.session import Session

        return Session(home, output).run(first)

    def messages() -> Iterable[Message]:
        # Made one at a time, so that each is dated after the reply that it answers.
        yield from (Message(CHAT, attachments=[file]) for file in first)
        yield from (typed_message(line) for line in inputs("-") if line)

    return _converse(home, messages(), output, closing_note=True)


def say(home: Home, arguments: Namespace, output: Output) -> int:
    files = [_existing(file) for file in arguments.attach]
    texts = (text for text in inputs(arguments.text) if text or files)
    return _converse(home, (Message(CHAT, text, files, reply_to=arguments.reply_to) for text in texts), output)


def submit(home: Home, arguments: Namespace, output: Output) -> int:
    file = _existing(arguments.file)
    order = Order("submit", {"file_name": readable_name(Path(file).name)})
    return _converse(home, [Message(CHAT, "Submit", [file], order=order)], output)


def _converse(home: Home, messages: Iterable[Message], output: Output, *, closing_note: bool = False) -> int:
    from masthead.app import App
    from masthead.terminal import say_what_waits

    with closing(App(home)) as app:
        app.progress.watchers.append(output.progress)
        if closing_note:
            app.schedule().run_due()
            app.catch_up(CHAT, output.reply)
        replies = [reply for message in messages for reply in app.say(message, output.reply)]
        if closing_note:
            say_what_waits(home, app.memory, output)
    return int(any(reply.kind == "error" for reply in replies))


def _existing(file: str) -> str:
    path = Path(file).expanduser().resolve()
    if path.is_dir():
        raise InputError(f"{file} is a folder; name a file in it.")
    if not path.is_file():
        raise InputError(f"There is no file {file}; check its path.")
    return str(path)
