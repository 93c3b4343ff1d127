"""Same-story accuracy and the filters' speed. With "gate", the gate's accuracy on the real model."""

import random
import statistics
import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks import OWN_DATA, public_rows
from benchmarks.search import home_with
from crew.newsroom.beat import Beat
from crew.newsroom.filters import same_stories, sift
from crew.team.staff import Job

LINES = (OWN_DATA / "gate.txt").read_text(encoding="utf-8").splitlines()[1:]


def pairs() -> None:
    if not (rows := public_rows("headlines-dev.jsonl")):
        return
    with home_with({}) as app:
        embedder = app.team.library.embedder
        shipped = [(same_stories([r["a"], r["b"]], embedder)[1] == 0) == r["same_story"] for r in rows]
        cosines = (embedder.embed([r["a"] for r in rows]) * embedder.embed([r["b"] for r in rows])).sum(axis=1)
    # The shipped threshold was chosen on these pairs, so each is also judged by one chosen without it.
    right = (cosines[:, None] >= np.arange(0.4, 0.85, 0.01)) == np.array([[row["same_story"]] for row in rows])
    chance, scores = np.random.default_rng(0), []
    for _ in range(20):
        for fold in np.array_split(chance.permutation(len(rows)), 5):
            scores.append(right[fold, np.delete(right, fold, axis=0).sum(axis=0).argmax()].mean())
    print(f"Same story: {statistics.mean(shipped):.1%} as shipped, {np.mean(scores):.1%} by five-fold cross-validation")


def speed(count: int) -> None:
    chance, words = random.Random(1), " ".join(LINES).replace("|", "").split()
    with home_with({}) as app:
        texts = ((" ".join(chance.choices(words, k=8)), " ".join(chance.choices(words, k=30))) for _ in range(count))
        app.memory.stories.add(
            [(str(n), "", title, summary, time.time() + 9999, 0, "news") for n, (title, summary) in enumerate(texts)]
        )
        started = time.monotonic()
        sift(app.memory, Beat(about="news", deny=["casino"]), app.team.library.embedder, time.time())
        print(f"{count:,} items filtered and clustered in {time.monotonic() - started:.1f} s")


def gate() -> None:
    right = []
    with home_with({}) as app:
        curator, job = (
            app.team.newsroom.curator,
            Job(app.team.roster.current().holder("coordinate"), "gate"),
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
