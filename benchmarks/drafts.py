"""Ten notes through the whole pipeline with the real model. Give numbers to run only some."""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import OWN_DATA, PUBLIC_DATA, public_rows
from crew import Message
from crew.language import word_count
from masthead.app import App
from masthead.home import Home

PASSAGE_WORDS = 220


def notes() -> list[str]:
    own = (OWN_DATA / "spoken-notes.txt").read_text(encoding="utf-8").strip().split("\n\n")
    passages = []
    for episode in public_rows("transcripts-dev.jsonl"):
        sentences = episode["verbatim"][0]["text"].split(". ")
        passage = ""
        for sentence in sentences[len(sentences) // 3 :]:
            passage += f"{sentence}. " * (word_count(passage) < PASSAGE_WORDS)
        passages.append(passage.strip())
    return own + passages


def main() -> None:
    os.environ.update(MASTHEAD_WEB_SEARCH="off", MASTHEAD_NOTES_FOLDER=str(PUBLIC_DATA / "notes"))
    chosen = [int(number) for number in sys.argv[1:]]
    seconds, drafts, clean = [], 0, 0
    with tempfile.TemporaryDirectory() as folder, closing(App(Home(Path(folder)))) as app:
        for number, note in enumerate(notes(), 1):
            if chosen and number not in chosen:
                continue
            started = time.monotonic()
            app.say(Message("benchmark", "/new"), lambda reply: None)
            reply = app.say(Message("benchmark", note), lambda reply: None)[-1]
            seconds.append(time.monotonic() - started)
            calls = [f"{e.action} {e.seconds:.0f}s" for e in app.memory.trace.of_piece(reply.piece or 0)]
            print(f"\n===== Note {number}, {seconds[-1]:.0f} s: {calls}\n{reply.text}", flush=True)
            if reply.kind == "draft":
                drafts += 1
                clean += not app.memory.pieces.version(app.memory.pieces[reply.piece]).problems
    median = statistics.median(seconds)
    print(f"\n{drafts} of {len(seconds)} reached a draft, {clean} with no problem; median {median:.0f} s")


if __name__ == "__main__":
    main()
