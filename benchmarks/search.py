"""Search against plain BM25 on meeting transcripts, `read` on saved pages, and search at scale."""

import os
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import PUBLIC_DATA, public_rows
from integrations.documents import read_document
from masthead.app import App
from masthead.home import Home

CHARACTERS = 3000


@contextmanager
def home_with(notes: dict[str, str]) -> Iterator[App]:
    os.environ["MASTHEAD_WEB_SEARCH"] = "off"
    with tempfile.TemporaryDirectory() as folder, closing(App(Home(Path(folder)))) as app:
        Path(folder, "notes").mkdir()
        for name, text in notes.items():
            Path(folder, "notes", name).write_text(text, encoding="utf-8")
        yield app


def share_found(results: list[str], evidence: list[str]) -> float:
    """A turn counts if its opening words are within the first 3,000 characters of results."""
    shown = "\n".join(results)[:CHARACTERS]
    return statistics.mean(" ".join(turn.split())[:80] in shown for turn in evidence)


def evidence() -> None:
    questions, shares = public_rows("meeting-questions-dev.jsonl"), {}
    for number, meeting in enumerate(public_rows("meetings-dev.jsonl")):
        turns = {turn["id"]: f"{turn['speaker']}: {turn['text']}" for turn in meeting["turns"]}
        # A bare "Yeah ." stands in every meeting many times, and would count as found by chance.
        unique = {text for text, count in Counter(turns.values()).items() if count == 1}
        plain = sqlite3.connect(":memory:")
        plain.execute("CREATE VIRTUAL TABLE turns USING fts5 (text)")
        plain.executemany("INSERT INTO turns VALUES (?)", [(text,) for text in turns.values()])
        with home_with({"meeting.md": "\n\n".join(turns.values())}) as app:
            app.team.library.refresh(seconds=600)
            for row in (row for row in questions if row["conversation"] == meeting["id"]):
                wanted = [turns[turn] for turn in row["evidence"] if turns[turn] in unique]
                match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", row["question"]))
                theirs = [text for (text,) in plain.execute("SELECT text FROM turns(?) ORDER BY rank", [match])]
                ours = [hit.text for hit in app.team.library.search(row["question"], 100)]
                half = shares.setdefault("tuned on" if number % 2 else "held out", [])
                half.append((share_found(ours, wanted), share_found(theirs, wanted)))
    for name, pairs in shares.items():
        ours, theirs = map(statistics.mean, zip(*pairs, strict=True))
        print(f"Meetings, {name}: {ours:.3f} of the evidence against {theirs:.3f}, {ours / theirs:.2f} times")


def pages() -> None:
    scores, garbled = [], 0
    for row in public_rows("pages-dev.jsonl"):
        text = read_document(PUBLIC_DATA / row["file"]).text
        garbled += bool(re.search("\ufffd|Ã[\x80-\xbf]", text))
        if row["text"]:
            found, wanted = (
                Counter(zip(*(re.findall(r"\w+", part)[n:] for n in range(4)), strict=False))
                for part in (text, row["text"])
            )
            scores.append([(found & wanted).total() / max(1, whole.total()) for whole in (found, wanted)])
        elif missing := [part for part in row["must_contain"] if " ".join(part.split()) not in " ".join(text.split())]:
            print(f"  {row['file']} lacks {missing}")
    if scores:
        f1 = statistics.harmonic_mean(map(statistics.mean, zip(*scores, strict=True)))
        print(f"Pages: F1 {f1:.3f}, {garbled} garbled")


def scale(notes: int, passages_each: int) -> None:
    """Random sentences with the word frequencies of the project's own manual, plus a long tail."""
    chance = random.Random(1)
    manual = " ".join(page.read_text(encoding="utf-8") for page in Path(__file__).parents[1].glob("docs/*.md"))
    vocabulary = re.findall(r"[a-z]+", manual) + [f"term{n}" for n in range(5000)]

    def sentence(length: int) -> str:
        return " ".join(chance.choices(vocabulary, k=length))

    texts = {f"{n}.md": "\n\n".join(sentence(20) for _ in range(passages_each)) for n in range(notes)}
    with home_with(texts) as app:
        library, times = app.team.library, []
        for work in (lambda: library.refresh(seconds=0), lambda: library.refresh(seconds=3600), library.refresh):
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
        searches = []
        for _ in range(200):
            started = time.perf_counter()
            library.search(sentence(7), 10)
            searches.append((time.perf_counter() - started) * 1000)
    print(
        f"{notes:,} notes, {notes * passages_each:,} passages: words indexed in {times[0]:.1f} s, embedded in "
        f"{times[1]:.0f} s, idle refresh {times[2]:.2f} s, search p95 {statistics.quantiles(searches, n=20)[-1]:.0f} ms"
    )


if __name__ == "__main__":
    if "scale" in sys.argv:
        scale(1000, 10)
        scale(10_000, 10)
    else:
        evidence()
        pages()
