"""What a warm turn costs against an instant model, and how soon the chat shows its prompt."""

import os
import tempfile
from functools import partial
from pathlib import Path

import pexpect

from benchmarks.instant import InstantModels, median_seconds
from benchmarks.prose import EMBEDDING_MODEL
from tests.owner import Owner

ROUNDS = 100


def main() -> None:
    models = InstantModels()
    with tempfile.TemporaryDirectory() as folder:
        owner = Owner(Path(folder), models)
        owner.configure(embedding_model=EMBEDDING_MODEL)
        for text in ("hello", "/drafts", "approve"):
            cost = models.cost(partial(owner.say, text), ROUNDS)
            print("{}: {:.1f} ms of CPU, {:.0f} calls, {:,.0f} bytes".format(text, *cost))
        (program, *arguments), chats = owner.command("chat"), []

        def until_the_prompt() -> None:
            chats.append(pexpect.spawn(program, arguments, env=os.environ | {"TERM": "xterm"}))
            chats[-1].expect(">")
            chats[-1].kill(9)

        print(f"masthead chat, to the prompt: {median_seconds(until_the_prompt, 5):.2f} s")


if __name__ == "__main__":
    main()
