"""10,000 messages and 300 pieces through `masthead serve`, half from Telegram; then its size and load when idle.

The model is behind an OpenAI-compatible API, as the embedded one is, or with "claude" behind Anthropic's.
"""

import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from benchmarks.instant import InstantModels
from benchmarks.prose import EMBEDDING_MODEL, prose
from integrations.models.child import IDLE_SECONDS
from masthead.settings import Settings
from masthead.web import CHAT
from memory.messages import Message
from memory.records import WRITING
from memory.telegram_log import TelegramLog
from tests.fakes.telegram import FakeTelegram
from tests.owner import ROOT, Owner, eventually
from tests.serving import add_bot

ROUNDS, MESSAGES, PIECES = 5, 2000, 60
WATCHED_SECONDS = 60


def size(server: psutil.Process) -> str:
    children = server.children(recursive=True)
    theirs = sum(child.memory_info().rss for child in children) >> 20
    return (
        f"{server.memory_info().rss >> 20} MB, {server.num_threads()} threads, {len(children)} children of {theirs} MB"
    )


def cpu_seconds(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


def is_idle(owner: Owner, telegram: FakeTelegram) -> bool:
    memory = owner.app.memory
    time.sleep(0.3)
    waiting = any(map(memory.conversation.next_unanswered, (CHAT, "telegram"))) or memory.conversation.undelivered(
        "telegram"
    )
    return not (waiting or telegram.updates or TelegramLog(memory.store).waiting() or memory.pieces.count(*WRITING))


def turn_seconds(telegram: FakeTelegram) -> float:
    started, asked = time.perf_counter(), telegram.write("hello")["message_id"]
    eventually(lambda: any(m["message_id"] > asked and "Hello!" in m.get("text", "") for m in telegram.sent[-3:]))
    return time.perf_counter() - started


def a_round(owner: Owner, telegram: FakeTelegram) -> None:
    usual = [
        "hello",
        "What do my notes say about sourdough?",
        *["/agents", "/cost", "/me", "/sends"] * 4,
        "/new",
        "/history",
    ]
    texts = (usual * MESSAGES)[: MESSAGES - PIECES] + [f"/write {prose(150)}" for _ in range(PIECES)]
    with owner.app.memory.store.transaction():
        for text in texts[::2]:
            owner.app.memory.conversation.accept(Message(CHAT, text))
    for text in texts[1::2]:
        telegram.write(text)
    eventually(partial(is_idle, owner, telegram), 600)


def main() -> None:
    models = InstantModels()
    with tempfile.TemporaryDirectory() as folder, FakeTelegram() as telegram:
        owner = Owner(Path(folder), models)
        owner.configure(embedding_model=EMBEDDING_MODEL, claim_model=Settings().claim_model, daily_budget=1000)
        if "claude" not in sys.argv:
            owner.configure(model_url=f"{models.url}/v1", model="large")
        add_bot(owner, telegram)
        with owner.running("serve", "--port", 0) as process:
            server = psutil.Process(process.pid)
            eventually(lambda: telegram.commands)
            print(f"At the start: {size(server)}")
            telegram.write(voice=telegram.file((ROOT / "examples" / "voice-note.ogg").read_bytes(), duration=45))
            eventually(lambda: telegram.said("version 1"), 300)
            for number in range(1, ROUNDS + 1):
                started = cpu_seconds(server)
                a_round(owner, telegram)
                used, turn = cpu_seconds(server) - started, statistics.median(turn_seconds(telegram) for _ in range(20))
                pieces = len(owner.app.memory.pieces.listing())
                print(
                    f"{number * MESSAGES:,}, {pieces} pieces: {size(server)}; {used:.0f} s of CPU; a turn {turn:.3f} s",
                    flush=True,
                )
                models.take_sizes()
            telegram.longest_poll = 25
            time.sleep(IDLE_SECONDS * 1.2)
            started = cpu_seconds(server)
            time.sleep(WATCHED_SECONDS)
            print(f"Idle: {size(server)}; {(cpu_seconds(server) - started) / WATCHED_SECONDS:.2%} of a core")


if __name__ == "__main__":
    main()
