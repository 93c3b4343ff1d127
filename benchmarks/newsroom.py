"""Same-story accuracy and the filters' speed. With "gate", the gate's accuracy on the real model."""

import random
import statistics
import sys
import time
from dataclasses import replace

from benchmarks import OWN_DATA, public_rows
from benchmarks.search import home_with
from crew.newsroom.beat import Beat
from crew.newsroom.filters import same_stories, sift
from crew.staff import Job

LINES = (OWN_DATA / "gate.txt").read_text(encoding="utf-8").splitlines()[1:]


def pairs() -> None:
    rows = public_rows("headlines-dev.jsonl")
    with home_with({}) as app:
        right = [(same_stories([r["a"], r["b"]], app.team.library.embedder)[1] == 0) == r["same_story"] for r in rows]
    if right:
        tuned, held_out = statistics.mean(right[::2]), statistics.mean(right[1::2])
        print(f"Same story: {tuned:.0%} on the half tuned on, {held_out:.0%} held out")


def speed(count: int) -> None:
    chance, words = random.Random(1), " ".join(LINES).replace("|", "").split()
    with home_with({}) as app:
        texts = ((" ".join(chance.choices(words, k=8)), " ".join(chance.choices(words, k=30))) for _ in range(count))
        app.memory.stories.add(
            [(str(n), "", title, summary, time.time() + 9999, 0) for n, (title, summary) in enumerate(texts)]
        )
        started = time.monotonic()
        sift(app.memory, Beat(about="news", deny=["casino"]), app.team.library.embedder, time.time())
        print(f"{count:,} items filtered and clustered in {time.monotonic() - started:.1f} s")


def gate() -> None:
    right = []
    with home_with({}) as app:
        curator, job = (
            app.team.newsroom.curator,
            Job(app.team.coordinator.roster.current().holder("coordinate"), "gate"),
        )
        for line in LINES:
            if line.startswith("["):
                curator = replace(curator, beat=Beat(about=line.strip("[]")))
                continue
            judged = curator.judge(*line[2:].split(" | "), job)
            right.append((judged.verdict == "keep") == (line[0] == "+"))
            if not right[-1]:
                print(f"  {line}: {judged.reason}", flush=True)
    print(f"The gate: {sum(right)} of {len(right)} right")


if __name__ == "__main__":
    if "gate" in sys.argv:
        gate()
    else:
        pairs()
        for size in (500, 5000, 50_000):
            speed(size)
