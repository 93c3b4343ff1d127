"""The fact checker with local models: on public claims, and on planted errors."""

import hashlib
import random
import statistics
import time
from collections import Counter

from benchmarks import OWN_DATA, public_rows
from benchmarks.search import home_with
from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.verdicts import Material
from memory.records import Excerpt

SOURCES = ("wice", "factcheck", "expertqa")
Outcome = tuple[str, bool, bool]


def is_held_out(row: dict[str, str]) -> bool:
    """By document, so that two claims on one text are never split."""
    return hashlib.sha256(str(row["doc"]).encode()).digest()[0] % 2 == 0


def balanced_accuracy(outcomes: list[Outcome], sources: tuple[str, ...]) -> float:
    return 100 * statistics.mean(
        statistics.mean(found == label for name, wanted, found in outcomes if (name, wanted) == (source, label))
        for source in sources
        for label in (True, False)
    )


def public_claims(checker: Checker) -> None:
    rows = [row for row in public_rows("claims-dev.jsonl") if is_held_out(row)]
    started = time.monotonic()
    outcomes = [
        (row["source"], row["supported"], checker.verify(row["claim"], row["evidence"]) is None) for row in rows
    ]
    chance = random.Random(1)
    for sources in (*((source,) for source in SOURCES), SOURCES[:2], SOURCES) if rows else ():
        samples = [balanced_accuracy(chance.choices(outcomes, k=len(outcomes)), sources) for _ in range(400)]
        low, *_, high = statistics.quantiles(samples, n=40)
        print(f"{' + '.join(sources)}: {balanced_accuracy(outcomes, sources):.1f} (95%: {low:.0f} to {high:.0f})")
    print(f"{len(rows)} held-out rows in {time.monotonic() - started:.0f} s")


def planted_errors(checker: Checker) -> None:
    counts: Counter[str] = Counter()
    for block in (OWN_DATA / "planted.txt").read_text(encoding="utf-8").partition("\n")[2].strip().split("\n\n"):
        source, *lines = block.splitlines()
        for line in lines:
            finding = checker.verify(line[2:], [source])
            counts[line[0]] += 1
            counts[f"{line[0]} flagged"] += finding is not None
            if (finding is None) == (line[0] == "-"):
                print(f"  {line} {finding.reason if finding else ''}")
        excerpts = [Excerpt("web", source, "A report", "https://example.org", 1)]
        article = cite(" ".join(line[2:] for line in lines if line[0] == "+"), excerpts)
        counts["articles"] += 1
        counts["clean"] += all(
            finding.severity != "problem" for finding in checker.review(article, Material(excerpts)).findings
        )
    print(f"Planted errors caught: {counts['- flagged']} of {counts['-']}")
    print(f"Faithful paraphrases flagged: {counts['+ flagged']} of {counts['+']}")
    print(f"Faithful articles with no problem: {counts['clean']} of {counts['articles']}")


if __name__ == "__main__":
    with home_with({}) as app:
        planted_errors(app.team.checker)
        public_claims(app.team.checker)
