"""10,000 messages and 300 pieces through `masthead serve`, then its size and load when idle. Linux only."""

import os
import re
import time
from pathlib import Path

from benchmarks.telegram import desk
from crew import Message
from masthead.web import CHAT
from tests.owner import NOTE, eventually

ROUNDS, MESSAGES, PIECES = 5, 2000, 60
IDLE_SECONDS = 20


def size(pid: int) -> str:
    status = dict(re.findall(r"(VmRSS|Threads):\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))
    return f"{int(status['VmRSS']) // 1024} MB, {status['Threads']} threads"


def cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    with desk() as (owner, _), owner.running("serve", "--port", 0) as process:
        memory, pid = owner.app.memory, process.pid
        time.sleep(5)
        print(f"At the start: {size(pid)}")
        for number in range(ROUNDS):
            texts = ["hello" if n % 10 == 0 else "/cost" for n in range(MESSAGES - PIECES)]
            texts += [f"{NOTE} That was week {number * PIECES + n}." for n in range(PIECES)]
            started = cpu_seconds(pid)
            with memory.store.transaction():
                for text in texts:
                    memory.conversation.accept(Message(CHAT, text))
            eventually(lambda n=number: time.sleep(0.5) or memory.pieces.count("waiting") == (n + 1) * PIECES, 600)
            owner.models.received.clear()
            print(
                f"After {(number + 1) * MESSAGES:,}: {size(pid)}, {cpu_seconds(pid) - started:.1f} s of CPU", flush=True
            )
        started = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        print(f"Idle: {size(pid)}, {(cpu_seconds(pid) - started) / IDLE_SECONDS:.2%} of a core")


if __name__ == "__main__":
    main()
