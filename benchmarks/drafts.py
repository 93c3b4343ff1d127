"""Spoken notes through the whole pipeline with the real model: `python -m benchmarks.drafts [FILE] [NUMBER…]`.

It prints every draft, since only reading shows a turned meaning or a lost point.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import OWN_DATA, ROOT
from crew.checking.evidence import share_in
from crew.checking.sentences import cited, plain
from crew.text.language import coverage, word_count
from masthead.app import App
from masthead.home import Home
from memory.messages import Message

SHORT_NOTE = 180


def main() -> None:
    os.environ.update(MASTHEAD_WEB_SEARCH="off", MASTHEAD_NOTES_FOLDER=str(ROOT / "examples" / "notes"))
    file = next((Path(word) for word in sys.argv[1:] if not word.isdigit()), OWN_DATA / "rambles.jsonl")
    notes = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    chosen = [int(word) for word in sys.argv[1:] if word.isdigit()] or range(1, len(notes) + 1)
    seconds, shares, asides = [], [], []
    with tempfile.TemporaryDirectory() as folder, closing(App(Home(Path(folder)))) as app:
        for number in chosen:
            note, started = notes[number - 1], time.monotonic()
            reply = app.say(Message("benchmark", note["text"]), lambda reply: None)[-1]
            taken = time.monotonic() - started
            print(f"\n===== Note {number}, {word_count(note['text'])} words, {taken:.0f} s\n{reply.text}", flush=True)
            if reply.kind != "draft":
                continue
            piece = app.memory.pieces[reply.piece]
            body = app.memory.pieces.version(piece).body
            read = [excerpt.text for excerpt in app.memory.pieces.excerpts(piece) if excerpt.number in cited(body)]
            shares.append(share_in(plain(body), [note["text"], *read]))
            asides += [aside for aside in note["asides"] if coverage(aside, plain(body)) > 0.7]
            # The first loads the model.
            seconds += [taken] if word_count(note["text"]) <= SHORT_NOTE and shares[1:] else []
            app.say(Message("benchmark", f"/reject {piece.id}"), lambda reply: None)
    print(f"\n{len(shares)} of {len(chosen)} reached a draft")
    print(f"Content words that are the speaker's or a note's: at least {min(shares):.0%}")
    print(f"Asides left in: {asides}")
    if seconds:
        median = statistics.median(seconds)
        print(f"Notes of up to {SHORT_NOTE} words, warm: median {median:.0f} s, most {max(seconds):.0f} s")


if __name__ == "__main__":
    main()
