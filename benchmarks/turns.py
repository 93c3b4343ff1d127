"""What a turn and a start cost, against an instant model server in another process."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace

import pexpect

from tests.fakes.models import FakeModels
from tests.owner import Owner

ROUNDS = 50
GREETING = "Hello! Send me a voice note, an idea or a link."


def serve_models(pipe: Connection, fake: type[FakeModels], answer: object) -> None:
    """Sends its address, and then, each time that it is asked, the sizes of the requests since."""
    with fake() as models:
        models.otherwise = answer
        pipe.send(models.url)
        while pipe.recv():
            pipe.send([len(request.body) for request in models.received])
            models.received.clear()


def median_seconds(work: Callable[[], object], rounds: int, clock: Callable[[], float] = time.perf_counter) -> float:
    times = []
    for _ in range(rounds):
        started = clock()
        work()
        times.append(clock() - started)
    return statistics.median(times)


def main() -> None:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_models, args=(theirs, FakeModels, GREETING), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        owner = Owner(Path(folder), SimpleNamespace(url=ours.recv()))
        owner.configure(embedding_model="Xenova/all-MiniLM-L6-v2")
        owner.say("hello")
        for text in ("hello", "/drafts", "approve"):
            ours.send(True), ours.recv()
            cpu = median_seconds(lambda text=text: owner.say(text), ROUNDS, time.process_time)
            ours.send(True)
            sizes = ours.recv()
            calls = f"{len(sizes) / ROUNDS:.0f} model calls of up to {max(sizes, default=0)} bytes"
            print(f"{text}: {cpu * 1000:.1f} ms of CPU, {calls}")
        program = [str(Path(sys.executable).with_name("masthead")), "--home", folder]
        for arguments in (["--help"], ["pieces"], ["say", "/drafts"], ["route", "hello"], ["say", "hello"]):
            command = program + arguments
            seconds = median_seconds(lambda c=command: subprocess.run(c, capture_output=True, check=True), 5)
            print(f"masthead {' '.join(arguments)}: {seconds:.2f} s")
        waits = []
        for _ in range(5):
            started = time.perf_counter()
            chat = pexpect.spawn(program[0], [*program[1:], "chat"], env=os.environ | {"TERM": "xterm"})
            chat.expect(">")
            waits.append(time.perf_counter() - started)
            chat.terminate(force=True)
        print(f"masthead chat, to the prompt: {statistics.median(waits):.2f} s")


if __name__ == "__main__":
    main()
