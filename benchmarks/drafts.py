"""Ten notes through the whole pipeline with the real model. Give numbers to run only some, or "long" for 400 words."""

import os
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from text_to_num import alpha2digit

from benchmarks import OWN_DATA, PUBLIC_DATA, public_rows
from crew.checking.sentences import plain
from crew.text.language import word_count
from masthead.app import App
from masthead.home import Home
from memory.messages import Message
from memory.records import Version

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


def unflagged(version: Version, sources: str) -> list[str]:
    """Digits, capitals in mid-sentence and links that no source has, found without the checker's own code."""
    prose = "\n".join(line for line in plain(version.body).splitlines() if not line.startswith("#"))
    found = re.findall(r"https?://\S+|\d+|(?<=[a-z,] )[A-Z][a-z]{2,}", prose)
    known = f"{sources} {alpha2digit(sources, 'en', 0)} {[finding.sentence for finding in version.findings]}".lower()
    return [item for item in found if item.lower() not in known]


def main() -> None:
    os.environ.update(MASTHEAD_WEB_SEARCH="off", MASTHEAD_NOTES_FOLDER=str(PUBLIC_DATA / "notes"))
    chosen = [int(word) for word in sys.argv[1:] if word.isdigit()]
    seconds, versions, missed = [], [], []
    with tempfile.TemporaryDirectory() as folder, closing(App(Home(Path(folder)))) as app:
        app.team.library.refresh(seconds=600)
        for number, note in enumerate(notes(), 1):
            if chosen and number not in chosen:
                continue
            if "long" in sys.argv:
                note = "Aim for 400 words. " + re.sub(r"(Make it short|, about 300 words|Aim for 400 words)", "", note)
            app.say(Message("benchmark", "/new"), lambda reply: None)
            started = time.monotonic()
            reply = app.say(Message("benchmark", note), lambda reply: None)[-1]
            if reply.text.startswith("**Angles"):
                print(reply.text)
                reply = app.say(Message("benchmark", "1"), lambda reply: None)[-1]
            seconds.append(time.monotonic() - started)
            print(f"\n===== Note {number}, {seconds[-1]:.0f} s\n{reply.text}", flush=True)
            if reply.kind == "draft":
                piece = app.memory.pieces[reply.piece]
                versions.append(app.memory.pieces.version(piece))
                missed += unflagged(versions[-1], " ".join(e.text for e in app.memory.pieces.excerpts(piece)))
    clean = sum(not version.problems for version in versions)
    traced, facts = (sum(int(version.report[0].split()[n]) for version in versions) for n in (0, 2))
    words = statistics.median(word_count(plain(version.body)) for version in versions)
    print(f"\n{len(versions)} of {len(seconds)} reached a draft, {clean} with no problem")
    print(f"Median {statistics.median(seconds):.0f} s and {words:.0f} words; {traced} of {facts} facts traced")
    print(f"In no source, and not flagged: {missed}")


if __name__ == "__main__":
    main()
